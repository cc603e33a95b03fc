"""What speakers of each language expect to read."""

from types import SimpleNamespace

import pytest

from bot.game.cards import DECK
from bot.game.turns import Act, Turn
from cogs.screens.common.cards import Suits
from cogs.screens.tables.recent_moves import moves_between
from cogs.wording import words
from tests.support import catalogues
from tests.support.games import face_of, symbol_of


def all_text(code):
    return " ".join(
        " ".join(forms.values()) for forms in catalogues.entries(catalogues.FOLDER / f"{code}.toml").values()
    )


@pytest.mark.parametrize(
    ("code", "key", "counted"),
    [
        ("pt-BR", "count.points", ["0 pontos", "1 ponto", "2 pontos"]),
        ("pt-BR", "count.wins", ["0 vitórias", "1 vitória", "2 vitórias"]),
        ("hi", "count.cards", ["0 पत्ते", "1 पत्ता", "2 पत्ते"]),
        ("fr", "count.points", ["0 point", "1 point", "2 points"]),
        ("en", "count.points", ["0 points", "1 point", "2 points"]),
    ],
)
def test_zero_takes_the_form_that_speakers_use(code, key, counted):
    assert [words(code)(key, count=count) for count in range(3)] == counted


@pytest.mark.parametrize(("code", "word"), [("ja", "助言"), ("ja", "譲"), ("sv-SE", "givare")])
def test_a_stiff_or_misleading_word_is_used_nowhere(code, word):
    assert word not in all_text(code).lower()


def told(code, *turns, tapped=None):
    """The reader's own moves as a hand lists them, without the marks that only affect how suits are drawn."""
    view = SimpleNamespace(seat=0, history=turns)
    moves = moves_between(view, 0, len(turns), ["Ann", "Bob"], Suits(), words(code), tapped=tapped)
    return moves[0].replace("\\", "").replace("\ufe0e", "").replace("\u00a0", "")


ACE, FOUR = (next(card for card in DECK if face_of(card) + symbol_of(card) == name) for name in ("A♣", "4♥"))


@pytest.mark.parametrize(
    ("code", "line"), [("ja", "♣A  ♥4を出した、パス"), ("zh-TW", "出 ♣A  ♥4、過牌"), ("hi", "♣A  ♥4 की चाल, पास")]
)
def test_cards_laid_one_after_another_share_a_verb(code, line):
    assert told(code, Turn(0, (ACE,)), Turn(0, (FOUR,)), Turn(0, ())) == line


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("ja", "♣Aを出した、自動でBobに♥4を渡した"),
        ("zh-TW", "出 ♣A、自動把 ♥4 給 Bob"),
        ("hi", "♣A की चाल, Bob को ♥4 दिया (ऑटो)"),
    ],
)
def test_an_automatic_gift_marks_the_move_and_not_the_receiver(code, line):
    assert told(code, Turn(0, (ACE,)), Turn(0, (), act=Act.GIVE, to=1, secret=FOUR), tapped=0) == line
