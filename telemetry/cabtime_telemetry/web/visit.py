"""One request from a browser: who makes it, and the ways to answer."""

import shutil
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Depends, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from cabtime_core.text import MEGABYTE
from cabtime_telemetry.conditions import CAVEATS
from cabtime_telemetry.debrief.findings import GROUPS, VERDICTS, decided, score, why_a_mock
from cabtime_telemetry.records import Records
from cabtime_telemetry.school.accounts import Account, logged_in
from cabtime_telemetry.school.tokens import hashed, new_token
from cabtime_telemetry.web.wording import FILTERS, MACHINES

COOKIE = "cabtime"

# Notices that wait for their browser's next page. Beyond so many, the oldest is dropped.
MOST_NOTICES = 200

# With less room than this [MB] on the data folder's disk, every page says so.
LITTLE_ROOM_MB = 200

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(FILTERS, scored=score, decided=decided, why_a_mock=why_a_mock)
TEMPLATES.globals.update(
    VERDICTS=VERDICTS, GROUPS=GROUPS, CAVEATS=CAVEATS, MACHINES=MACHINES, LITTLE_ROOM_MB=LITTLE_ROOM_MB
)


class Missing(HTTPException):
    def __init__(self, what: str) -> None:
        super().__init__(404, f"There is no such {what}. It may have been removed.")


class Visit:
    """Every browser has a random token in a cookie. A login gives it a new one, which the database knows."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.records: Records = request.app.state.records
        self.token = request.cookies.get(COOKIE, "")
        self.account: Account | None = None
        if self.token:
            with self.records.session() as session:
                self.account = logged_in(session, self.token)
        self.token = self.token or new_token()
        self._notices: dict[str, tuple[str, bool]] = request.app.state.notices

    @property
    def csrf(self) -> str:
        """What a form must carry. Another site can neither read the cookie nor work this out."""
        return hashed(f"csrf {self.token}")

    @property
    def author(self) -> str:
        assert self.account
        return self.account.name

    @property
    def room_mb(self) -> int:
        return shutil.disk_usage(self.records.folder).free // MEGABYTE

    def page(self, template: str, status: int = 200, /, **context: Any) -> Response:
        field = Markup('<input type="hidden" name="csrf" value="{}">').format(self.csrf)
        notice = self._notices.pop(self.token, None)
        html = TEMPLATES.get_template(template).render(visit=self, csrf=lambda: field, notice=notice, **context)
        return self._with_cookie(HTMLResponse(html, status))

    def redirect(self, url: str, notice: str = "", problem: bool = False) -> Response:
        if notice:
            self._notices[self.token] = notice, problem
            for stale in list(self._notices)[:-MOST_NOTICES]:
                self._notices.pop(stale, None)
        return self._with_cookie(RedirectResponse(url, 303))

    def download(self, name: str, content: bytes | str, media_type: str) -> Response:
        return Response(content, media_type=media_type, headers=attachment(name))

    def _with_cookie(self, response: Response) -> Response:
        if self.token != self.request.cookies.get(COOKIE):
            secure = self.request.url.scheme == "https"
            response.set_cookie(COOKIE, self.token, httponly=True, samesite="lax", secure=secure)
        return response


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}


Visiting = Annotated[Visit, Depends(Visit)]
