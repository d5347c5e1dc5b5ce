"""The player's language. Text is English until `speak` chooses a translation.

`_` translates what is shown at once. Text that is stored, or read from a file, stays English, and `retold` translates
it when it is shown: it finds the template that `N_` marked, even after that was filled in.
"""

import gettext
import re
from functools import lru_cache
from pathlib import Path

from cabtime_core import measures

_PLACEHOLDER = re.compile(r"\{(\w+)[^{}]*\}")

_catalogue = gettext.NullTranslations()
_templates: list[tuple[re.Pattern[str], str]] = []


def speak(catalogue: Path | None) -> None:
    """Chooses a translation, a gettext .po file; or, with None, English."""
    global _catalogue
    _catalogue = gettext.NullTranslations()
    _templates.clear()
    _translated.cache_clear()
    if catalogue:
        from cabtime_core.translations import read_translation

        _catalogue, originals = read_translation(catalogue)
        # The template with the most words of its own is the likeliest.
        for text in sorted(originals, key=lambda text: -len(_PLACEHOLDER.sub("", text))):
            if _PLACEHOLDER.search(text):
                _templates.append((_pattern(text), text))


def _(text: str) -> str:
    return _catalogue.gettext(text) if text else text


def ngettext(one: str, many: str, count: int) -> str:
    return _catalogue.ngettext(one, many, count)


def N_(text: str) -> str:
    """Marks text for translators, and leaves it English."""
    return text


def retold(text: str) -> str:
    """English text in the player's language and units."""
    return measures.converted(_translated(text))


@lru_cache(maxsize=1024)
def _translated(text: str) -> str:
    if (known := _(text)) != text:
        return known
    for pattern, template in _templates:
        if filled := pattern.fullmatch(text):
            values = {name: _(value) for name, value in filled.groupdict().items()}
            return _fill(_(template), values)
    return text


def _fill(template: str, values: dict[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda placeholder: values[placeholder[1]], template)


def _pattern(template: str) -> re.Pattern[str]:
    """Matches the template however it was filled in."""
    pieces, pattern = _PLACEHOLDER.split(template), ""
    for words, name in zip(pieces[::2], pieces[1::2], strict=False):
        pattern += re.escape(words) + (f"(?P={name})" if f"(?P<{name}>" in pattern else f"(?P<{name}>.+?)")
    return re.compile(pattern + re.escape(pieces[-1]))
