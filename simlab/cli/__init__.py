"""The `simlab` command: parse, call the API, print. Commands import what they need only when they run."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Callable

from cyclopts import App

from simlab import __version__
from simlab.cli import rosters, scenarios, searches, studies, workbench
from simlab.errors import InputError

app = App(name="simlab", help="Monte Carlo balance analysis for tabletop RPG designers.", version=__version__)
_COMMANDS: tuple[Callable[..., None], ...] = (
    workbench.workbench,
    *(scenarios.new, scenarios.fight, scenarios.replay, scenarios.rules),
    *(studies.report, studies.compare, studies.power, rosters.tournament, rosters.builds),
    *(searches.tactics, searches.best, searches.even, searches.tune, searches.fit, studies.store),
)
for _order, _command in enumerate(_COMMANDS):
    app.command(_command, sort_key=_order)


def main(arguments: list[str] | None = None) -> None:
    atexit.register(gc.freeze)  # a last collection over Numba's objects would take a tenth of a second
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(arguments, result_action="return_value")
        sys.stdout.flush()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        print(InputError(f"{error.filename or 'simlab'}: {error.strerror}"), file=sys.stderr)
        sys.exit(1)
