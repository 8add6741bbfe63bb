"""Resting, which comes between rounds."""

from simlab.engine.journal import tell
from simlab.engine.rules import rule
from simlab.games.cape_and_bureau.rules import choices, tallies
from simlab.games.cape_and_bureau.rules.state import Hero, Story


@rule
def _rest(arena: Story, hero: Hero) -> None:
    hero.drive = arena.rules.numbers.full_drive
    tallies.count(arena, hero, tallies.RESTS)


@rule
def _anyone_calls(arena: Story) -> bool:
    called = False
    for hero in arena.fighters:
        called |= choices.call_for_rest(arena, hero)
    return called


@rule
def offer_rest(arena: Story) -> None:
    """Nobody takes a rest that would restore nothing."""
    full, team = arena.rules.numbers.full_drive, arena.fighters
    if not arena.rules.numbers.whole_team_rests:
        for hero in team:
            if hero.drive < full and choices.call_for_rest(arena, hero):
                _rest(arena, hero)
                tell(t"{hero} rests, back to Drive {full}, and the situation worsens.")
    elif min(hero.drive for hero in team) < full and _anyone_calls(arena):
        for hero in team:
            _rest(arena, hero)
        tell(t"The team rests, and the situation worsens. Everyone is back at Drive {full}.")
