"""The command that starts the workbench."""

from typing import Annotated

from cyclopts import Parameter

from simlab.cli.options import Modules, register
lazy from simlab.workbench.server import serve


def workbench(
    *,
    port: int | None = None,
    browser: Annotated[bool, Parameter(show_default=False)] = True,
    module: Modules = (),
) -> None:
    """Set up fights, ask questions and try house rules in your browser.

    Args:
        port: The port to listen on, for this computer only. Without this, a free one.
        browser: Open the page. With --no-browser, its address is only printed.
    """
    register(module)
    serve(port, browser)
