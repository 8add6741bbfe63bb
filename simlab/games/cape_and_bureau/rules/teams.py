"""Working together."""

from simlab.engine.journal import tell
from simlab.engine.rules import rule
from simlab.engine.turns import draw_tie_breaks
from simlab.games.cape_and_bureau.rules import choices, tallies
from simlab.games.cape_and_bureau.rules.rolls import result_of
from simlab.games.cape_and_bureau.rules.state import ALONE, LOT_BEAT, Story


@rule
def draw_lots(arena: Story) -> None:
    """Once an adventure, if the team is too large for one group."""
    if len(arena.fighters) > arena.rules.numbers.most_together:
        draw_tie_breaks(arena, LOT_BEAT, 0)


@rule
def form_groups(arena: Story) -> int:
    """The willing fill groups in the order of their lots, and one left over works alone. Returns how many groups."""
    team, most, willing = arena.fighters, arena.rules.numbers.most_together, 0
    if len(team) == 1:
        return 0
    for hero in team:
        joins = hero.drive > 0 and choices.team_up(arena, hero)
        hero.group = 1 if joins else ALONE
        willing += joins
    if willing > most:
        for hero in team:
            if hero.group != ALONE:
                hero.group = (
                    1 + sum(other.group != ALONE and other.tie_break < hero.tie_break for other in team) // most
                )
        groups = (willing + most - 2) // most
    else:
        groups = 1 if willing > 1 else 0
    for hero in team:
        if hero.group > groups:
            hero.group = ALONE
    return groups


@rule
def pool_successes(arena: Story, group: int) -> None:
    """All of the group share the result."""
    size = pooled = 0
    for hero in arena.fighters:
        if hero.group == group:
            size += 1
            pooled += hero.successes
    result = result_of(pooled, arena.rules.numbers)
    tell(t"{size} heroes work together, and pool {pooled}: {result:result}.")
    for hero in arena.fighters:
        if hero.group == group:
            tallies.count(arena, hero, tallies.TOGETHER)
            tallies.count(arena, hero, tallies.BAD + result)
