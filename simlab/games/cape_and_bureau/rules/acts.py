"""An adventure from start to end. A step is a round: one roll for each hero."""

from simlab.engine.arena import HEROES_WIN, VILLAINS_WIN, Fighters
from simlab.engine.dice import die, moment
from simlab.engine.journal import tell
from simlab.engine.rules import rule
from simlab.games.cape_and_bureau.rules import choices, tallies
from simlab.games.cape_and_bureau.rules.rests import offer_rest
from simlab.games.cape_and_bureau.rules.rolls import roll_in_turn
from simlab.games.cape_and_bureau.rules.state import ACT_BEAT, Hero, Story
from simlab.games.cape_and_bureau.rules.teams import draw_lots, form_groups, pool_successes


@rule
def begin(arena: Story) -> None:
    for hero in arena.fighters:
        hero.drive = arena.rules.numbers.full_drive
    draw_lots(arena)


@rule
def _open_act(arena: Story) -> None:
    fight = arena.fight
    fight.act += 1
    pace = die(moment(fight, fight.act, 0, ACT_BEAT), 0, arena.rules.numbers.paces)
    fight.rolls_left = arena.rules.paces[pace - 1].rolls
    tell(t"Act {fight.act} begins: {fight.rolls_left} {fight.rolls_left == 1:rolls|roll} for each hero.")


@rule
def best_drive(team: Fighters[Hero]) -> int:
    return max(hero.drive for hero in team)


@rule
def step(arena: Story) -> bool:
    fight = arena.fight
    fight.round += 1
    fight.between_acts = fight.rolls_left == 0
    if fight.between_acts:
        _open_act(arena)
    choices.round_begins(arena)
    if fight.between_acts or arena.rules.numbers.rests_within_acts:
        offer_rest(arena)
    groups = form_groups(arena)
    roll_in_turn(arena)
    for group in range(1, groups + 1):
        pool_successes(arena, group)
    fight.rolls_left -= 1
    failed = best_drive(arena.fighters) == 0
    if not failed and fight.rolls_left > 0:
        return False
    ended = failed or fight.act == arena.rules.acts
    tallies.close_act(arena, failed, ended)
    if ended:
        fight.outcome = VILLAINS_WIN if failed else HEROES_WIN
        tell(t"{failed:The team has lasted|Everyone is out of action: the team fails its objective}.")
    return ended
