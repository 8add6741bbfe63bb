"""Choices as a fighter's `tactics` have them."""

from simlab.engine.arena import NOBODY
from simlab.engine.dice import die, moment
from simlab.engine.rules import LARGEST, rule
from simlab.engine.turns import TICKETS, is_hero, seat_of, standing_foes
from simlab.games.carpg.players import auto
from simlab.games.carpg.players.auto_type import best_type
from simlab.games.carpg.players.odds import ZERO, expected_harm, powers_in_use
from simlab.games.carpg.players.tactics import AUTO, FIRST, NEVER, RANDOM, STRONGEST, WEAKEST
from simlab.games.carpg.rules.choices import (
    ATTACK,
    MOVE,
    PASS,
    REVIVE,
    USE_POWER,
    Action,
    for_sale,
    has_ready,
    may_attack,
    revivable,
    wounded_allies,
)
from simlab.games.carpg.rules.harm import in_reach, moves_short
from simlab.games.carpg.rules.state import (
    CLEAVE,
    DAMAGE,
    DIE,
    EXTRA_ATTACK,
    HEALS,
    NO_POWER,
    TARGET_DIE,
    TRICK,
    Fighter,
    Scene,
    power_of,
)


@rule
def _target(arena: Scene, me: Fighter) -> int:
    """The standing foe that its tactics prefer, of those in reach or else the nearest. Of equals, by lot."""
    fight, heroes = arena.fight, arena.heroes
    chosen, foes = (heroes, len(arena.fighters) - heroes) if is_hero(arena, me) else (0, heroes)
    if foes == 1:
        return chosen
    mine = auto.outlook(arena, me) if me.targeting == AUTO else auto.Outlook()
    nearest, best, lot = LARGEST, 0, 0
    for foe in standing_foes(arena, me):
        short = moves_short(arena, me, foe)
        liking = -foe.hp if me.targeting == WEAKEST else foe.hp if me.targeting == STRONGEST else 0
        if me.targeting == RANDOM:
            liking = die(moment(fight, fight.round, me.seat, fight.beat), TARGET_DIE + foe.seat, LARGEST)
        if me.targeting == AUTO:
            liking = auto.urgency(arena, me, foe, mine)
            short = 0 if mine.by_power >= me.harm else short
        preferred = liking > best or (liking == best and me.targeting != FIRST and foe.lot < lot)
        if short < nearest or (short == nearest and preferred):
            chosen, nearest, best, lot = foe.seat, short, liking, foe.lot
    return chosen


@rule
def attack_type(arena: Scene, me: Fighter) -> int:
    if me.scripted_type == AUTO:
        return best_type(arena, me, arena.fighters[_target(arena, me)])
    return me.scripted_type


@rule
def _revival(arena: Scene, me: Fighter, foe: Fighter) -> Action:
    """Of a fallen hero, by lot. `auto` would rather finish the last foe."""
    lot = TICKETS
    for ally in revivable(arena, me):
        lot = min(lot, ally.lot)
    if lot == TICKETS or (me.revives == AUTO and auto.can_finish(arena, me, foe)):
        return Action(PASS)
    return Action(REVIVE, seat_of(lot))


@rule
def _neediest_ally(arena: Scene, me: Fighter) -> tuple[int, int]:
    """Who has lost the most Health, and how much."""
    chosen, most, lot = NOBODY, 0, 0
    for ally in wounded_allies(arena, me):
        wound = ally.health - ally.hp
        if wound > most or (wound == most and ally.lot < lot):
            chosen, most, lot = ally.seat, wound, ally.lot
    return chosen, most


@rule
def _power_use(arena: Scene, me: Fighter, foe: Fighter) -> Action:
    """A script takes the first that it can pay for.

    `auto` takes the best for its cost, and keeps its Power if that one must wait for the next turn.
    """
    actions, weighs = arena.fight.actions, me.uses_powers == AUTO
    neediest, wound = _neediest_ally(arena, me)
    attack_worth = expected_harm(arena, me, foe, me.attack_type, foe.hp) if weighs else ZERO
    chosen, best = NO_POWER, ZERO
    for number in range(me.power_count):
        power = power_of(me, number)
        saves_up = weighs and power.cost > 0 and me.power_per_turn == 0
        has_use = wound > 0 or not power.flags & HEALS
        if has_ready(arena, me, power) and has_use and (power.actions <= actions or saves_up):
            if weighs:
                gain = auto.power_gain(arena, me, foe, power, wound, attack_worth)
                if gain > best:
                    chosen, best = power, gain
            elif chosen.number < 0:
                chosen = power
    if chosen.number < 0 or chosen.actions > actions:
        return Action(PASS)
    return Action(USE_POWER, neediest if chosen.flags & HEALS else foe.seat, chosen)


@rule
def action(arena: Scene, me: Fighter) -> Action:
    """Revive, or else a power, or else attack its target or close in on it."""
    fight, foe, chosen = arena.fight, arena.fighters[_target(arena, me)], Action(PASS)
    if not fight.free_attack:
        if arena.rules.numbers.revive_health and me.revives != NEVER and fight.heroes_up < arena.heroes:
            chosen = _revival(arena, me, foe)
        if chosen.kind == PASS and powers_in_use(me):
            chosen = _power_use(arena, me, foe)
    if chosen.kind != PASS:
        return chosen
    if in_reach(arena, me, foe):
        return Action(ATTACK, foe.seat) if may_attack(arena) else Action(PASS)
    if fight.actions > 0 and not fight.free_attack:
        return Action(MOVE, me.place + 1 if foe.place > me.place else me.place - 1)
    return Action(PASS)


@rule
def purchase(arena: Scene, me: Fighter, foe: Fighter, harm: int, extra: int) -> int:
    """A script buys the dearest thing on its list that it can."""
    if me.weighs_spends:
        return auto.best_purchase(arena, me, foe, harm, extra)
    chosen = DAMAGE
    if me.spends > 1 << DAMAGE:
        for spend in DIE, CLEAVE, TRICK, EXTRA_ATTACK:
            if me.spends & (1 << spend) and for_sale(arena, me, foe, extra, spend):
                chosen = spend
    return chosen
