"""A round, turn by turn and action by action."""

from simlab.engine import turns
from simlab.engine.arena import Ledger, credit
from simlab.engine.journal import tell
from simlab.engine.lanes import Mask, anywhere, highest, ints, lowest, magnitude, nowhere, one_if, reals, rule, where
from simlab.games.carpg.play.attacks import attack
from simlab.games.carpg.play.harm import moves_short
from simlab.games.carpg.play.initiative import declare, take_places
from simlab.games.carpg.play.odds import expected_harm
from simlab.games.carpg.play.powers import use_power
from simlab.games.carpg.play.state import ALWAYS, AUTO, NEVER, Fighter, Scene
from simlab.games.carpg.play.targets import choose_target

TALLY_COLUMNS = ("survived", "damage_dealt", "damage_taken", "attacks", "hits", "successes")


@rule
def begin(arena: Scene, fresh: Mask) -> None:
    for seat in range(len(arena.fighters)):
        fighter = arena.fighters[seat]
        fighter.hp = where(fresh, fighter.health, fighter.hp)
        fighter.mind = where(fresh, fighter.mental_health, fighter.mind)
        fighter.power = where(fresh, fighter.starting_power, fighter.power)
        fighter.place = where(fresh, where(ints(seat) < arena.heroes, 0, arena.rules.numbers.distance), fighter.place)
        fighter.spent_powers = where(fresh, 0, fighter.spent_powers)
        fighter.spare_die = where(fresh, 0, fighter.spare_die)
        fighter.lost_actions = where(fresh, 0, fighter.lost_actions)
    take_places(arena, fresh)
    arena.fight.round = where(fresh, 0, arena.fight.round)
    turns.pass_turn(arena, nowhere())


@rule
def _move(mask: Mask, me: Fighter, foe: Fighter) -> None:
    me.place += where(mask, where(foe.place > me.place, 1, -1), 0)
    tell(mask, "{:name} moves toward {:name}: {} to go.", me.seat, foe.seat, magnitude(foe.place - me.place))


@rule
def _revive(arena: Scene, mask: Mask, me: Fighter, foe: Fighter) -> Mask:
    """Raise a fallen hero in the same place, by lot. `auto` would rather finish the last foe."""
    fight, health = arena.fight, arena.rules.numbers.revive_health
    can_finish = (fight.villains_up == 1) & (
        expected_harm(arena, me, foe, me.attack_type, foe.hp) >= reals(foe.hp) * 0.8
    )
    willing, done = mask & ((me.revives == ALWAYS) | ((me.revives == AUTO) & ~can_finish)), nowhere()
    lot = ints(turns.TICKETS)
    for seat in range(arena.heroes):
        ally = arena.fighters[seat]
        lot = where(ally.rolls & (ally.hp == 0) & (ally.place == me.place), lowest(lot, ally.lot), lot)
    for seat in range(arena.heroes):
        ally = arena.fighters[seat]
        raised = willing & (ally.lot == lot)
        ally.hp = where(raised, lowest(health, ally.health), ally.hp)
        ally.mind = where(raised, highest(ally.mind, lowest(health, ally.mental_health)), ally.mind)
        tell(raised, "{:name} revives {:name}, at {} Health.", me.seat, seat, ally.hp)
        done |= raised
    fight.heroes_up += one_if(done)
    fight.actions -= one_if(done)
    return done


@rule
def _act(arena: Scene, mask: Mask, me: Fighter) -> Mask:
    """One action, or an extra attack. Returns the lanes in which it found something to do."""
    fight = arena.fight
    foe = arena.fighters[choose_target(arena, mask, me)]
    in_reach, free = moves_short(me, foe) == 0, mask & fight.free_attack
    undecided, may_attack = mask & ~free, in_reach & (fight.attacks > 0)
    fight.free_attack = nowhere()
    may_revive = undecided & (me.revives != NEVER) & (fight.actions > 0) & (fight.heroes_up < arena.heroes)
    if anywhere(may_revive):
        undecided &= ~_revive(arena, may_revive, me, foe)
    if anywhere(undecided & (me.power_count > 0)):
        undecided &= ~use_power(arena, undecided & (me.power_count > 0), me, foe, may_attack)
    paid = undecided & (fight.actions > 0)
    if anywhere(paid & ~in_reach):
        _move(paid & ~in_reach, me, foe)
    paid &= may_attack | ~in_reach
    fight.actions -= one_if(paid)
    fight.attacks -= one_if(paid & in_reach)
    fight.bought_attacks = where(paid, 0, fight.bought_attacks)
    if anywhere((paid | free) & in_reach):
        attack(arena, (paid | free) & in_reach, me, foe)
    felled = mask & (foe.hp == 0)
    fight.heroes_up -= one_if(felled & (me.seat >= arena.heroes))
    fight.villains_up -= one_if(felled & (me.seat < arena.heroes))
    fight.beat += one_if(mask)
    return mask & (paid | ~undecided)


@rule
def _take_turn(arena: Scene, mask: Mask) -> None:
    fight, numbers = arena.fight, arena.rules.numbers
    me = arena.fighters[turns.seat_of(fight.ticket)]
    fight.actions = numbers.actions - me.lost_actions
    fight.attacks = where(numbers.every_action_may_attack, numbers.actions, 1)
    fight.used_powers = ints(0)
    if anywhere(mask & ((me.lost_actions > 0) | (me.power_per_turn > 0))):
        tell(mask & (me.lost_actions > 0), "{:name} loses {} of its actions to a trick.", me.seat, me.lost_actions)
        me.lost_actions = where(mask, 0, me.lost_actions)
        me.power = where(mask, lowest(me.power + me.power_per_turn, me.most_power), me.power)
    while anywhere(mask):
        mask = _act(arena, mask, me) & (fight.heroes_up > 0) & (fight.villains_up > 0)
        mask &= (fight.actions > 0) | fight.free_attack | (me.power_count > 0)


@rule
def step(arena: Scene, live: Mask) -> Mask:
    """A whole round, so that all lanes declare their attack types together."""
    fight = arena.fight
    for seat in range(len(arena.fighters)):
        fighter = arena.fighters[seat]
        fighter.damage_dealt = fighter.damage_taken = fighter.attacks = fighter.hits = fighter.successes = ints(0)
    fight.ticket = where(live, turns.LAST_TICKET, 0)
    fight.beat, fight.free_attack = ints(-1), nowhere()
    declare(arena, live)
    turns.pass_turn(arena, live)
    acting, this_round = live, fight.round
    tell(live, "{:round}", this_round)
    while anywhere(acting):
        _take_turn(arena, acting)
        turns.pass_turn(arena, acting)
        acting &= (fight.round == this_round) & (fight.heroes_up > 0) & (fight.villains_up > 0)
    ended = turns.settle(fight, live, arena.rules.numbers.round_limit)
    fight.round = this_round
    return ended


@rule
def tally(arena: Scene, live: Mask, ended: Mask, ledger: Ledger) -> None:
    turns.tally_survivors(arena, live, ended, ledger)
    for seat in range(len(arena.fighters)):
        me = arena.fighters[seat]
        for column, amount in enumerate((me.damage_dealt, me.damage_taken, me.attacks, me.hits, me.successes)):
            credit(ledger, live & (amount > 0), ints(seat), ints(column + 1), amount)
