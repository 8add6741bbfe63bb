"""The workbench as a designer uses it, in a real browser. Its numbers must be the command line's."""

import io
import json
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from helpers.browser import browser, page  # noqa: F401
from helpers.workbench import serving
from playwright.sync_api import expect

import simlab
from simlab.files import to_toml
from simlab.games import systems
from simlab.stats import percent

# ruff: noqa: F811
expect.set_options(timeout=180_000)  # the rules may have to be compiled
D20 = Path(__file__).parents[1] / "experiments" / "d20.py"
HERO = {"combat": 60, "brawn": 50, "reflex": 40, "will": 40}
DUEL = {
    "system": "capes-vs-cloaks",
    "distance": 0,
    "heroes": [{"name": "Nova", **HERO, "powers": ["Force Field", "Flight"], "tactics": "blaster"}],
    "villains": [{"name": "Dread", **HERO, "powers": ["Invulnerability", "Flight"], "tactics": "blaster"}],
}


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("drafts"), "--module", D20) as address:
        yield address


def upload(page, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode("utf-8-sig")}
    page.locator(".drop:visible input[type=file]").last.set_input_files(file)


def opened(page, address, scenario=DUEL):
    page.goto(f"{address}?screen=start")
    page.wait_for_url(re.compile("draft="))
    upload(page, "fight.toml", to_toml(scenario))
    expect(group(page, "Hero 1")).to_be_visible()


def example(page, address, title):
    page.goto(f"{address}?screen=start")
    page.get_by_role("button", name=title).first.click()


def go(page, screen):
    page.get_by_role("tab", name=screen).click()


def group(page, name):
    return page.get_by_role("group", name=name, exact=True)


