"""A report on a phone and on paper, in Chromium."""
# ruff: noqa: F811

import base64
import re

import pytest
from helpers.browser import browser, page  # noqa: F401

import simlab

SCRIPTS = {"system": "capes-vs-cloaks", "distance": 0, "tactics": "blaster", "precision": 25, "headline_precision": 25}
DUEL = {"heroes": [{}], "villains": [{}]}
STUDIES = [
    {"kind": "henchmen", "teams": [1], "per_hero": [2, 4], "casual": False},
    {"kind": "sweep", **DUEL, "vary": {"villains.level": list(range(14)), "heroes.level": list(range(9))}},
    {"kind": "worth", **DUEL, "options": {f"Level {k}": {"set": {"level": k}} for k in range(1, 46)}},
]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return simlab.write_report(SCRIPTS | {"studies": STUDIES}, out=tmp_path_factory.mktemp("report"))


def smallest_letters(page):
    """In CSS pixels, for each chart as it is shown."""
    page.wait_for_function("[...document.images].every(image => image.complete)")
    for source, width in page.evaluate(
        "[...document.images].map(i => [i.currentSrc, i.getBoundingClientRect().width])"
    ):
        svg = base64.b64decode(source.partition(",")[2]).decode()
        drawn_width = float(re.search(r'viewBox="\S+ \S+ (\S+)', svg)[1])
        yield min(map(float, re.findall(r"font(?:-size)?: (?:\d+ )?([\d.]+)px", svg))) * width / drawn_width


def test_on_a_phone_charts_can_be_read_and_the_page_fits(report, page):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(report.page.as_uri())
    sizes = list(smallest_letters(page))
    assert len(sizes) == 3 and min(sizes) >= 11
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.locator(".swipe:visible").count() == 1, "only the map of 14 columns scrolls"


def test_on_paper_every_table_is_open_and_no_chart_shrinks(report, page):
    page.set_viewport_size({"width": 700, "height": 960})
    page.goto(report.page.as_uri())
    shown = "[...document.querySelectorAll('table')].map(table => table.checkVisibility())"
    assert page.evaluate(shown) == [False, False, True]
    page.emulate_media(media="print")
    assert page.evaluate(shown) == [True] * 3
    assert min(smallest_letters(page)) * 72 / 96 >= 7.9


@pytest.mark.parametrize("kind", ["svg", "png", "csv"])
def test_a_charts_link_downloads_its_file(report, page, kind):
    page.goto(report.page.as_uri())
    with page.expect_download() as started:
        page.get_by_role("link", name=kind.upper(), exact=True).first.click()
    download = started.value
    assert page.url == report.page.as_uri() and download.suggested_filename == f"henchmen-curves.{kind}"
    assert download.path().read_bytes() == (report.page.parent / download.suggested_filename).read_bytes()


def test_a_dark_page_is_dark_on_screen_and_white_on_paper(page, tmp_path):
    page.goto(simlab.write_report(SCRIPTS | STUDIES[0], out=tmp_path, theme="dark").page.as_uri())
    ground = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(ground) == "rgb(22, 24, 29)"
    page.emulate_media(media="print")
    assert page.evaluate(ground) == "rgb(255, 255, 255)"
