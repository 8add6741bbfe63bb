"""Every choice that the book gives is on offer, and players pick nothing else."""

from dataclasses import replace

import pytest
from helpers.capes import dummy, fighter, loaded, scenario, user
from helpers.capes_brawls import BRAWLS
from helpers.fights import assert_only_options_are_chosen, at_random, matchups_of, numbers_of

import simlab
from simlab.engine.journal import listening
from simlab.engine.playthrough import interpret
from simlab.engine.rules import RuleError, rule
from simlab.engine.run import play
from simlab.games.capes_vs_cloaks.players import script
from simlab.games.capes_vs_cloaks.rules import choices
from simlab.games.capes_vs_cloaks.rules.actions import NOTHING
from simlab.studies.replay import in_words

# Every spot is an option, so a small field is quicker.
SMALL = [
    table | {"length": 50, "ceiling": 6, "distance": min(table["distance"], 44), "round_limit": 4}
    for table in BRAWLS.values()
]
SURE = {"combat": 200, "reflex": 90}
"""It acts first, and hardly misses."""
CREATURE = "Animal/Plant Control"


class Watched:
    """A fight that is stopped at chosen decisions."""

    def __init__(self, heroes, villains, **keys):
        self.scenario = simlab.load(scenario(heroes, villains, **keys))
        self.fight, self.names = simlab.playthrough(self.scenario), self.scenario.lineup.vocabulary["action"]

    def until(self, name, seat=0):
        """The options of that fighter's next such decision. The players take those before it."""
        while (choice := self.fight.next_choice())[:2] != (name, seat):
            self.fight.choose(choice.options.index(choice.preferred))
        return choice.options

    def actions(self, seat=0, at_creature=False):
        offered = self.until("action", seat)
        return {self.names[power] for power, aim in offered if aim == at_creature and power != NOTHING}

    def take(self, option):
        self.fight.choose(self.fight.next_choice().options.index(option))

    def act(self, name, seat=0, at_creature=False):
        self.take(next(o for o in self.until("action", seat) if (self.names[o[0]], o[1]) == (name, at_creature)))

    def end_step(self):
        """What was told."""
        with listening() as events:
            self.fight.step()
        return "\n".join(in_words(self.scenario.lineup, event) for event in events)

    def __getitem__(self, seat):
        return self.fight.arena.fighters[seat]


@pytest.mark.parametrize("table", SMALL, ids=BRAWLS)
def test_a_player_that_picks_at_random_plays_the_same_in_python_and_compiled(table):
    matchups, fights = at_random(table), range(10)
    counts = play(matchups, fights, threads=1, tallies=True)
    assert numbers_of(counts) == numbers_of(interpret(matchups, fights, tallies=True))
    assert counts.tallies[..., matchups.tally_columns.index("used Grab")].any()


@pytest.mark.parametrize("others_choose", [False, True])
def test_scripts_and_auto_pick_only_what_is_on_offer(others_choose):
    tables = [table | {"round_limit": limit, "length": 47 + limit} for table in SMALL for limit in (4, 7)]
    asked = assert_only_options_are_chosen(tables, others_choose)
    assert asked >= {"target", "action", "push", "second_wind", "roll_with_punch", "move_before", "move_after"}
    assert not others_choose or asked == {decision.__name__ for decision in script.PLAYER.answers}


def test_a_script_limits_no_options_and_only_energy_and_never_do():
    def offered(**keys):
        return Watched(fighter("Dodge", powers=["Phantasm", "Blink"], **SURE, **keys), dummy()).actions()

    assert offered() == {"Punch", "Blast", "Grab", "Dodge", "Phantasm", "Blink"}
    assert offered(will=2, never=["Second Wind", "Grab"]) == {"Punch", "Dodge", "Blink"}


def test_any_standing_foe_may_be_the_target():
    assert Watched([fighter(**SURE), dummy()], dummy(count=3)).until("target") == [2, 3, 4]


