"""The four rows as one seat sees them, with its own cards marked in their places."""

from functools import cache
from typing import Final

from bot.game.cards import Card, Suit
from bot.game.packs import Pack
from bot.game.view import SeatView
from bot.render import emojis
from cogs.screens.common.cards import Suits, row_ends, suit_word
from cogs.wording import Words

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
        names = _names(suits.two_colours, layout.pack)
        return [suits.pictures([names.get(place, place[1]) for place in row]) for row in rows.values()], True
    except KeyError:
        texts = {
            suit: " ".join(_TEXT[look].format(layout.face(card)) for card, look in row) for suit, row in rows.items()
        }
        return [f"{suits.icon(suit)} {text}" for suit, text in texts.items()], False


def rows_in_words(view: SeatView, say: Words) -> list[str]:
    """Each row's ends, then the seat's own cards of that suit. Nothing depends on columns, so any line may wrap."""
    lines = []
    for suit in Suit:
        name = suit_word(view.layout, suit, say).capitalize()
        lines.append(say.setting(f"**{name}**", row_ends(view.layout, suit, say)))
        if held := [card for card in view.layout.row(suit) if card in view.hand]:
            faces = (("**{}**" if card in view.fitting else "{}").format(view.layout.face(card)) for card in held)
            lines.append(say("row.yours", cards=say.commas(faces)))
    return lines


@cache
def _names(two_colours: bool, pack: Pack) -> dict[tuple[Card, str], str]:
    """Emoji names by (card, kind), for held and laid cards. Every other kind is itself the name of an emoji."""
    held = {(card, "held"): emojis.held_name(card, two_colours, pack) for card in pack.cards}
    return held | {(card, "laid"): emojis.laid_name(card, two_colours, pack) for card in pack.cards}
