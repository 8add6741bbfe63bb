"""What the game's studies have in common."""

from collections.abc import Collection
from typing import Annotated

from pydantic import AfterValidator, Field

from simlab.games.capes_vs_cloaks.setting import Setting
from simlab.studies.lab import Lab
from simlab.studies.study import Study

Distinct = AfterValidator(lambda numbers: sorted(set(numbers)))
Teams = Annotated[list[Annotated[int, Field(ge=1, le=20)]], Field(min_length=1), Distinct]
Levels = Annotated[list[Annotated[int, Field(ge=0, le=50)]], Field(min_length=1), Distinct]


class CapesStudy(Study):
    def unused(self, builds: Collection[str]) -> set[str]:
        return {"level", "advances"}.intersection(builds)


def setting_of(lab: Lab) -> Setting:
    assert isinstance(lab.setting, Setting)
    return lab.setting
