"""A real server on a loopback port, and its visitors."""

import re
import threading
from contextlib import ExitStack, contextmanager

import httpx

from cabtime_telemetry.records import Records
from cabtime_telemetry.school import accounts, stations
from cabtime_telemetry.school.address import JOINED, Address
from cabtime_telemetry.web.server import Listening, serving

PASSWORD = "mind the tail swing"


class Visitor(httpx.Client):
    """A browser without scripts."""

    def __init__(self, url):
        super().__init__(base_url=url, follow_redirects=True, verify=False, trust_env=False, timeout=60)

    def csrf(self, page="/login"):
        return re.search(r'name="csrf" value="(\w+)"', self.get(page).text)[1]

    def submit(self, url, files=None, page="/login", **fields):
        """Posts a form, with the CSRF token of a page."""
        return self.post(url, data={"csrf": self.csrf(page), **fields}, files=files)


class Site:
    def __init__(self, server, records, stack):
        self.server, self.app, self.url, self.records, self._stack = server, server.app, server.url, records, stack

    def account(self, role):
        """The name of an account with that role."""
        name = role.title()
        with self.records.session() as session:
            if not accounts.account_called(session, name):
                accounts.add_account(session, name, role, PASSWORD)
        return name

    def visitor(self, role=None):
        """Logged in as an "instructor" or a "designer", or not at all."""
        name = self.account(role or "instructor")
        visitor = self._stack.enter_context(Visitor(self.url))
        if role:
            assert visitor.submit("/login", name=name, password=PASSWORD, then="/account").status_code == 200
        return visitor

    def address(self, name="Bay 1"):
        """A new station's. Its `client()` carries the token."""
        with self.records.session() as session:
            return Address(url=self.url, public_url=self.url, token=stations.admit(session, name))

    def station(self, folder, name="Bay 1"):
        """The records of another computer, which has joined."""
        records = Records(folder)
        self.address(name).save(folder / JOINED)
        return records

    def log_in(self, page, role="instructor"):
        """Takes a real browser's page through the login."""
        name = self.account(role)
        page.goto(f"{self.url}/login")
        page.fill("[name=name]", name)
        page.fill("[name=password]", PASSWORD)
        page.click("button.primary")
        page.wait_for_selector("nav")


@contextmanager
def running_site(records, port=0):
    with serving(records, Listening(port=port)) as server, ExitStack() as stack:
        (thread := threading.Thread(target=server.run, daemon=True)).start()
        try:
            yield Site(server, records, stack)
        finally:
            stack.close()
            server.stop()
            thread.join()
