"""Long calls say how far they are, and can be cancelled."""

import io

import pytest

import simlab
from simlab.studies import runner

FIGHTER = {"combat": 60, "brawn": 50, "reflex": 40, "will": 40, "custom": True, "tactics": "blaster"}
DUEL = {"system": "capes-vs-cloaks", "distance": 0, "heroes": [FIGHTER], "villains": [FIGHTER]}
LONG_STUDY = {"kind": "henchmen", "tactics": "blaster", "precision": 0.05}


def test_a_callback_hears_of_every_fight():
    heard = []
    simlab.fight(DUEL, 300_000, progress=lambda *news: heard.append(news), threads=2)
    assert len(heard) > 1 and heard == sorted(heard) and heard[-1] == ("Playing", 300_000, 300_000)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    "call",
    [
        lambda **where: simlab.fight(DUEL, 10**10, **where),
        lambda **where: simlab.best(fights=10**10, tactics="blaster", **where),
        lambda **where: simlab.write_report(LONG_STUDY, **where),
    ],
)
def test_a_call_is_cancelled(call, threads, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    heard = []
    with pytest.raises(simlab.Cancelled):
        call(progress=lambda *news: heard.append(news), cancel=lambda: len(heard) >= 3, threads=threads, store=False)
    assert len(heard) == 3 and not list(tmp_path.iterdir())


def test_a_callbacks_own_error_comes_through():
    with pytest.raises(ZeroDivisionError):
        simlab.henchmen(tactics="blaster", progress=lambda *news: 1 / 0, threads=2)


@pytest.mark.parametrize("terminal", [True, False])
def test_a_bar_is_drawn_in_a_terminal_alone(terminal, monkeypatch):
    from tqdm import tqdm

    monkeypatch.setattr(runner, "tqdm", lambda **keys: tqdm(**keys | {"delay": 0, "mininterval": 0}))
    monkeypatch.setattr("sys.stderr", stream := type("Stream", (io.StringIO,), {"isatty": lambda self: terminal})())
    simlab.fight(DUEL, 1_000, progress=True)
    assert "Playing" in stream.getvalue() if terminal else not stream.getvalue()
