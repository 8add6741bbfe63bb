"""The best of a few ways to play a power, so that its worth doesn't hang on whether `auto` understands it."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from simlab.errors import listed
from simlab.games.capes_vs_cloaks.balance.populations import combat_picks
from simlab.games.capes_vs_cloaks.balance.searches import scripts
from simlab.games.capes_vs_cloaks.builds.entries import PICKS
from simlab.games.capes_vs_cloaks.builds.tactics import BEST_ATTACK
from simlab.games.capes_vs_cloaks.setting import Setting
from simlab.games.measures import Measure, Mix
from simlab.sections import words
from simlab.studies.about import tactics_in_words
from simlab.studies.lab import Lab
from simlab.studies.worth import with_edit

UNUSED = "never using it"
_FINALISTS, _FINAL_UNITS = 2, 4


class Play(NamedTuple):
    said: str
    columns: dict[str, Any]
    """What it sets in the builds."""

    def of(self, mix: Mix) -> Mix:
        return with_edit(mix, {"set": self.columns})


def _script_in_words(script: dict[str, Any]) -> str:
    habits = {
        "using it whenever it can": script["actions"][1:],
        "only attacking": not script["actions"][1:],
        "Pushing": script["push"],
        "Rolling With the Punch": script["roll_with_punch"],
        "keeping its distance": "keep_distance" in script,
        "staying aloft": "keep_height" in script,
    }
    return listed(habit for habit, has in habits.items() if has)


def _setting(lab: Lab, mix: Mix) -> Setting:
    setting = lab.sampler.setting(mix[0][1].changes)
    assert isinstance(setting, Setting)
    return setting


def _plays(lab: Lab, mix: Mix, power: str | None) -> Iterator[Play]:
    """The study's tactics and, unless it names its own, simple scripts that lead with the power if it is an action."""
    yield Play(words.play(tactics_in_words(lab)), {})
    if lab.terms.tactics is None:
        offered = scripts({"powers": [power] if power else []}, _setting(lab, mix))
        leading = [script for script in offered if script["actions"] == [power, BEST_ATTACK]]
        for script in leading or [script for script in offered if script["actions"] == [BEST_ATTACK]]:
            yield Play(_script_in_words(script), {"tactics": script})


def _best(search: Lab, mix: Mix, plays: Sequence[Play]) -> Play:
    """Of equals, the first."""

    def score(play: Play, units: int) -> float:
        return float(search.sample(play.of(mix), {}, units)["score"].mean())

    finalists = sorted(plays, key=lambda play: -score(play, 1))[:_FINALISTS]
    return max((play for play in plays if play in finalists), key=lambda play: score(play, _FINAL_UNITS))


class Fight(NamedTuple):
    """A fight that is even for a side without powers, and the best way for that side to play it."""

    context: str
    field: str
    opposition: str
    mix: Mix
    without: Play

    @classmethod
    def of(cls, search: Lab, context: str, field: str, mix: Mix, opposition: str) -> Fight:
        return cls(context, field, opposition, mix, _best(search, mix, list(_plays(search, mix, None))))

    @property
    def baseline(self) -> Mix:
        return self.without.of(self.mix)

    def under(self, changes: dict[str, Any]) -> Fight:
        mix = [(share, each._replace(changes={**each.changes, **changes})) for share, each in self.mix]
        return self._replace(mix=mix)

    def best_with(self, search: Lab, judge: Lab, pick: str) -> tuple[str, Mix]:
        """The best play with that power, in words and as fights. It is found in `search`, and judged in `judge`.

        Whoever has an action can leave it unused, so a play that does worse than that gives way to it.
        """
        setting, taken = _setting(search, self.mix), with_edit(self.mix, {"set": {PICKS[0]: pick}})
        power = next(power for power in setting.catalog if power.name == combat_picks(setting)[pick])
        unused = Play(UNUSED, self.without.columns | {"never": power.name}) if power.is_action else self.without
        best = _best(search, taken, [*_plays(search, self.mix, power.name), unused])
        if best != unused and judge is not search:
            edge = judge.measure([Measure({}, best.of(taken), unused.of(taken))])["gain"].iloc[0]
            best = best if edge > 0 else unused
        return best.said, best.of(taken)


def averaged(mixes: Sequence[Mix]) -> Mix:
    return [(share / len(mixes), population) for mix in mixes for share, population in mix]
