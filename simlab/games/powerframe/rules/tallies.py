"""What each fighter did, added up over fights."""

COLUMNS = (
    "survived",
    "damage_dealt",
    "damage_taken",
    "attacks",
    "hits",
    "criticals",
    "takedowns",
    "fortune_spent",
    "criticals_faced",
    "criticals_averted",
    "used Wound",
    "used Subdue",
    "used Grapple",
    "used Push",
)
DETAILED_COLUMNS = ("fatal_criticals", "fatal_and_deep", "bloodless_criticals", "bloodless_and_mild")
"""These follow, under detailed criticals."""
STEALTH_COLUMNS = ("stealth_attacks", "stealth_criticals", "stealth_takedowns")
"""These come last, if anyone is hidden."""
DEALT, TAKEN, ATTACKS, HITS, CRITICALS, TAKEDOWNS, FORTUNE, FACED, AVERTED, FIRST_AIM = range(1, 11)
FATAL, FATAL_AND_DEEP, BLOODLESS, BLOODLESS_AND_MILD = range(len(COLUMNS), len(COLUMNS) + len(DETAILED_COLUMNS))
