import pytest
from babel.messages.pofile import read_po, write_po

from cabtime.translating import write_translation
from cabtime_levels.catalogue import load_level
from tests.support.command import refusal


@pytest.mark.slow
def test_a_translation_holds_the_games_text_and_keeps_the_work_done_when_it_is_updated(tmp_path):
    path, untranslated = write_translation("fi")
    with path.open("rb") as file:
        catalogue = read_po(file)
    yard = load_level("yard")
    advice = yard.rubric.rules["collision"].advice
    for text in ("Show me", "Time ran out", "What happened, and advice", yard.briefing, yard.goals[0].text, advice):
        assert text in catalogue
    catalogue["Show me"].string = "Näytä"
    with path.open("wb") as file:
        write_po(file, catalogue)

    (own := tmp_path / "own.toml").write_text('title = "Our own shed"\nmachine = "not-text"')
    assert write_translation("fi", [own]) == (path, untranslated - 1 + 1)
    assert all(text in path.read_text("utf-8") for text in ("Näytä", "Our own shed"))


def test_a_language_is_named_by_its_code():
    assert "is not a language's code" in refusal("translate", "../German")
