"""What takes too long for every run, and is checked before a release."""

import os

import pytest

WHOLE = bool(os.environ.get("CABTIME_TEST_WHOLE"))

before_a_release = pytest.mark.skipif(not WHOLE, reason="it takes minutes; set CABTIME_TEST_WHOLE=1")
