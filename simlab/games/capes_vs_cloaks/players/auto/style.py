"""The weights that `auto` plays by. `auto.toml` has their fitted values, and docs/tactics.md their meaning."""

from simlab.engine.records import Record
from simlab.engine.rules import Real


class Leaning(Record):
    """A base, and what each measure of `stakes.Standing` adds to it. The sum is squared."""

    base: Real
    plenty: Real
    outlook: Real
    foe_energy: Real
    foe_plenty: Real
    dodgeable: Real
    safety: Real
    foe_spent: Real
    pressure: Real
    target_dodging: Real
    can_roll: Real
    target_can_roll: Real
    energy: Real
    allies: Real
    foes: Real
    fallback: Real
    accuracy: Real
    health: Real
    target_health: Real
    shields: Real
    target_shields: Real
    has_saved: Real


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
    caution: Real
    caution_allies: Real
    caution_foes: Real
    exposure: Real
    # Putting the end off.
    impatience: Real
    off_guard: Real
    stall: Real
    stall_outlook: Real
    stall_margin: Real
    # The target.
    held_threat: Real
    threat_floor: Real
    finish_off: Real
    hits_dodgers: Real
    hits_held: Real
    hits_attackers: Real
    chases: Real
    # Actions.
    knockouts: Real
    kills: Real
    grab: Real
    grab_for_allies: Real
    hold_on: Real
    control: Real
    control_allies: Real
    read: Real
    creature_decoy: Real
    creature_hunt: Real
    buffer_early: Real
    blink_free: Real
    blink_near: Real
    smoke: Real
    lasting: Real
    healing: Real
    # Rolling With the Punch, and Second Wind.
    roll_first_price: Real
    roll_finishing: Real
    roll_survival: Real
    wind: Real
    wind_when_cheap: Real
    # Position.
    cover: Real
    near_danger: Real
    stand_off: Real
    crowd: Real
    centre: Real
    flight_price: Real
    free_dodge: Real
