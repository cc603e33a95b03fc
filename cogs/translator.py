"""The command's descriptions and choices in every language. The names of commands and options are not translated."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Final

import discord
from discord.app_commands import TranslationContextTypes, Translator, locale_str

from cogs.wording import ENGLISH, Words, language_of, uncached

log = logging.getLogger(__name__)

#: Discord's limit, in characters. A single longer description or choice would fail the whole command sync.
_LONGEST: Final = 100
_phrases: Final[list[Callable[[Words], str]]] = []


def translated(phrase: str | Callable[[Words], str]) -> locale_str:
    """A translatable description or choice, from a catalogue key or from a function that returns the text."""
    _phrases.append((lambda say: say(phrase)) if isinstance(phrase, str) else phrase)
    return locale_str(_phrases[-1](ENGLISH), phrase=len(_phrases) - 1)


@cache
def _in_language(code: str) -> tuple[str | None, ...]:
    """The command's texts in one language. Only these are cached, so an unused catalogue does not stay in memory."""
    say = uncached(code)
    texts = [phrase(say) for phrase in _phrases]
    if too_long := {text for text in texts if not 0 < len(text) <= _LONGEST}:
        log.warning("Discord would refuse these in %s.toml, so they are left in English: %s", code, sorted(too_long))
    return tuple(None if text in too_long else text for text in texts)


class Commands(Translator):
    async def translate(self, string: locale_str, locale: discord.Locale, _: TranslationContextTypes) -> str | None:
        if "phrase" not in string.extras or (code := language_of(locale.value)) == ENGLISH.code:
            return None
        text = _in_language(code)[int(string.extras["phrase"])]
        return None if text == string.message else text
