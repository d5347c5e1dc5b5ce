import signal
from pathlib import Path

import pytest

from cabtime_core import language, measures

REFERENCE = Path(__file__).parents[2] / "shared" / "reference"

# A shell starts its background jobs deaf to Ctrl-C, and the programs that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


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
