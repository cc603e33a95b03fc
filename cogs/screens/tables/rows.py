"""The four rows as one seat sees them, with its own cards marked in their places."""

from functools import cache
from typing import Final

from bot.game.cards import DECK, Card, Suit
from bot.game.view import SeatView
from bot.render import emojis
from cogs.screens.common.cards import Suits

#: How each kind of position in a row is written without emojis.
_TEXT: Final = {
    "laid": "{}",
    "held": "**[{}]**",
    emojis.DOWN: "~~({})~~",
    emojis.DEAD: "×",
    emojis.GAP: "·",
    emojis.OPEN: "·",
}


def own_rows(view: SeatView, suits: Suits) -> tuple[list[str], bool]:
    """The rows, and whether they are drawn with card emojis. They are text if any emoji that they need is missing."""
    layout = view.layout
    # If a card is of two kinds, the later entry wins.
    kinds = {
        **dict.fromkeys(layout.open_cards(), emojis.OPEN),
        **dict.fromkeys(view.killed, emojis.DEAD),
        **dict.fromkeys(view.discards, emojis.DOWN),
        **dict.fromkeys(layout.cards(), "laid"),
        **dict.fromkeys(view.hand, "held"),
    }
    rows = {suit: [(card, kinds.get(card, emojis.GAP)) for card in layout.row(suit)] for suit in Suit}
    try:
        names = _names(suits.two_colours)
        return [suits.pictures([names.get(place, place[1]) for place in row]) for row in rows.values()], True
    except KeyError:
        texts = {suit: " ".join(_TEXT[look].format(card.face) for card, look in row) for suit, row in rows.items()}
        return [f"{suits.icon(suit)} {text}" for suit, text in texts.items()], False


@cache
def _names(two_colours: bool) -> dict[tuple[Card, str], str]:
    """Emoji names by (card, kind), for held and laid cards. Every other kind is itself the name of an emoji."""
    held = {(card, "held"): emojis.held_name(card) for card in DECK}
    return held | {(card, "laid"): emojis.laid_name(card, two_colours) for card in DECK}
