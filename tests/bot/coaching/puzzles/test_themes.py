"""Each theme's claim, restated from the cards alone."""

import pytest

from bot.coaching.puzzles import bank
from bot.coaching.puzzles.themes import THEMES
from tests.support.puzzles import CLAIMS

IN_BANK = sorted({listing.theme for listing in bank.listings().values()} - {None})


def test_the_bank_has_every_common_theme_and_no_unknown_one():
    assert {"own_chain", "gate", "far_card", "stuck_rival"} <= set(IN_BANK) <= THEMES.keys() == CLAIMS.keys()


@pytest.mark.parametrize("most", [25, pytest.param(None, marks=pytest.mark.slow)])
@pytest.mark.parametrize("theme", IN_BANK)
def test_a_theme_is_true_of_the_solution_and_of_no_other_card(theme, most):
    for number in [number for number, listing in bank.listings().items() if listing.theme == theme][:most]:
        puzzle = bank.by_id(number)
        picked = [card for card in puzzle.position.legal_moves() if CLAIMS[theme](puzzle.position, card)]
        assert picked == [puzzle.solution], number
