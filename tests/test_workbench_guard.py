"""The workbench answers only its own page, and takes from it nothing but values."""

import http.client
import socket
import sys
import time
import tomllib
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from helpers.workbench import serving
from hypothesis import given, settings
from hypothesis import strategies as st

from simlab.cli import main
from simlab.errors import InputError
from simlab.files import to_toml
from simlab.games import find_game
from simlab.workbench.draft import Draft
from simlab.workbench.fields import Field, text_of, value_of
from simlab.workbench.tables import checked, place_of
from simlab.workbench.uploads import scenario_in

SOCKET = "_nicegui_ws/socket.io/?EIO=4&transport=websocket"
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}
STARTER = find_game("capes-vs-cloaks").starter_table()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("workbench")


@pytest.fixture(scope="module")
def address(folder):
    (script := folder / "browser.py").write_text("import sys; open(sys.argv[0] + '.saw', 'w').write(sys.argv[1])")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with serving(folder / "drafts", "--port", str(port), browser=f"{sys.executable} {script} %s") as address:
        assert address.startswith(f"http://127.0.0.1:{port}/")
        yield urlsplit(address)


def status(address, path, method="GET", **headers):
    connection = http.client.HTTPConnection(address.hostname, address.port, timeout=60)
    try:
        connection.request(method, path, headers=headers)
        return connection.getresponse().status
    finally:
        connection.close()


@pytest.mark.parametrize(("path", "headers", "welcome"), [("", {}, 200), (SOCKET, UPGRADE, 101)])
def test_another_host_origin_or_token_is_refused(address, path, headers, welcome):
    right = address.path + path
    assert status(address, right, Origin=f"http://{address.netloc}", **headers) == welcome
    assert status(address, right, Host=f"localhost:{address.port}", **headers) == welcome
    assert status(address, right, Host=f"elsewhere.example:{address.port}", **headers) == 403
    for origin in "http://elsewhere.example", f"http://127.0.0.1:{address.port + 1}", "null":
        assert status(address, right, Origin=origin, **headers) == 403
    for wrong in "/", f"/{'0' * 32}/", "/%C3%A9/", address.path[:-2] + "/":
        assert status(address, wrong + path, **headers) == 403


def test_a_large_upload_is_refused_before_it_is_sent(address):
    assert status(address, address.path, "POST", **{"Content-Length": str(21_000_000)}) == 413
    assert status(address, address.path, "POST", **{"Transfer-Encoding": "chunked"}) == 413


def test_the_browser_is_opened_without_the_token_on_its_command_line(address, folder):
    for _ in range(600):
        if (saw := folder / "browser.py.saw").exists() and (opened := saw.read_text()):
            break
        time.sleep(0.1)
    file = Path(url2pathname(opened, require_scheme=True))
    assert address.path not in opened and address.geturl() in file.read_text()
    assert not file.parent.stat().st_mode & 0o077


def test_a_port_in_use_is_a_clear_error(address, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["workbench", "--port", str(address.port), "--no-browser"])
    assert "give another --port" in capsys.readouterr().err


@pytest.mark.parametrize("check", [checked, lambda table: scenario_in(to_toml(table).encode())])
def test_no_way_of_naming_a_roster_is_followed(check, tmp_path):
    (roster := tmp_path / "private.csv").write_text("name,kind\nSecret,henchman\n")
    for side in str(roster), {"roster": str(roster)}, [{"ROSTER": str(roster)}]:
        for table in STARTER | {"heroes": side}, STARTER | {"villains": [], "encounters": [{"villains": side}]}:
            with pytest.raises(InputError) as refusal:
                check(table)
            assert "Secret" not in str(refusal.value)


def test_a_draft_is_found_only_by_its_name(tmp_path, monkeypatch):
    monkeypatch.setenv("SIMLAB_WORKBENCH", str(tmp_path / "drafts"))
    (draft := Draft()).begin(STARTER)
    (tmp_path / "outside.json").write_bytes(draft.file.read_bytes())
    (tmp_path / "drafts" / f"{'0' * 32}.json").write_text("{torn")
    assert Draft.read("../outside") is None
    assert [each.scenario for each in Draft.saved()] == [STARTER]
    assert not draft.file.parent.stat().st_mode & 0o077


def test_two_workbenches_do_not_write_over_each_other(tmp_path, monkeypatch):
    monkeypatch.setenv("SIMLAB_WORKBENCH", str(tmp_path))
    Draft().begin(STARTER)
    for distance, draft in enumerate([next(Draft.saved()), next(Draft.saved())]):
        draft.scenario["distance"] = distance
        draft.save()
    assert {draft.scenario["distance"] for draft in Draft.saved()} == {0, 1}


def test_a_problem_finds_its_field_whatever_the_fighter_is_called():
    hero = STARTER["heroes"][0] | {"name": "x), villains #3 (y", "combat": "a"}
    with pytest.raises(InputError) as refusal:
        checked(STARTER | {"heroes": [STARTER["heroes"][0], hero]})
    assert list(map(place_of, refusal.value.problems)) == [("heroes", 1, "combat")]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text('0123456789-+.,e: []{}="anif_'), st.sampled_from(["number", "other", "text", "words"]))
def test_whatever_is_typed_can_be_saved_and_shown_again(text, kind):
    value = value_of(Field("key", "Key", "", kind), text)
    assert (value is None) == (not text.strip())
    assert isinstance(text_of(value), str) and tomllib.loads(to_toml({"table": {"key": value}})) is not None


@pytest.mark.parametrize(("text", "value"), [("07", 7), (" −2 ", -2), ("3, 4", [3, 4]), ("chain", "chain")])
def test_a_number_is_read_as_it_is_typed(text, value):
    assert value_of(Field("key", "Key", "", "other"), text) == value
