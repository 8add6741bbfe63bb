"""What every search has: a budget in fights, which may be given in seconds."""

import time
from typing import Annotated, Self

from pydantic import Field, model_validator

from simlab.errors import InputError
from simlab.studies.lab import Lab
from simlab.studies.study import Study

LEAST_FIGHTS = 1_000
Budget = Annotated[int, Field(ge=LEAST_FIGHTS, le=10**12)]
_PILOT_SHARE = 1 / 12


class Search(Study):
    fights: Budget
    seconds: Annotated[float, Field(gt=0, le=10**6)] | None = None

    @model_validator(mode="after")
    def _one_budget(self) -> Self:
        if self.seconds is not None and "fights" in self.model_fields_set:
            raise InputError("give a budget in fights or in seconds, not both")
        return self

    def fights_in_time(self, lab: Lab) -> int:
        """The budget that takes about `seconds`, from ever larger trial runs. The search then repeats exactly."""
        assert self.seconds is not None
        fights, took = max(LEAST_FIGHTS, self.fights // 1_000), [0.0]
        store, lab.runner.store = lab.runner.store, None  # stored counts would flatter the speed
        try:
            # The first run also pays for compiling, so it is neither timed nor counted.
            for timed in False, *[True] * 20:
                began, trial = time.perf_counter(), Lab(lab.runner, lab.table, lab.terms)
                trial.learn(lab.found)
                self.model_copy(update={"fights": fights}).run(trial)
                if timed:
                    took.append(time.perf_counter() - began)
                if took[-1] > self.seconds * _PILOT_SHARE:
                    break
                fights *= 3 if timed else 1
        finally:
            lab.runner.store = store
        return max(LEAST_FIGHTS, int(round(fights * (self.seconds - sum(took)) / took[-1], -3)))