def box(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def answer(page, name="The odds"):
    expect(region(page, name)).to_have_attribute("data-state", "done")
    return region(page, name)


def choose(page, within, label, option):
    within.locator(".q-select", has=page.get_by_label(label, exact=True)).locator(".q-select__dropdown-icon").click()
    page.get_by_role("option", name=option).first.click()
    if page.locator(".q-select--multiple.q-field--focused").count():
        page.keyboard.press("Escape")
    expect(page.get_by_role("listbox")).to_have_count(0)


def downloaded(page, within, button):
    with page.expect_download() as download:
        within.get_by_role("button", name=button).first.click()
    return Path(download.value.path()).read_bytes()


def expect_odds_of(page, scenario, name="The odds"):
    rate = percent(simlab.fight(scenario).outcomes["rate"][0], 2)
    expect(region(page, name).and_(page.locator("[data-state=done]")).locator(".rate-heroes")).to_have_text(rate)


def changed(side, **keys):
    return DUEL | {side: [DUEL[side][0] | keys]}


def test_a_fight_is_built_in_forms_and_saved_for_the_command_line(page, address, tmp_path):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    opened(page, address)
    expect_odds_of(page, DUEL)
    nova = group(page, "Hero 1")
    box(nova, "Combat").press("ArrowUp")
    expect(nova).to_contain_text("Stat points: 191 of 190, 1 over")
    expect(nova).to_contain_text("The stats add up to 191, not 190")
    expect(page.locator(".score")).to_have_count(0)
    box(nova, "Will").fill("lots")
    expect(nova.locator(".field", has=box(page, "Will"))).to_contain_text('Got "lots"; give a whole number')
    box(nova, "Will").fill("39")
    expect_odds_of(page, changed("heroes", combat=61, will=39))
    odds = answer(page).inner_text()

    go(page, "Publish")
    (file := tmp_path / "fight.toml").write_bytes(downloaded(page, page, "Save the set-up"))
    assert tomllib.loads(file.read_text("utf-8")) == changed("heroes", combat=61, will=39)
    charts = answer(page, "This fight's charts").locator("figure")
    lengths, downs = (pd.read_csv(io.BytesIO(downloaded(page, charts.nth(k), "csv"))) for k in (-2, -1))
    printed = json.loads(subprocess.check_output([sys.executable, "-m", "simlab", "fight", file, "--json"]))
    assert (
        f"{printed['fights']:,} fights" in odds and percent(printed["wins"]["villains"] / printed["fights"], 2) in odds
    )
    assert f"over by round {printed['rounds_percentiles']['50']}," in odds and "Who goes down" in odds
    assert lengths["rounds"] @ lengths["rate"] == pytest.approx(printed["mean_rounds"], abs=0.001)
    lost = printed["wins"]["villains"] / printed["fights"]
    assert downs.set_index("name").loc["Nova", "rate"] == pytest.approx(lost, abs=0.001)
    assert all(url.startswith((address, "data:", "blob:")) for url in asked), "it must work offline"


@pytest.mark.parametrize("system", [name for name in systems() if name != "d20"])
def test_every_field_of_every_game_is_drawn(page, address, system):
    example(page, address, simlab.games.find_game(system).title)
    hero = group(page, "Hero 1")
    box(hero, "Count").fill("0")
    expect(hero).to_contain_text("give at least 1")
    while (closed := hero.locator("[aria-expanded=false].q-item")).count():
        before = hero.locator(".field, .q-btn").count()
        closed.first.click()
        expect(hero.locator(".field, .q-btn")).not_to_have_count(before)
    model = simlab.games.find_game(system).setting.hero
    assert hero.locator(".field, .group").count() >= len(model.model_fields)


def test_a_rosters_columns_are_matched(page, address):
    opened(page, address)
    page.get_by_role("button", name="Villains from a roster").click()
    expect(dialog := page.get_by_role("dialog")).to_be_visible()
    rows = "Rogues\nname;Fighting;brawn;reflex;will;power 1;power 2;tactics;Lair\n"
    upload(page, "../rogues.csv", rows + "<b>Gloom</b>;70;50;30;40;Flight;Phantasm;blaster;bog\nRat;1;1;1;1;;;;\n")
    choose(page, dialog, "Fighting", "Combat")
    choose(page, dialog, "Lair", "Not played")
    expect(dialog).to_contain_text("Row 4 (Rat)")
    dialog.get_by_role("button", name="Leave those rows out").click()
    dialog.get_by_role("button", name="Use as the villains").click()
    expect(group(page, "Villain 1")).to_contain_text("<b>Gloom</b>")
    expect_odds_of(page, changed("villains", combat=70, reflex=30, powers=["Flight", "Phantasm"]))


def test_a_fight_is_watched_roll_by_roll(page, address):
    opened(page, address, apart := DUEL | {"distance": 30})
    go(page, "Watch")
    choose(page, page, "Which fight", re.compile("loss|lose"))
    replay = simlab.replay_steps(apart, "loss")
    expect(answer(page, "The replay")).to_contain_text(f"Fight {replay.fight:,}: the villains win")
    page.get_by_label("Next turn").click()
    expect(page.locator(".turn.now .lines")).to_have_text("\n".join(replay.steps[1].lines))
    page.get_by_label("Last turn").click()
    expect(page.locator(".fighter.down")).to_contain_text("Nova")
    expect(page.locator(".fighter").last).to_contain_text(f"{replay.steps[-1].fighters[1]['HP']} / 50")
    expect(page.locator(".ground .token")).to_have_count(2)


def ask(page, title):
    group(page, title).get_by_role("button", name="Find out").click()
    return answer(page, title)


def test_the_three_questions_are_answered_in_a_registered_game(page, address):
    scenario = tomllib.loads(simlab.new(system := simlab.register(D20)))
    setting = {key: scenario[key] for key in scenario.keys() - {"heroes", "villains"}} | {"system": system}
    example(page, address, "d20")
    expect_odds_of(page, scenario)
    go(page, "Ask")
    levels = "How many Levels up is even?"
    expected = simlab.study("level-gap", setting, heroes=scenario["heroes"])
    expect(ask(page, levels)).to_contain_text(simlab.findings(expected)[0])
    choose(page, page, "For", "Any party of 2")
    expect(region(page, levels).locator(".finding")).to_have_count(0)
    expect(ask(page, levels)).to_contain_text(simlab.findings(simlab.study("level-gap", setting, teams=[2]))[0])
    expect(ask(page, "What should this hero pick?")).to_contain_text(simlab.findings(simlab.worth(scenario))[0])
    ask(page, "What would make this an even fight?").get_by_role("button", name="Fight ").first.click()
    assert 45 < float(answer(page).locator(".score").inner_text().removesuffix("%")) < 55


def test_a_heros_pick_is_valued_and_its_chart_downloaded(page, address):
    opened(page, address)
    go(page, "Ask")
    choose(page, page, "Hero and pick", "Nova: in place of Flight")
    found = ask(page, "What should this hero pick?")
    box(found, "Your own title").fill("Nova <3 picks")
    expect(found.locator("img.when-light")).to_have_attribute("alt", re.compile("^Nova <3 picks"))
    assert b"Nova &lt;3 picks" in downloaded(page, found, "svg")
    assert downloaded(page, found, "png").startswith(b"\x89PNG")
    gains = pd.read_csv(io.BytesIO(downloaded(page, found, "csv"))).set_index("option")
    swapped = changed("heroes", powers=["Force Field", "Invulnerability"])
    gain = simlab.fight(swapped).score.value - simlab.fight(DUEL).score.value
    assert gain > 0.01 and gains.loc["Invulnerability", "gain"] == pytest.approx(gain, abs=0.008)
    assert not {"Flight", "Force Field"} & set(gains.index)


def test_a_house_rule_and_a_new_power_are_tried_and_reported(page, address):
    opened(page, address)
    go(page, "House rules")
    group(page, "Rules").get_by_role("combobox").fill("Force Field")
    page.get_by_role("option", name="Energy").first.click()
    group(page, "Rules").get_by_role("textbox").fill("1")
    after = DUEL | {"rules": {"force_field_cost": 1}}
    expect_odds_of(page, DUEL, "Before")
    expect_odds_of(page, after, "After")

    page.get_by_role("button", name="Add a power").click()
    box(power := group(page, "Power 1"), "Name").fill("Hide")
    power.get_by_text("Always on").click()
    box(power, "HP").fill("20")
    page.locator(".q-chip:visible", has_text="Flight").first.locator(".q-chip__icon--remove").click()
    choose(page, page, "Nova: Powers", "Hide")
    after |= {"powers": [{"name": "Hide", "passive": {"hp": 20}}]}
    after |= {"heroes": changed("heroes", powers=["Force Field", "Hide"])["heroes"]}
    expect_odds_of(page, after, "After")
    expect(answer(page, "The difference")).to_contain_text(finding := simlab.findings(simlab.compare(DUEL, after))[0])

    go(page, "Publish")
    assert tomllib.loads(downloaded(page, page, "With the changes being tried").decode()) == after
    box(page, "The report's title").fill("Hides & fields")
    page.get_by_role("button", name="Write the report").click()
    report = zipfile.ZipFile(io.BytesIO(downloaded(page, answer(page, "The report"), "With every chart")))
    assert "Hides &amp; fields" in report.read("index.html").decode()
    assert re.search(r"[+−][\d.]+", finding)[0] in report.read("summary.md").decode()


def test_long_work_is_cancelled_and_a_newer_change_wins(page, address):
    opened(page, address)
    answer(page)
    for side in "Hero 1", "Villain 1":
        box(group(page, side), "Count").fill("60")
    expect(region(page, "The odds").get_by_role("status")).to_contain_text("fights")
    page.get_by_role("button", name="Cancel").click()
    expect(region(page, "The odds")).to_have_attribute("data-state", "cancelled")
    page.get_by_role("button", name="Run again").click()
    for side in "Hero 1", "Villain 1":
        box(group(page, side), "Count").fill("1")
    expect_odds_of(page, DUEL)


def test_two_tabs_keep_apart(page, address):
    opened(page, address)
    (other := page.context.new_page()).goto(page.url)
    answer(other)
    for tab, name in (page, "First"), (other, "Second"):
        box(group(tab, "Hero 1"), "Name").fill(name)
        expect(region(tab, "The odds")).to_contain_text(name)
    for tab, name in (page, "First"), (other, "Second"):
        tab.reload()
        expect(box(group(tab, "Hero 1"), "Name")).to_have_value(name)


def test_what_was_typed_outlives_a_restart(page, tmp_path):
    with serving(tmp_path) as address:
        page.goto(address)
        expect(page.get_by_role("heading", name="Is this fight fair?")).to_be_visible()
        page.wait_for_url(re.compile("draft="))
        upload(page, "illegal.toml", to_toml(changed("heroes", combat=99)))
        box(group(page, "Hero 1"), "Brawn").fill("fifty")
        expect(group(page, "Hero 1")).to_contain_text('Got "fifty"')
    with serving(tmp_path) as address:
        page.goto(address)
        expect(box(group(page, "Hero 1"), "Brawn")).to_have_value("fifty")
        expect(box(group(page, "Hero 1"), "Combat")).to_have_value("99")


def test_an_opened_file_reads_no_other(page, address, tmp_path):
    (roster := tmp_path / "private.csv").write_text("name,kind\nSecret,henchman\n")
    page.goto(f"{address}?screen=start")
    page.wait_for_url(re.compile("draft="))
    upload(page, "fight.toml", to_toml(DUEL | {"villains": [{"Roster": str(roster)}]}))
    expect(page.locator(".notice")).to_contain_text("names a roster file")
    upload(page, "large.toml", "#" * 1_000_001)
    expect(page.locator(".notice")).to_contain_text("over 1 MB")
    assert "Secret" not in page.content()
