"""Runs the real command line."""

import json
import subprocess
import sys


def cabtime(*arguments, status=0):
    done = subprocess.run([sys.executable, "-m", "cabtime", *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def as_json(*arguments):
    return json.loads(cabtime(*arguments, "--json").stdout)


def refusal(*arguments):
    """The message with which bad input is refused."""
    return cabtime(*arguments, status=2).stderr
