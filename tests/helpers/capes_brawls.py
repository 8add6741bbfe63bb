"""Busy scenarios that reach most of the rules between them."""

from helpers.capes import auto, fighter, scenario

CUSTOM_POWERS = [
    {"name": "Fireball", "cost": 5, "range": 40, "roll": "aimed", "dice": "2d6+1", "area": 15,
     "lasting": {"rounds": 2, "damage": 2}, "upgrade": {"dice": 1, "area": 5}},
    {"name": "Mend", "cost": 2, "range": 10, "healing": "3d6", "upgrade": {"healing": 2}},
    {"name": "Hex", "cost": 1, "range": 50, "roll": "save", "area": 5,
     "lasting": {"rounds": 3, "combat": -30, "reflex": -15, "will": -10, "armour": -2}},
    {"name": "Rage", "cost": 1, "lasting": {"on": "self", "rounds": 4, "combat": 25, "armour": 3, "damage": 1}},
    {"name": "Thick Hide", "passive": {"hp": 5, "armour": 1}},
]  # fmt: skip
OPTIONAL_RULINGS = {"disguise_gives_advantage": True, "utility_belt_smoke_bomb": True, "second_wind_any_time": True,
                    "telepathy_helps_saves": True, "controlled_may_move": True}  # fmt: skip
_EAGER = {"push": True, "roll_with_punch": True}
_KITS = [
    (["Flight", "Phantasm", "Telepathy"], ["Telepathy", "Phantasm"], {"keep_height": 20, "keep_distance": 40}),
    (["Mind Push", "Blink", "Disguise"], ["Blink", "Mind Push", "Blast"], {"target": "random", **_EAGER}),
    (["Force Field", "Utility Belt"], ["Utility Belt", "Force Field", "Grab", "Blast"], _EAGER),
    (["Animal/Plant Control", "Telekinesis", "Invulnerability"], ["Animal/Plant Control", "Telekinesis"], {}),
]
_CUSTOM_KITS = [
    (["Fireball", "Thick Hide"], ["Fireball"], _EAGER),
    (["Mend", "Hex"], ["Hex", "Mend", "Blast"], {}),
    (["Rage", "Fireball"], ["Rage", "Fireball"], {"target": "random"}),
    (["Hex", "Mend"], ["Mend", "Hex", "Grab"], _EAGER),
]


def team(style, custom=False):
    """Four frail fighters. `style` is "script", "auto" or "mixed"."""
    return [
        auto(*powers, brawn=24, reflex=30 + 5 * k)
        if style == "auto" or (style == "mixed" and k % 2 == 0)
        else fighter(*actions, powers=powers, tactics=tactics, brawn=24, reflex=30 + 5 * k)
        for k, (powers, actions, tactics) in enumerate(_CUSTOM_KITS if custom else _KITS)
    ]


def brawl(style, distance, custom=False, **keys):
    a, b, c, d = team(style, custom)
    keys = {"distance": distance, "round_limit": 8, "powers": CUSTOM_POWERS * custom, **keys}
    return scenario([a, b], [c, d], **keys)


def day(style, distance, custom=False):
    a, b, c, _ = team(style, custom)
    encounters = [{"villains": [{"kind": "henchman"}]}, {"villains": [c], "distance": distance // 2}]
    return scenario([a, b], encounters=encounters, distance=distance, round_limit=5, powers=CUSTOM_POWERS * custom,
                    rules={"henchman_hp": 10}, rulings=OPTIONAL_RULINGS)  # fmt: skip


BRAWLS = {
    "scripts at close quarters": brawl("script", 0, rulings=OPTIONAL_RULINGS),
    "scripts on the field": brawl("script", 45, rulings=OPTIONAL_RULINGS),
    "auto at close quarters": brawl("auto", 0),
    "auto on the field": brawl("auto", 70, rulings=OPTIONAL_RULINGS),
    "a mixed day": day("mixed", 40),
    "custom scripts at close quarters": brawl("script", 0, custom=True),
    "custom powers on the field": brawl("mixed", 30, custom=True),
    "a day of custom powers": day("auto", 30, custom=True),
}
