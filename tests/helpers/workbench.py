"""`simlab workbench`, run as its users run it."""

import os
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager


@contextmanager
def serving(drafts, *options, browser=None):
    """Gives the address that it prints. Anything that it complains of fails the test."""
    command = [sys.executable, "-m", "simlab", "workbench", *options, *([] if browser else ["--no-browser"])]
    environment = os.environ | {"SIMLAB_WORKBENCH": str(drafts), "BROWSER": browser or ""}
    environment.pop("PYTEST_CURRENT_TEST", None)  # NiceGUI behaves differently under pytest
    with (
        tempfile.TemporaryFile("w+") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True, env=environment) as server,
    ):
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.send_signal(signal.SIGINT)
            try:
                server.wait(60)
            finally:
                server.kill()
                errors.seek(0)
                print(complaints := errors.read())
    assert "Traceback" not in complaints
