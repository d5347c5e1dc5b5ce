"""Runs the real command line. That is in this process, which saves seconds of imports, unless it is asked `apart`."""

import io
import json
import logging
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout

import pytest

from cabtime.cli import main


def status_of(*arguments):
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ended:
        patch.setattr(sys, "argv", ["cabtime", *map(str, arguments)])
        patch.setattr(logging.getLogger("cabtime"), "handlers", [])
        main()
    return ended.value.code or 0


def command(*arguments):
    """Its status, output and errors."""
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as errors:
        return status_of(*arguments), output.getvalue(), errors.getvalue()


def cabtime(*arguments, status=0, apart=False, typed=""):
    if apart:
        line = [sys.executable, "-m", "cabtime", *map(str, arguments)]
        done = subprocess.run(line, input=typed, capture_output=True, text=True)
    else:
        done = subprocess.CompletedProcess(arguments, *command(*arguments))
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def as_json(*arguments, apart=False):
    return json.loads(cabtime(*arguments, "--json", apart=apart).stdout)


def refusal(*arguments, apart=False):
    """The message with which bad input is refused."""
    return cabtime(*arguments, status=2, apart=apart).stderr
