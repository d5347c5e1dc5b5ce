"""Runs the web application on a port, and tells the games on this computer where it is."""

import ipaddress
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from filelock import FileLock, Timeout

from cabtime_core.errors import CabtimeError, InputError
from cabtime_telemetry.records import Records
from cabtime_telemetry.school.address import JOINED, SERVING, Address, refuse_newer
from cabtime_telemetry.school.stations import admit_this_computer
from cabtime_telemetry.web.app import create_app
from cabtime_telemetry.web.login import is_new

LOOPBACK = "127.0.0.1"

# How long [s] requests have to finish once the server is told to stop.
CLOSING_S = 3


@dataclass(frozen=True)
class Listening:
    """Port 0 takes any free one. `public_url` is for a server that others know by another address."""

    host: str = LOOPBACK
    port: int = 0
    public_url: str | None = None
    certificate: Path | None = None
    key: Path | None = None


@dataclass(frozen=True)
class Server:
    """It is listening already, and answers once `run` is called."""

    app: FastAPI
    url: str
    engine: uvicorn.Server
    listener: socket.socket

    @property
    def first_page(self) -> str:
        new = is_new(self.app.state.records)
        return f"{self.url}/setup?code={self.app.state.setup_code}" if new else f"{self.url}/"

    def run(self) -> None:
        # Uvicorn closes in order and then raises the signal again, which would otherwise end the process on the spot.
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            self.engine.run([self.listener])

    def stop(self) -> None:
        self.engine.should_exit = True


@contextmanager
def serving(records: Records, options: Listening) -> Iterator[Server]:
    if (records.folder / JOINED).exists():
        remedy = "Serve from another data folder (CABTIME_HOME), or run `cabtime station leave` first."
        raise InputError(records.folder, "", "this computer has joined another server as a station", remedy)
    refuse_newer(records.folder / SERVING)
    with _alone(records), _listen(options) as listener:
        url, public_url = _addresses(listener, options)
        with records.explained():
            app = create_app(records, public_url)
        engine = uvicorn.Server(_configured(app, options))
        with records.session() as session:
            Address(url=url, public_url=public_url, token=admit_this_computer(session)).save(records.folder / SERVING)
        try:
            yield Server(app, url, engine, listener)
        finally:
            app.state.marker.close()
            (records.folder / SERVING).unlink(missing_ok=True)


@contextmanager
def _alone(records: Records) -> Iterator[None]:
    try:
        with records.explained():
            lock = FileLock(records.folder / "serving.lock").acquire(timeout=0)
    except Timeout:
        raise CabtimeError(f"{records.folder}: a server is running on it already. Use that one, or stop it.") from None
    with lock:
        yield


def _listen(options: Listening) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
        listener = socket.create_server((options.host, options.port), family=family)
    except OSError as error:
        cause = f"cannot listen there ({str(error.strerror).partition(' (while')[0]})"
        raise InputError(f"{options.host}:{options.port}", "", cause, "Choose another --port or --host.") from None
    # Otherwise each answer's body waits some 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _addresses(listener: socket.socket, options: Listening) -> tuple[str, str]:
    """As this computer knows the server, and as others do."""
    host, port = listener.getsockname()[:2]
    everywhere, scheme = ipaddress.ip_address(host).is_unspecified, "https" if options.certificate else "http"
    own = f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}"
    public = (options.public_url or (f"{scheme}://{socket.gethostname()}:{port}" if everywhere else own)).rstrip("/")
    if options.certificate:  # It is made out to the public name.
        return public, public
    return (f"http://{'[::1]' if ':' in host else LOOPBACK}:{port}" if everywhere else own), public


def _configured(app: FastAPI, options: Listening) -> uvicorn.Config:
    config = uvicorn.Config(
        app,
        log_level="warning",
        ws="none",
        proxy_headers=bool(options.public_url),  # Otherwise a guesser could pass for many computers.
        server_header=False,
        timeout_graceful_shutdown=CLOSING_S,
        ssl_certfile=options.certificate,
        ssl_keyfile=options.key,
    )
    try:
        config.load()
    except OSError as error:
        remedy = "Give a certificate and its key, as PEM files."
        raise InputError(options.certificate, "", f"cannot be used ({error.strerror})", remedy) from None
    return config
