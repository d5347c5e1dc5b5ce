"""Reports a run under way to the server, from a thread of its own, and collects the instructor's orders."""

import http.client
import ssl
import threading
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

from cabtime_core.errors import InputError
from cabtime_telemetry.school.address import PATIENCE_S, Address, server_address
from cabtime_telemetry.school.live import Frame, Introduction, Order, Orders

# The time [s] between frames: while the run's own page is open, and otherwise.
WATCHED_FRAME_S, FRAME_S = 0.25, 1.0

# The time [s] between looks for a server that is away, or not yet started.
RETRY_S = 2.0

# How long [s] the end of a run waits for its last word to go out.
FAREWELL_S = 0.3


class Reporter:
    """`look` is called in that thread, with the number of the last order. Nothing here makes the caller wait.

    It uses the standard library's client, which is light enough to share an interpreter with the dynamics.
    """

    def __init__(self, folder: Path, run_id: str, introduction: Introduction, look: Callable[[int], Frame]) -> None:
        self.orders: deque[Order] = deque()
        self.connected = False
        self._folder, self._path, self._look = folder, f"/api/live/{run_id}", look
        self._introduction, self._obeyed = introduction.model_dump_json(), 0
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._keep_reporting, name="cabtime-reporter", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._ended.set()
        self._thread.join(FAREWELL_S)

    def _keep_reporting(self) -> None:
        while not self._ended.is_set():
            with suppress(OSError, ValueError, http.client.HTTPException, InputError):
                if address := server_address(self._folder):
                    self._report(address)
            self.connected = False
            self._ended.wait(RETRY_S)

    def _report(self, address: Address) -> None:
        url = urlsplit(address.url)
        headers = {"Authorization": f"Bearer {address.token}", "Content-Type": "application/json"}
        if url.scheme == "https":
            trusted = ssl.create_default_context()
            line: http.client.HTTPConnection = http.client.HTTPSConnection(
                url.netloc, timeout=PATIENCE_S, context=trusted
            )
        else:
            line = http.client.HTTPConnection(url.netloc, timeout=PATIENCE_S)

        def say(method: str, body: str) -> bytes:
            line.request(method, self._path, body.encode(), headers)
            answer = line.getresponse()
            if answer.status != http.client.OK:
                raise http.client.HTTPException(answer.status)
            return answer.read()

        with closing(line):
            say("PUT", self._introduction)
            self.connected = True
            while not self._ended.is_set():
                answer = Orders.model_validate_json(say("POST", self._look(self._obeyed).model_dump_json()))
                self._take(answer)
                self._ended.wait(WATCHED_FRAME_S if answer.watched else FRAME_S)
            say("DELETE", "")

    def _take(self, answer: Orders) -> None:
        for order in answer.orders:
            if order.number > self._obeyed:
                self._obeyed = order.number
                self.orders.append(order)
