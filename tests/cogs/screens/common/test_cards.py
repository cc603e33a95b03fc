import pytest

from bot.game.cards import Suit, parse_card
from bot.game.rules import Rules
from cogs.screens.common.cards import row_ends
from tests.support.english import say


@pytest.mark.parametrize(
    ("tunnel", "laid", "said"),
    [
        (True, "6 5 4 3 2 A K Q", "A to 7 · Q K at the far end · next J"),
        (True, "8 9 10 J Q K A 4", "7 to K · 4 beyond a gap · A at the far end · next 2"),
        (True, "6 K", "6 to 7 · K beyond a gap · next 5 or 8"),
        (False, "6 5 4 3 2 A K Q", "A to 7 · Q K beyond a gap · next 8"),
    ],
)
def test_only_cards_that_a_row_has_yet_to_reach_are_beyond_a_gap(tunnel, laid, said):
    rules = Rules(game="shichi_narabe", tunnel=tunnel)
    layout = rules.rulebook.first_layout(rules).adding(parse_card(f"{face}S") for face in laid.split())
    assert row_ends(layout, Suit.SPADES, say) == said
