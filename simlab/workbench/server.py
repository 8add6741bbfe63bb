"""Serve the page on loopback, until Ctrl-C."""

import logging
import os
import secrets
import socket
import tempfile
import threading
import webbrowser
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from nicegui import ui

from simlab.errors import InputError, whole
from simlab.workbench import page, runs
from simlab.workbench.guard import Guard

_LOOPBACK = "127.0.0.1"


def _open_browser(address: str, folder: Path) -> None:
    """By way of a private file, since other users can read a browser's command line."""
    file = folder / "workbench.html"
    file.write_text(f'<meta http-equiv="refresh" content="0;url={address}">', "utf-8")
    threading.Thread(target=webbrowser.open, args=[file.as_uri()], daemon=True).start()


def serve(port: int | None = None, browser: bool = True) -> None:
    """Without a port, a free one is taken."""
    try:
        listener = socket.create_server((_LOOPBACK, whole("--port", port or 0, 0, 65_535)))
    except OSError as error:
        cause = f"can't listen on port {port} ({os.strerror(error.errno or 0)})"
        raise InputError(cause, fix="give another --port, or none") from None
    port, token, app = listener.getsockname()[1], secrets.token_hex(16), FastAPI(openapi_url=None)
    ui.page("/", response_timeout=30)(page.show)
    ui.run_with(
        app, mount_path=f"/{token}", title="simlab workbench", favicon="🎲", language="en-US", dark=None,
        tailwind=False, reconnect_timeout=15, show_welcome_message=False, gzip_middleware_factory=None,
    )  # fmt: skip
    logging.getLogger("simlab").addHandler(runs.Notices())
    address = f"http://{_LOOPBACK}:{port}/{token}/"
    print(f"The workbench is at {address}\nStop it with Ctrl-C. Your work is kept.", flush=True)
    config = uvicorn.Config(
        Guard(app, port, token), log_level="error", proxy_headers=False, timeout_graceful_shutdown=1
    )
    with tempfile.TemporaryDirectory(prefix="simlab-") as folder:
        if browser:
            _open_browser(address, Path(folder))
        try:
            uvicorn.Server(config).run([listener])
        finally:
            runs.stop_all()
