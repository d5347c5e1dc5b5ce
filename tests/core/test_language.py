import pytest

from cabtime_core import measures
from cabtime_core.errors import InputError
from cabtime_core.language import _, ngettext, retold, speak

GERMAN = r"""msgid ""
msgstr ""
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

msgid "Back"
msgstr "Zurück"

msgid "wall"
msgstr "Wand"

msgid "Hit the {thing}"
msgstr "{thing} berührt"

msgid "Hit the {thing} at {speed:.0f} km/h"
msgstr "Mit {speed:.0f} km/h gegen die {thing}"

msgid "{count} fault"
msgid_plural "{count} faults"
msgstr[0] "{count} Fehler"
msgstr[1] "{count} Fehlern"

#, fuzzy
msgid "Start"
msgstr "Vielleicht"
"""


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n")]
)
def test_text_is_translated_however_the_file_was_saved(tmp_path, encoding, newline):
    (path := tmp_path / "de.po").write_text(GERMAN, encoding, newline=newline)
    speak(path)
    assert (_("Back"), _("Start"), _("Unknown"), _("")) == ("Zurück", "Start", "Unknown", "")
    assert ngettext("{count} fault", "{count} faults", 2) == "{count} Fehlern"
    speak(None)
    assert _("Back") == "Back"


def test_stored_english_is_retold_by_its_template_in_the_players_units(tmp_path):
    (path := tmp_path / "de.po").write_text(GERMAN, "utf-8")
    speak(path)
    assert retold("Hit the wall") == "Wand berührt"
    assert retold("Hit the wall at 16 km/h") == "Mit 16 km/h gegen die Wand"
    measures.use("imperial")
    assert retold("Hit the {x} at 16 km/h") == "Mit 10 mph gegen die {x}"


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('"{thing} ber', '"{ding} ber', "line 12: the English has no {ding}"),
        ('"{thing} ber', '"{thing.__class__} ber', "the English has no"),
        ('"Zurück"', '"Zurück {"', "line 6: the English has no {"),
        ('msgstr "Wand"', 'mgstr "Wand"', "line 10: not as gettext writes it"),
    ],
)
def test_a_translation_that_would_break_the_game_is_refused(tmp_path, old, new, told):
    (path := tmp_path / "de.po").write_text(GERMAN.replace(old, new), "utf-8")
    with pytest.raises(InputError) as error:
        speak(path)
    assert told in str(error.value)


@pytest.mark.parametrize(
    ("metric", "imperial"),
    [
        ("Keep to 80 km/h", "Keep to 50 mph"),
        ("2,000 kg at 500 mm", "4409 lb at 19.7 in"),
        ("3.3 m high, 12 m long", "11 ft high, 39 ft long"),
        ("0.15 m", "0.5 ft"),
        ("5.0 bar", "73 psi"),
        ("3 minutes, 2 m/s², 4 trucks, bay A1 m", "3 minutes, 2 m/s², 4 trucks, bay A1 m"),
    ],
)
def test_quantities_in_text_become_imperial(metric, imperial):
    assert measures.converted(metric) == metric
    measures.use("imperial")
    assert measures.converted(metric) == imperial
