"""Everything that the bot says: a file for each language, named by its Discord locale and read when first needed."""

from functools import cache
from typing import Any, Final

from cogs.wording.words import FOLDER, Words, read

__all__ = ["CATALOGUE", "ENGLISH", "LANGUAGES", "Words", "language_names", "language_of", "uncached", "words"]

CATALOGUE: Final[dict[str, Any]] = read("en")
ENGLISH: Final = Words("en", CATALOGUE)

#: English first.
LANGUAGES: Final = (
    "en",
    *sorted({file.name.removesuffix(".toml") for file in FOLDER.iterdir() if file.name.endswith(".toml")} - {"en"}),
)


@cache
def language_of(locale: str | None) -> str:
    """The language code for a Discord locale: an exact match, or else the same language elsewhere, or else English."""
    if locale in LANGUAGES:
        return locale
    # Simplified and Traditional Chinese must not stand in for each other.
    language = (locale or "").partition("-")[0]
    return next((code for code in LANGUAGES if code.partition("-")[0] == language != "zh"), "en")


def words(locale: str | None) -> Words:
    return _words(language_of(locale))


@cache
def _words(code: str) -> Words:
    return ENGLISH if code == "en" else uncached(code)


def uncached(code: str) -> Words:
    """Load a language without caching it, so that it takes no memory after use."""
    return Words(code, read(code), ENGLISH)


@cache
def language_names() -> dict[str, str]:
    """Each language's name for itself, by its Discord locale."""
    return {"en-US" if code == "en" else code: uncached(code)("language.name") for code in LANGUAGES}
