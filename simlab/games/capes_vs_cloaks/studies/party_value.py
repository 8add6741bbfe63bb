"""What would each power add to each hero of my own party?"""

from typing import Any

import pandas as pd
from pydantic import Field

from simlab.errors import InputError, at, choose, listed
from simlab.games.capes_vs_cloaks.balance.populations import combat_picks, henchmen, named
from simlab.games.capes_vs_cloaks.builds.entries import PICKS
from simlab.games.capes_vs_cloaks.studies import contexts
from simlab.games.capes_vs_cloaks.studies.common import setting_of
from simlab.games.capes_vs_cloaks.studies.contexts import AGAINST_VILLAIN, CONTEXTS, DEFAULT_FIELD, LEVELS
from simlab.games.capes_vs_cloaks.studies.power_value import PowerValue
from simlab.games.measures import MAX_FIGHTERS, Group, Measure, Mix, Population
from simlab.sections.words import counted
from simlab.studies.lab import Lab, grid
from simlab.studies.party import OfAParty, names_of

OF_A_PARTY = AGAINST_VILLAIN, CONTEXTS[3]


def _opposition(lab: Lab, party: list[Group], context: str, field: str) -> tuple[Mix, str]:
    """A close fight for the party as it is, and its other side in words."""
    foes = {f"a Level {k} villain": named(1, k) for k in LEVELS}
    if context != AGAINST_VILLAIN:
        room = max(MAX_FIGHTERS - sum(group.count for group in party), 1)
        foes = {counted(k, "henchman", "henchmen"): henchmen(k) for k in range(1, room + 1)}
    changes = contexts.changes_for(lab, field)
    return contexts.closest(lab, {name: Population(party, [group], changes) for name, group in foes.items()})


def _further_picks(lab: Lab, hero: Group, name: str) -> dict[str, Group]:
    """The hero with each power that it could take besides its own."""
    if hero.row is None:
        raise InputError(
            "these are generated", fix="list each hero's stats and powers, or name a roster", place="heroes"
        )
    free, further = next((slot for slot in PICKS if not hero.row.get(slot)), None), {}
    for pick in combat_picks(setting_of(lab)) if free else ():
        taking = hero.edited({"set": {str(free): pick, "custom": True}})
        if not lab.sampler.refusal(Population([taking], [henchmen(1)])):
            further[pick] = taking
    if left_out := [pick for pick in combat_picks(setting_of(lab)) if pick not in further]:
        lab.notes.add(f"{name} has, or can't take, {listed(left_out) if further else 'any further power'}.")
    return further


class PartyPowerValue(OfAParty, PowerValue):
    """What each power gains over an empty pick; with `heroes`, as one more pick for each of them."""

    members: list[str] | None = Field(None, min_length=1)
    """The names of those of the party to value powers for. Without this, all."""

    def _asked(self, key: str, usual: str) -> list[str]:
        return list(dict.fromkeys(getattr(self, key))) if key in self.model_fields_set else [usual]

    def _groups(self, lab: Lab) -> list[tuple[Mix, list[Measure]]]:
        if self.heroes is None:
            if self.members:
                raise InputError("there is no party to pick them from", fix="add heroes", place="members")
            return super()._groups(lab)
        party, kinds = self.party(), self._asked("contexts", AGAINST_VILLAIN)
        if alone := [kind for kind in kinds if kind not in OF_A_PARTY]:
            fix = f"give {listed([f'"{kind}"' for kind in OF_A_PARTY], 'or')}"
            raise InputError(f"a party doesn't fight {alone[0]}", fix=fix, place="contexts")
        if self.stat_points and "stat_points" in self.model_fields_set:
            raise InputError("these are worked out for generated heroes only", fix="remove it", place="stat_points")
        names, groups = names_of(party), []
        with at("members"):
            members = [names.index(choose(name, names, "a hero of the party")) for name in self.members or names]
        for fight in grid(context=kinds, field=self._asked("fields", DEFAULT_FIELD)):
            base, foes = _opposition(lab, party, **fight)
            measures = []
            for k in dict.fromkeys(members):
                labels: dict[str, Any] = {"member": names[k], "field": fight["field"], "opposition": foes}
                for pick, taking in _further_picks(lab, party[k], names[k]).items():
                    mix = [(share, each._replace(heroes=[*party[:k], taking, *party[k + 1 :]])) for share, each in base]
                    context = f"for {names[k]} {fight['context']}"
                    measures.append(Measure({"context": context, **labels, "power": pick}, mix, base))
            groups.append((base, measures))
        return groups

    def run(self, lab: Lab) -> pd.DataFrame:
        if self.heroes is None:
            return super().run(lab)
        table = lab.measure(self.measures(lab))
        if (abs(table["baseline"] - 0.5) > 0.3).any():
            lab.notes.add("No opposition is near even for this party, so powers gain less than in a close fight.")
        return table.assign(played=True)
