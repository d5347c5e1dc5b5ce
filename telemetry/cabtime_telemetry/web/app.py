"""The web application over one set of records."""

import asyncio
import mimetypes
import shutil
from importlib.resources import files
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from cabtime_telemetry.records import Records
from cabtime_telemetry.school.accounts import Attempts
from cabtime_telemetry.school.board import Board
from cabtime_telemetry.school.marker import Marker
from cabtime_telemetry.school.tokens import new_token
from cabtime_telemetry.web.api import INCOMING
from cabtime_telemetry.web.guard import Guard
from cabtime_telemetry.web.problems import explain_problems
from cabtime_telemetry.web.sections import MENU, ROUTERS

# Windows takes these from its registry, where a script is often plain text, which a browser then will not run.
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(records: Records, public_url: str) -> FastAPI:
    """`public_url` is its address as stations and phones know it."""
    app = FastAPI(openapi_url=None)
    app.state.records, app.state.public_url, app.state.menu = records, public_url, MENU
    app.state.attempts, app.state.setup_code = Attempts(), new_token()
    app.state.board, app.state.marker, app.state.marking = Board(), Marker(), asyncio.Lock()
    shutil.rmtree(records.folder / INCOMING, ignore_errors=True)  # What a killed server left there is sent again.
    (records.folder / INCOMING).mkdir(exist_ok=True)
    app.state.notices, app.state.stations = {}, {}
    app.add_middleware(Guard)
    explain_problems(app)
    for router in ROUTERS:
        app.include_router(router)
    for suffix, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/static/fonts", StaticFiles(directory=str(files("font_source_sans_pro") / "files")))
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    return app
