"""The weights that `auto` plays by. `auto.toml` gives their fitted values and meanings."""

from simlab.engine.lanes import Reals
from simlab.engine.records import Record


class Style(Record):
    # Reading the table.
    floor_slope: Reals
    frailty: Reals
    surge: Reals
    activity: Reals
    held_threat: Reals
    exposure: Reals
    # The target.
    threat_floor: Reals
    finish_off: Reals
    hits_dodgers: Reals
    hits_held: Reals
    chases: Reals
    # What its Energy, its HP and a Dodge are worth, each as a sum over how the fight stands.
    price: Reals
    price_plenty: Reals
    price_doom: Reals
    price_glut: Reals
    price_outlook: Reals
    price_stamina: Reals
    price_alone: Reals
    price_last_foe: Reals
    price_dregs: Reals
    caution: Reals
    caution_plenty: Reals
    caution_doom: Reals
    caution_outlook: Reals
    caution_stamina: Reals
    caution_alone: Reals
    caution_last_foe: Reals
    dodge: Reals
    dodge_spent: Reals
    dodge_outlook: Reals
    dodge_stamina: Reals
    dodge_plenty: Reals
    dodge_free_attacks: Reals
    dodge_dodger: Reals
    impatience: Reals
    stall: Reals
    stall_outlook: Reals
    stall_margin: Reals
    # Actions.
    saved_attacks: Reals
    knockouts: Reals
    kills: Reals
    push: Reals
    grab: Reals
    grab_for_allies: Reals
    hold_on: Reals
    control: Reals
    control_allies: Reals
    read: Reals
    creature: Reals
    creature_hunt: Reals
    buffer: Reals
    buffer_early: Reals
    blink_free: Reals
    blink_near: Reals
    smoke: Reals
    # Rolling With the Punch, and Second Wind.
    roll_price: Reals
    roll_first_price: Reals
    roll_base_price: Reals
    roll_knockouts: Reals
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
