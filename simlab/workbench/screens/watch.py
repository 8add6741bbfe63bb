"""Watch one fight, turn by turn."""

from functools import partial

from nicegui import ui

import simlab
from simlab.studies.replay import Replay
from simlab.workbench.controls import boxed, icon_button
from simlab.workbench.draft import Draft
from simlab.workbench.odds import bar, heading
from simlab.workbench.runs import Run
from simlab.workbench.tables import checked

_SECONDS_A_TURN = 1.2
_TURNS_LISTED = 40
_SPOTS = 8


def _look(replay: Replay, fighter: dict[str, int]) -> str:
    return "down" if replay.pools and fighter.get(replay.pools[0], 1) <= 0 else ""


def _field(replay: Replay, at: int, spans: list[tuple[int, int]]) -> None:
    """Seen from the side. Those who are close together stand in a row."""
    fighters = replay.steps[at].fighters
    spots: dict[tuple[float, ...], list[int]] = {}
    for seat, fighter in enumerate(fighters):
        if replay.places[0] in fighter:
            ends = zip(replay.places, spans, strict=True)
            shares = ((fighter.get(key, low) - low) / max(high - low, 1) for key, (low, high) in ends)
            spots.setdefault((*(round(share * _SPOTS) / _SPOTS for share in shares), 0), []).append(seat)
    with ui.element().classes("ground").props("role=img") as ground:
        for (along, up, *_), seats in spots.items():
            with ui.element().classes("spot").style(f"left: {12 + 76 * along:.1f}%; bottom: {70 * up:.1f}%"):
                for seat in seats:
                    token = ui.label(str(seat + 1)).classes(f"token {replay.sides[seat]}")
                    token.classes(_look(replay, fighters[seat])).props["title"] = replay.names[seat]
    ground.props["aria-label"] = "Places on the field"
    with ui.element().classes("line apart quiet scale"):
        for text in spans[0][0], ", ".join(replay.places), spans[0][1]:
            ui.label(str(text))


def _fighters(replay: Replay, at: int, full: list[dict[str, int]]) -> None:
    with ui.element().classes("fighters"):
        for seat, fighter in enumerate(replay.steps[at].fighters):
            with ui.element().classes(f"fighter {_look(replay, fighter)}"):
                with ui.element().classes("line"):
                    ui.label(str(seat + 1)).classes(f"token {replay.sides[seat]}")
                    ui.label(replay.names[seat]).classes("strong cut")
                with ui.element().classes("pools"):
                    for k, pool in enumerate(replay.pools):
                        if most := full[seat][pool]:
                            ui.label(pool).classes("quiet")
                            bar(max(fighter.get(pool, 0), 0) / most, "spare" if k else replay.sides[seat])
                            ui.label(f"{fighter.get(pool, 0)} / {most}").classes("figure")
                ui.label(", ".join(f"{key} {fighter[key]}" for key in replay.places if key in fighter)).classes("quiet")


def _player(replay: Replay) -> None:
    steps, last = replay.steps, len(replay.steps) - 1
    full = [
        {pool: max(step.fighters[seat].get(pool, 0) for step in steps) for pool in replay.pools}
        for seat in range(len(replay.names))
    ]
    seen = ([each[key] for step in steps for each in step.fighters if key in each] for key in replay.places)
    spans = [(min(values, default=0), max(values, default=0)) for values in seen]

    def draw() -> None:
        at = int(slider.value or 0)
        where.text = f"Round {steps[at].round}, step {at} of {last}" if at else "Before the first turn"
        with scene.clear():
            if replay.places:
                _field(replay, at, spans)
            _fighters(replay, at, full)
        with log.clear():
            for k in range(at, max(at - _TURNS_LISTED, -1), -1):
                with ui.element().classes("turn now" if k == at else "turn"):
                    ui.label(f"Round {steps[k].round}" if k else "The set-up").classes("quiet")
                    ui.label("\n".join(steps[k].lines)).classes("lines")
        if at == last:
            playing(False)

    def move(by: int) -> None:
        slider.value = min(max(int(slider.value or 0) + by, 0), last)

    def playing(is_on: bool) -> None:
        clock.active, play.icon = is_on, "pause" if is_on else "play_arrow"

    def play_or_pause() -> None:
        if slider.value == last:
            move(-last)
        playing(not clock.active)

    ending = "a draw" if replay.outcome == "draw" else f"the {replay.outcome} win"
    heading(f"Fight {replay.fight:,}: {ending} in round {steps[-1].round}")
    with ui.element().classes("line"):
        icon_button("skip_previous", "First turn", partial(move, -last))
        icon_button("chevron_left", "Previous turn", partial(move, -1))
        play = icon_button("play_arrow", "Play or pause", play_or_pause)
        icon_button("chevron_right", "Next turn", partial(move, 1))
        icon_button("skip_next", "Last turn", partial(move, last))
        slider = ui.slider(min=0, max=last, value=0, on_change=draw).props("aria-label=Turn").classes("grow")
        where = ui.label().classes("figure where")
    with ui.element().classes("split even"):
        scene = ui.element().classes("stack")
        log = ui.element().classes("log").props("role=log tabindex=0 aria-label=Rolls")
    clock = ui.timer(_SECONDS_A_TURN, partial(move, 1), active=False)
    draw()


def show(draft: Draft) -> None:
    scenario, chosen = checked(draft.before()), draft.part("watch")

    def find() -> None:
        wanted = pick.value
        run.start(
            lambda where: [simlab.replay_steps(simlab.practised(scenario, **where), wanted)],
            _player,
            "Finding the fight",
        )

    def picked() -> None:
        chosen["pick"] = pick.value
        draft.save()
        find()

    with ui.element().classes("card"):
        with ui.element().classes("line apart"):
            heading("Watch a fight", 2)
            picks = {key: words[:1].upper() + words[1:] for key, words in simlab.PICKS.items()}
            pick = ui.select(picks, label="Which fight", value=chosen.get("pick", "typical"), on_change=picked)
            boxed(pick).classes("pick")
        run = Run("The replay")
    find()
