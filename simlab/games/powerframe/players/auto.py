"""`auto`: rules of thumb for whom to attack, with what aim, and when to spend Fortune."""

from simlab.engine.arena import Arena
from simlab.engine.decisions import Player
from simlab.engine.rules import LARGEST, Real, rule, square_root, within
from simlab.engine.turns import is_hero, standing_foes
from simlab.games.powerframe.players.odds import chance, share, share_if_hit
from simlab.games.powerframe.players.pursuit import Pursuit, harmful_aim, hexes_to_walk, pursuing
from simlab.games.powerframe.rules import choices
from simlab.games.powerframe.rules.field import gap
from simlab.games.powerframe.rules.fortune import standing_roll
from simlab.games.powerframe.rules.rolls import blow_of, full_steps
from simlab.games.powerframe.rules.state import GRAPPLE, PUSH, SAMPLE_FACES, SUBDUE, Blow, Book, Contest, Fighter

_FOR_EVER = 100
_STUN_WORTH = 0.68
"""How much more a point of Stun is worth for each point of penalty that it brings."""
_LAST_POINT_PRICE = 0.2
"""It spends its last point of Fortune for this share of a fighter's remaining Health."""


class Rated(Fighter, memory=True):
    threat: int
    """What its blows do to the other side, in thousandths of a fighter."""


type Watched = Arena[Rated, Pursuit, Book]


@rule
def _harm(book: Book, me: Fighter, foe: Fighter, attack_bonus: int = 0) -> Real:
    return share(book, blow_of(me, foe, harmful_aim(me), book.numbers), attack_bonus)


@rule
def _size_up(arena: Watched) -> None:
    if arena.rules.any_auto and len(arena.fighters) > 2:
        for me in arena.fighters:
            first, last = (arena.heroes, len(arena.fighters)) if is_hero(arena, me) else (0, arena.heroes)
            total = Real(0)
            for seat in range(first, last):
                total += _harm(arena.rules, me, arena.fighters[seat])
            me.threat = int(total * (1_000 / (last - first))) + 1


@rule
def _pick(arena: Watched, me: Rated) -> int:
    """The most threat removed for each turn spent; of equals, by lot."""
    chosen, least_walk, best, lot = 0, LARGEST, Real(0), 0
    for foe in standing_foes(arena, me):
        walk, merit = hexes_to_walk(me, foe), _harm(arena.rules, me, foe) * foe.threat
        if walk < least_walk or (walk == least_walk and (merit > best or (merit == best and foe.lot < lot))):
            chosen, least_walk, best, lot = foe.seat, walk, merit, foe.lot
    return chosen


@rule
def _subdue_worth(book: Book, me: Fighter, foe: Fighter) -> Real:
    """On the scale of `_harm`. Stun must outrun its fading, but it also spoils the foe's rolls."""
    numbers = book.numbers
    blow = blow_of(me, foe, SUBDUE, numbers)
    lands = share(book, Blow(me, foe, SUBDUE, blow.attack, blow.avoid, blow.damage, blow.toughness, 1))
    faded = lands * numbers.stun_fades / (Real(blow.room) * numbers.attacks_per_turn)
    return (share(book, blow) - faded) * (Real(numbers.stun_penalty) * _STUN_WORTH + 1)


@rule
def _grapple_worth(book: Book, me: Fighter, foe: Fighter, allies: int, harm: Real) -> Real:
    """The turns that a hold saves, each worth `harm`."""
    if foe.held_turns > 0:
        return Real(0)
    numbers = book.numbers
    blow = blow_of(me, foe, GRAPPLE, numbers)
    spared = 1.0 - _harm(book, foe, me, -numbers.grapple_penalty) / _harm(book, foe, me)
    edge = blow.damage - blow.toughness
    helpless = chance(book, edge - numbers.immobilises_from + 1) / max(chance(book, edge), Real(0.01))
    spared += (1.0 - spared) * helpless
    eased = _harm(book, me, foe, numbers.grapple_penalty)
    turns = min(Real(numbers.grapple_turns), 1.0 / (eased * allies) + 1)
    gained = (eased - harm) * (turns * allies - 1) + harm * spared * turns * allies
    return share(book, blow) * gained * numbers.attacks_per_turn


@rule
def _turns_to_close(book: Book, fighter: Fighter, hexes: int) -> int:
    """The attacks that it loses by starting this far away."""
    walk = hexes - fighter.reach
    if walk <= 0:
        return 0
    turns = full_steps(walk + fighter.speed - 1, fighter.speed) if fighter.speed > 0 else _FOR_EVER
    return turns - 1 if book.numbers.attack_after_moving else turns


@rule
def _push_worth(book: Book, me: Fighter, foe: Fighter, harm: Real) -> Real:
    now = gap(me, foe)
    after = now + book.numbers.push_hexes
    saved = _turns_to_close(book, foe, after) - _turns_to_close(book, foe, now) - _turns_to_close(book, me, after)
    return share(book, blow_of(me, foe, PUSH, book.numbers)) * min(harm * saved, Real(1))


@rule
def _aim(arena: Watched, me: Fighter, foe: Fighter) -> int:
    book, aim = arena.rules, harmful_aim(me)
    if not (book.grapples or book.pushes or (me.wounds and me.subdues)):
        return aim
    best = harm = _harm(book, me, foe)
    if me.wounds and me.subdues:
        worth = _subdue_worth(book, me, foe)
        if worth > best:
            aim, best = SUBDUE, worth
    if book.grapples:
        allies = arena.fight.heroes_up if is_hero(arena, me) else arena.fight.villains_up
        if (worth := _grapple_worth(book, me, foe, allies, harm)) > best:
            aim, best = GRAPPLE, worth
    return PUSH if book.pushes and _push_worth(book, me, foe, harm) > best else aim


@rule
def _stake(book: Book, contest: Contest, margin: int) -> Real:
    """How much of the job the attacker may expect to do, with this margin."""
    blow = contest.blow
    if not contest.to_hit:
        return Real(within(margin, 0, blow.room)) / blow.room
    if margin < book.numbers.hit_margin:
        return Real(0)
    return share_if_hit(book, blow, full_steps(margin, book.numbers.critical_margin))


@rule
def _spend_fortune(arena: Watched, me: Fighter, contest: Contest) -> bool:
    book, total, sign = arena.rules, Real(0), 1 if contest.attacking else -1
    for sample in range(SAMPLE_FACES):
        change = standing_roll(contest.rolled, book.odds[sample].face, book.numbers) - contest.rolled
        total += _stake(book, contest, contest.margin + change * sign)
    gain = (total * (1 / SAMPLE_FACES) - _stake(book, contest, contest.margin)) * sign
    return bool(gain > _LAST_POINT_PRICE / square_root(Real(me.fortune_left)))


AUTO = Player(
    pursuing(_pick) | {choices.fight_begins: _size_up, choices.aim: _aim, choices.spend_fortune: _spend_fortune},
    fighter_memory=Rated,
    fight_memory=Pursuit,
)
