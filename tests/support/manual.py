"""The manual's pages, and the code and commands in them."""

import re
import shlex
from pathlib import Path

from typer.main import get_command

from cabtime.cli import app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
CABTIME = get_command(app)

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PROGRAM = re.compile(
    r"(?:^|^\$ |^time |[|&;] )(?:\w+=\S+ )*(?:(?:\S*/)?cabtime|scripts/play|\S*Cabtime\.(?:bat|command))(?: (.*)|$)"
)


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def code(page):
    """Each piece, in order, and whether it is a line for a shell."""
    text, *rest = BLOCK.split(page.read_text("utf-8"))
    yield from _inline(text)
    for language, block, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        yield from ((line, language == "sh") for line in block.replace("\\\n", " ").splitlines())
        yield from _inline(text)


def commands(page):
    """What follows `cabtime` in each command, and whether it is a line for a shell."""
    for piece, whole in code(page):
        # Tables leave out `cabtime`, or `cabtime lab`.
        for program, group in (("cabtime", CABTIME), ("cabtime lab", CABTIME.commands["lab"])):
            if " " in piece and " = " not in piece and piece.split()[0] in group.commands and not whole:
                piece = f"{program} {piece}"
        if found := PROGRAM.search(piece):
            yield found[1] or "", whole


def words_of(line):
    """Without what a shell would take, and with the first of each choice."""
    return shlex.split(re.split(r" [|&>]|;", re.sub(r"(?<!\S)\[|](?!\S)|\\\|\S+", "", line))[0], comments=True)


def _inline(text):
    yield from ((line, True) for line in re.findall(r"^ {4}(cabtime .*)", text, re.MULTILINE))
    yield from ((" ".join(span.split()), False) for span in re.findall(r"`([^`]+)`", text))
