"""The weights that `auto` plays by. `auto.toml` has their fitted values, and docs/tactics.md their meaning."""

from simlab.engine.lanes import Reals
from simlab.engine.records import Record


class Leaning(Record):
    """A base, and what each measure of `stakes.Standing` adds to it. The sum is squared."""

    base: Reals
    plenty: Reals
    outlook: Reals
    foe_energy: Reals
    foe_plenty: Reals
    dodgeable: Reals
    safety: Reals
    foe_spent: Reals
    pressure: Reals
    target_dodging: Reals
    can_roll: Reals
    target_can_roll: Reals
    energy: Reals
    allies: Reals
    foes: Reals
    fallback: Reals
    accuracy: Reals
    health: Reals
    target_health: Reals
    shields: Reals
    target_shields: Reals
    has_saved: Reals


class Style(Record):
    # What a point of Energy is worth: when acting, and as factors on that when Pushing and Rolling With the Punch.
    price: Leaning
    push: Leaning
    roll: Leaning
    # Factors on the worth of a Dodge, an attack that allows a save, a Force Field and a creature.
    dodge: Leaning
    saved: Leaning
    buffer: Leaning
    creature: Leaning
    # What its own HP is worth.
    caution: Reals
    caution_allies: Reals
    caution_foes: Reals
    exposure: Reals
    # Putting the end off.
    impatience: Reals
    off_guard: Reals
    stall: Reals
    stall_outlook: Reals
    stall_margin: Reals
    # The target.
    held_threat: Reals
    threat_floor: Reals
    finish_off: Reals
    hits_dodgers: Reals
    hits_held: Reals
    hits_attackers: Reals
    chases: Reals
    # Actions.
    knockouts: Reals
    kills: Reals
    grab: Reals
    grab_for_allies: Reals
    hold_on: Reals
    control: Reals
    control_allies: Reals
    read: Reals
    creature_decoy: Reals
    creature_hunt: Reals
    buffer_early: Reals
    blink_free: Reals
    blink_near: Reals
    smoke: Reals
    lasting: Reals
    healing: Reals
    # Rolling With the Punch, and Second Wind.
    roll_first_price: Reals
    roll_finishing: Reals
    roll_survival: Reals
    wind: Reals
    wind_when_cheap: Reals
    # Position.
    cover: Reals
    near_danger: Reals
    stand_off: Reals
    crowd: Reals
    centre: Reals
    flight_price: Reals
    free_dodge: Reals
