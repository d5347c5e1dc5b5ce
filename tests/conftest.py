import os
import signal
from pathlib import Path

import pytest

from cabtime_core import language, measures
from tests.support.watched_game import SPARING
from tests.support.whole import WHOLE

REFERENCE = Path(__file__).parents[2] / "shared" / "reference"

# A shell starts its background jobs deaf to Ctrl-C, and the programs that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

os.environ.setdefault(SPARING, "" if WHOLE else "1")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """For several workers. The slow tests go first, so that all workers end together. Tests that share a module's or
    a folder's fixture go to one worker, so that it is set up once."""
    if not hasattr(config, "workerinput"):
        return
    items.sort(key=lambda item: item.get_closest_marker("slow") is None)
    for item in items:
        scopes = {fixtures[-1].scope for fixtures in item._fixtureinfo.name2fixturedefs.values()}
        if scopes & {"module", "package"}:
            sharing = item.path.parent if "package" in scopes else item.path
            item.add_marker(pytest.mark.xdist_group(sharing.stem))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps every test out of the user's own data folder."""
    monkeypatch.setenv("CABTIME_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def english_and_metric():
    yield
    language.speak(None)
    measures.use("metric")


@pytest.fixture(scope="session")
def reference():
    """Other people's results, which are not ours to distribute."""
    if not REFERENCE.is_dir():
        pytest.skip(f"the published reference data is not in {REFERENCE}")
    return REFERENCE
