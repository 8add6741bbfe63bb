"""Questions that only Capes vs Cloaks raises."""

from simlab.games.capes_vs_cloaks.studies.best_case import BestCase
from simlab.games.capes_vs_cloaks.studies.henchmen import Henchmen
from simlab.games.capes_vs_cloaks.studies.level_gap import CapesLevelGap
from simlab.games.capes_vs_cloaks.studies.new_power import NewPower
from simlab.games.capes_vs_cloaks.studies.party_value import PartyPowerValue
from simlab.games.capes_vs_cloaks.studies.power_pairs import PowerPairs
from simlab.games.capes_vs_cloaks.studies.sensitivity import Sensitivity
from simlab.games.capes_vs_cloaks.studies.stat_value import StatValue
from simlab.games.capes_vs_cloaks.studies.upgrade_value import UpgradeValue

STUDIES = (
    CapesLevelGap,
    Henchmen,
    PartyPowerValue,
    NewPower,
    BestCase,
    PowerPairs,
    UpgradeValue,
    StatValue,
    Sensitivity,
)