def test_blink_goes_closer_away_or_up_without_being_held():
    table = Watched(user("Blink", **SURE), dummy(), distance=40)
    table.act("Blink")
    assert set(table.until("blink")) == {(x, height) for x in range(10, 71) for height in range(31)}
    table.take((10, 30))
    assert "Hero reappears at 10 ft, 30 ft up." in table.end_step()


def test_a_move_may_come_before_or_after_the_action_and_go_either_way():
    table = Watched(fighter("Blast", **SURE), dummy(), distance=40)
    assert set(table.until("move_before")) == {(x, 0) for x in range(30, 71)}, "those within Blast's 50 ft"
    assert set(table.until("move_after")) == {(x, 0) for x in range(10, 71)}


def test_a_flier_may_go_to_any_height_and_come_down():
    table = Watched(fighter("Dodge", powers=["Flight"], **SURE), dummy(), distance=20, length=40, ceiling=10)
    assert set(table.until("move_after")) == {(x, height) for x in range(41) for height in range(11)}
    table.take((0, 10))
    assert set(table.until("stay_aloft")) == {True, False}
    table.take(False)
    assert "Hero comes down, and lands." in table.end_step()


@pytest.mark.parametrize("distance", [0, 4])
@pytest.mark.parametrize("attack", ["Punch", "Blast", "Telekinesis", "Phantasm"])
def test_any_attack_that_harms_may_be_aimed_at_a_creature(attack, distance):
    hunter = fighter(powers=["Telekinesis", "Phantasm"])
    table = Watched(hunter, user(CREATURE, **SURE), distance=distance, rulings={"henchman_will": 0})
    assert table.actions(at_creature=True) == {"Punch", "Blast", "Telekinesis", "Phantasm"}
    table.act(attack, at_creature=True)
    assert "the creature is down" in table.end_step()
    assert (table[1].creatures, table[1].hp) == (0, 50)


def test_there_is_no_creature_to_attack_until_one_serves():
    assert Watched(fighter(**SURE), user(CREATURE)).actions(at_creature=True) == set()


@pytest.mark.parametrize(("will", "attacks"), [(3, {"Punch", "Blast", "Telekinesis"}), (2, {"Punch", "Telekinesis"})])
def test_the_caster_picks_the_ally_and_any_attack_that_its_victim_can_pay_for(will, attacks):
    puppet = fighter(powers=["Telekinesis"], will=will, brawn=10, reflex=60, never=["Second Wind"])
    table = Watched(user("Mind Push", **SURE), [puppet, dummy(count=2)])
    options = [option for option in table.until("forced_attack", seat=0) if option[1] != NOTHING]
    assert {(seat, table.names[power]) for seat, power in options} == {(s, a) for s in (2, 3) for a in attacks}
    table.take(next(o for o in options if (o[0], table.names[o[1]]) == (3, "Telekinesis")))
    assert "Villain 1 uses Telekinesis on Villain 3" in table.end_step()


@pytest.mark.parametrize("lets_go", [False, True])
def test_a_holder_may_let_go_for_free_and_then_attack(lets_go):
    table = Watched(fighter("Grab", **SURE), dummy(brawn=1))
    assert set(table.until("let_go")) == {False, True}
    table.take(lets_go)
    assert table.actions() == ({"Dodge", "Punch", "Blast", "Grab"} if lets_go else {"Dodge"})


def test_second_wind_is_on_offer_until_it_is_taken():
    table = Watched(fighter("Blast", **SURE), dummy(brawn=5_000), round_limit=4)
    for taken in False, True:
        assert set(table.until("second_wind")) == {False, True}
        table.take(taken)
    assert "takes a Second Wind, and has 40 Energy" in table.end_step()
    while choice := table.fight.next_choice():
        assert choice[:2] != ("second_wind", 0)
        table.take(choice.preferred)


