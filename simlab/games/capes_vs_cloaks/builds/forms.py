"""What a form needs to know about a character: the words to offer, and the points left."""

from collections.abc import Sequence

from simlab.games.capes_vs_cloaks.book.house_rules import HouseRules
from simlab.games.capes_vs_cloaks.book.powers import Power
from simlab.games.capes_vs_cloaks.builds.loadouts import STATS, action_names, advances_by_name, deniable, pick_names
from simlab.games.capes_vs_cloaks.builds.tactics import BEST_ATTACK, STYLES
from simlab.games.contract import Entry, total


def words(powers: Sequence[Power]) -> dict[str, list[str]]:
    return {
        "powers": list(pick_names(powers)),
        "advances": list(advances_by_name(powers)),
        "never": deniable(powers),
        "tactics": list(STYLES),
        "tactics.actions": [*action_names(powers), BEST_ATTACK],
    }


def budgets(entry: Entry, rules: HouseRules) -> dict[str, tuple[int, int]]:
    bought = {
        "Stat points": (total(map(entry.get, STATS)), rules.point_buy),
        "Powers": (len(entry.get("powers", ())), rules.powers_per_hero),
    }
    advances = {"Advances": (len(entry["advances"]), total([entry.get("level")]))} if "advances" in entry else {}
    return advances if entry.get("custom") else bought | advances
