"""`arise` with no command: serve the dashboard."""

import errno
import gc
import os
import socket
import threading
import time
import webbrowser

import click

from arise_core.dashboard.limits import SHARED_VARIABLE, is_shared
from arise_core.errors import InputError

LOOPBACK = ("127.0.0.1", "localhost", "::1")
_USUAL_PORTS = range(8501, 8551)


def serve(*, host: str, port: int | None, browser: bool, shared: bool) -> None:
    if shared:
        os.environ[SHARED_VARIABLE] = "1"
    if host not in LOOPBACK and not is_shared():
        raise click.UsageError(
            "--host would let other computers see your saved runs. Add --shared, which keeps visitors apart."
        )
    port = _free_port(host, port)

    # Imports make much to walk and nothing to collect.
    gc.disable()
    from arise_core.dashboard import server

    gc.freeze()
    gc.enable()

    threading.Thread(target=_announce, args=(host, port, browser), daemon=True).start()
    server.run(host, port)


def _free_port(host: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in [wanted] if wanted else _USUAL_PORTS:
        try:
            socket.create_server((host, port), family=family).close()
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise InputError(
                    f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port."
                ) from None
        else:
            return port
    raise InputError(
        f"Port {port} is in use, perhaps by another ARISE. Stop that program, or choose a port with --port."
    )


def _announce(host: str, port: int, browser: bool) -> None:
    """Print the address, and open it, once the server answers."""
    local = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    while True:
        try:
            socket.create_connection((local, port), timeout=1).close()
            break
        except OSError:
            time.sleep(0.05)
    url = f"http://{f'[{local}]' if ':' in local else local}:{port}"
    click.echo(f"ARISE is at {url}{' in shared mode' if is_shared() else ''}. Press Ctrl+C to stop.")
    if local != host:
        click.echo(f"Other computers reach it at http://{socket.gethostname()}:{port}.")
    if browser:
        webbrowser.open(url)