@pytest.mark.parametrize(("damage", "will", "most"), [(7, 40, 3), (7, 1, 1), (4, 40, 2)])
def test_rolling_with_the_punch_may_spend_any_amount_that_helps(damage, will, most):
    zap = [{"name": "Zap", "roll": "none", "dice": str(damage)}]
    table = Watched(dummy(will=will), user("Zap", **SURE), powers=zap)
    assert table.until("roll_with_punch") == list(range(most + 1))
    table.take(1)
    table.end_step()
    assert (table[0].hp, table[0].energy) == (50 - damage + 1, will - 1)


@pytest.mark.parametrize("pushes", [False, True])
def test_a_push_is_on_offer_and_buys_any_second_action(pushes):
    table = Watched(fighter("Blast", **SURE), dummy(brawn=500), round_limit=1)
    assert set(table.until("push")) == {False, True}
    table.take(pushes)
    if pushes:
        assert table.actions() == {"Punch", "Blast", "Grab", "Dodge"}
        table.act("Punch")
    assert table.fight.play().arena.fighters[0].energy == 40 - 3 - 5 * pushes


def test_a_copy_plays_on_by_itself_and_meets_the_same_dice():
    table = Watched(fighter("Blast"), fighter("Blast"))
    whole, options = table.fight.copy().play(), table.until("action")
    preferred, endings = table.fight.next_choice().preferred, {}
    for place, option in enumerate(options):
        other = table.fight.copy()
        other.choose(place)
        endings[option] = other.play().tallies.tolist()
    assert not table.fight.over and table.until("action") == options
    assert [option for option in options if endings[option] == whole.tallies.tolist()] == [preferred]
    assert table.fight.play().tallies.tolist() == whole.tallies.tolist()


@rule
def _heals_itself(arena, me):
    me.hp = me.full_hp
    return False


@rule
def _turns_back_time(arena, me):
    arena.fight.round = 1
    return False


@pytest.mark.parametrize("cheat", [_heals_itself, _turns_back_time])
@pytest.mark.parametrize("way", [play, interpret])
def test_a_player_that_changes_more_than_its_memory_is_refused(cheat, way):
    matchups = matchups_of(scenario(fighter("Blast"), dummy()))
    player = replace(script.PLAYER, answers={**script.PLAYER.answers, choices.second_wind: cheat})
    with pytest.raises(RuleError, match=r"test_cvc_choices.py, line \d+: a player may change only its own memory"):
        way(replace(matchups, ruleset=replace(matchups.ruleset, players=(player,))), range(1))


@pytest.mark.parametrize(("raised", "hurt"), [(False, 6), (True, 0)])
def test_force_fields_may_start_raised_at_no_cost(raised, hurt):
    fight = loaded(fighter("Blast"), dummy(powers=["Force Field"]), rulings={"force_fields_start_raised": raised})
    assert (fight.hurt, fight["Villain", "energy_spent"]) == (hurt, 0)


def test_a_force_field_that_starts_raised_is_full_again_in_each_encounter():
    hero, day = fighter("Blast", powers=["Force Field"]), [{"villains": [fighter("Blast", brawn=6, reflex=50)]}] * 2
    fight = loaded(hero, encounters=day, rulings={"force_fields_start_raised": True})
    assert (fight.rounds_with("soaks 6, and has 4 left"), fight["Hero", "damage_taken"]) == ([1, 2], 0)


@pytest.mark.parametrize(("at_hand", "enlisted"), [(None, [2, 2, 2]), (3, [2, 1]), (2, [2]), (0, [])])
def test_only_so_many_creatures_are_at_hand(at_hand, enlisted):
    rulings = {} if at_hand is None else {"creatures_at_hand": at_hand}
    fight = loaded(user(CREATURE, "Punch", advances=[CREATURE]), dummy(), 45, aim=100, rulings=rulings)
    assert [int(line.split()[0]) for _, line in fight.lines if " until the end of round" in line] == enlisted
