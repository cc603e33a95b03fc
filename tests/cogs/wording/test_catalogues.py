import ast
import re
import subprocess
import sys
from datetime import date

import pytest

from cogs.wording import ENGLISH, LANGUAGES, Words, language_of, words
from tests.support import catalogues, keys


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_language_has_the_keys_placeholders_and_plural_forms_of_the_english(code):
    assert sorted(catalogues.faults(catalogues.FOLDER / f"{code}.toml")) == []


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('hint = "Hint"\n', "", "button.hint: missing"),
        ('"{name} passed"', '"{nom} passed"', "turn.passed: has placeholders"),
        ('{ one = "{count} win", other = "{count} wins" }', '"{count} wins"', "count.wins: needs the forms"),
        ('"The leaderboard"', f'"{"x" * 101}"', "command.stats: has 101 characters"),
        ("`/fantan hand` opens it", "`/fantan main` opens it", "daily.unfinished: must keep"),
    ],
)
def test_a_fault_in_a_translation_is_named(tmp_path, old, new, fault):
    (tmp_path / "en.toml").write_text((catalogues.FOLDER / "en.toml").read_text("utf-8").replace(old, new), "utf-8")
    assert [found[: len(fault)] for found in catalogues.faults(tmp_path / "en.toml")] == [fault]


def test_no_function_has_a_default_language():
    """With no default, mypy rejects any call that leaves the reader's language out."""
    signatures = [
        ast.unparse(node)
        for path in (keys.ROOT / "cogs").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if type(node) is ast.arguments
    ]
    with_language = [signature for signature in signatures if "say: Words" in signature]
    assert len(with_language) > 100
    assert [signature for signature in with_language if re.search(r"say: Words[^,]*=", signature)] == []


def test_every_key_that_the_source_can_ask_for_is_worded_and_no_other():
    assert keys.shapes_in_source() == keys.SHAPES.keys()
    asked, worded = keys.all_keys(), catalogues.entries(catalogues.FOLDER / "en.toml").keys()
    assert not asked - worded, f"missing from en.toml: {sorted(asked - worded)}"
    assert not worded - asked, f"in en.toml, but never used: {sorted(worded - asked)}"


@pytest.mark.parametrize(
    ("locale", "language"),
    [("es-419", "es-ES"), ("en-GB", "en"), ("pt-BR", "pt-BR"), ("zh-CN", "en"), ("ko", "en"), (None, "en")],
)
def test_a_locale_gets_the_nearest_language(locale, language):
    assert language_of(locale) == language


def test_numbers_lists_and_dates_follow_the_language():
    assert [ENGLISH.place(number) for number in (1, 2, 3, 11, 22)] == ["1st", "2nd", "3rd", "11th", "22nd"]
    assert ENGLISH.listed("abc") == "a, b and c"
    assert words("de").listed("abc", "or") == "a, b oder c"
    assert ENGLISH.listed(["{0}", "{x}", "{"]) == "{0}, {x} and {"
    assert [words(code).number(1234.5) for code in ("en", "de")] == ["1,234.5", "1.234,5"]
    assert [words(code).percent(0.5) for code in ("en", "de")] == ["50%", "50\u00a0%"]
    assert words("ja").month(date(2026, 3, 1)) == "2026年3月"
    french = Words("fr", {"cards": {"one": "{count} carte", "other": "{count} cartes"}}, ENGLISH)
    assert [french("cards", count=count) for count in (0, 2)] == ["0 carte", "2 cartes"]


def test_what_a_language_lacks_is_said_in_english():
    assert Words("ja", {}, ENGLISH)("count.cards", count=1) == "1 card"


@pytest.mark.slow
def test_translating_the_command_keeps_no_language_and_no_locale_data_in_memory():
    script = """
import gc, babel, cogs.slash
from cogs import translator, wording
assert all(translator._in_language(code) for code in wording.LANGUAGES[1:])
print([sum(type(one) is kind for one in gc.get_objects()) for kind in (wording.Words, babel.Locale)])
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=keys.ROOT, text=True) == "[1, 0]\n"
