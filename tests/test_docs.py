"""The manual's links, paths and commands are real."""

import re

import pytest

from cabtime_game.keyboard.keys import KeyMap
from cabtime_levels.catalogue import LIBRARY
from tests.support.manual import CABTIME, PAGES, ROOT, code, commands, prose, words_of

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)

# A data folder has `levels` too, so the layers are known by their packages.
OUR_PATH = re.compile(
    r"(?<![\w/.~$-])((?:\w+/cabtime_|(?:assets/scripts|benchmarks|cabtime|docs|examples|requirements|scripts|tests)/)[\w./*-]*)"
)
PLACEHOLDER = re.compile(r"\b[A-Z]+\b|…|\.\.\.")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def mistake(line, whole):
    """What the real command line says against it, without running it. Prose may leave arguments out."""
    words = words_of(line)
    command = CABTIME
    while words and hasattr(command, "commands") and not words[0].startswith("-"):
        if PLACEHOLDER.fullmatch(name := words.pop(0)):
            return None
        if not (command := command.commands.get(name)):
            return f"there is no command '{name}'"
    if "--help" in words:
        return None
    try:
        context = command.context_class(command)
        given, extra, _ = command.make_parser(context).parse_args(words + ["VALUE"] * ends_open(command, words, whole))
        if whole and not PLACEHOLDER.search(line):
            command.make_context("cabtime", list(words))
    except Exception as error:
        return error.format_message()
    for shelf in ("level", "machine"):
        name = given.get(shelf)
        if isinstance(name, str) and re.fullmatch(r"[a-z\d-]+", name) and name not in LIBRARY.names(shelf):
            return f"there is no {shelf} '{name}'"
    return f"{extra} is too much" if extra else None


def ends_open(command, words, whole):
    """Whether prose names an option and leaves out its value."""
    valued = {name for option in command.params if not getattr(option, "is_flag", True) for name in option.opts}
    return not whole and bool(words) and words[-1] in valued


@every_page
def test_links_lead_somewhere(page):
    broken = []
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        path = page.parent / target if target else page
        if not path.exists() or (anchor and anchor not in anchors(path)):
            broken.append(f"{target}#{anchor}")
    assert broken == []


@every_page
def test_paths_exist(page):
    paths = {path.rstrip("./") for piece, _ in code(page) for path in OUR_PATH.findall(piece)}
    # A table may name its folder once, in its header.
    for folder, rows in re.findall(r"^\|.*`(\S+/)`.*\n\|-.*\n((?:\|.*\n)+)", prose(page), re.MULTILINE):
        paths |= {folder + name for name in re.findall(r"`([\w/]+\.py)`", rows)}
    assert [path for path in sorted(paths) if not any(ROOT.glob(path))] == []


@every_page
def test_commands_parse(page):
    assert {line: told for line, whole in commands(page) if (told := mistake(line, whole))} == {}


def test_every_page_is_reached_from_the_readme():
    linked = set(re.findall(r"\(docs/([\w-]+\.md)", prose(ROOT / "README.md")))
    assert {page.name for page in ROOT.glob("docs/*.md")} - linked == set()


def test_every_key_is_listed():
    assert set(KeyMap.model_fields) - {piece for piece, _ in code(ROOT / "docs" / "controls.md")} == set()


@pytest.mark.parametrize(
    "line", ["drive yard", "run yard --fast", "run yurd", "run yard --seed x", "run", "runs yard", "lab mast truck"]
)
def test_a_wrong_command_would_be_found(line):
    assert mistake(line, whole=True)
