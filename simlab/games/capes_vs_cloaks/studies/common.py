"""What the game's studies have in common."""

from collections.abc import Collection

from simlab.games.capes_vs_cloaks.setting import Setting
from simlab.studies.lab import Lab
from simlab.studies.study import Study


class CapesStudy(Study):
    def unused(self, builds: Collection[str]) -> set[str]:
        return {"level", "advances"}.intersection(builds)


def setting_of(lab: Lab) -> Setting:
    assert isinstance(lab.setting, Setting)
    return lab.setting
