"""Cards, rows and moves as text and pictures."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import groupby

import discord

from bot.game.cards import PASS, Card, Line, Move, Suit
from bot.game.layout import Layout
from bot.game.turns import Act, Phase, Turn
from bot.game.view import SeatView
from bot.render.board import draw_board, is_quick
from bot.render.emojis import suit_name
from bot.tables.preferences import Preferences
from bot.tables.table import Table
from cogs.screens.common.parts import Attachment, dotted
from cogs.wording import Words


class Suits:
    """How suits are shown: as the application's own emojis, or else as text, which takes the theme's colour."""

    def __init__(self) -> None:
        #: The emojis in `bot.render.emojis.EMOJIS` that can be used now, by name.
        self.known: dict[str, discord.PartialEmoji] = {}
        self.two_colours = False

    def in_deck(self, deck: str) -> "Suits":
        """The same emojis, for a reader who prefers this deck."""
        chosen = Suits()
        chosen.known, chosen.two_colours = self.known, deck == "two"
        return chosen

    def for_reader(self, wishes: Preferences) -> "Suits":
        """The suits as a person's preferences show them in private: as text, or in their deck's colours."""
        return Suits() if wishes.rows == "text" else self.in_deck(wishes.deck)

    def at(self, table: Table) -> "Suits":
        """The suits for a table. A game dealt without emojis stays in text to its end."""
        return Suits() if table.play.without_emojis else self

    def icon(self, suit: Suit) -> str:
        emoji = self.known.get(suit_name(suit, self.two_colours))
        # The backslash stops Discord turning the symbol into a black emoji.
        return str(emoji) if emoji else f"\\{suit.symbol}\ufe0e"

    def pictures(self, names: Iterable[str]) -> str:
        """These emojis side by side. Raises KeyError if one cannot be used now."""
        return "".join([f"<:{name}:{self.known[name].id}>" for name in names])

    def label(self, suit: Suit, text: str) -> tuple[str, discord.PartialEmoji | None]:
        """A card's label, which names the suit for a screen reader, and the suit's emoji, for use in a menu."""
        return card_label(suit, text), self.known.get(suit_name(suit, self.two_colours))

    def button(self, suit: Suit, text: str) -> tuple[str, discord.PartialEmoji | None]:
        """A card button's label and emoji. Only one of them names the suit, so that four buttons fit a phone."""
        label, emoji = self.label(suit, text)
        return text if emoji else label, emoji

    def cards(self, cards: Iterable[Card]) -> str:
        """Cards in the order given, with one icon for each stretch of a suit."""
        stretches = groupby(cards, key=lambda card: card.suit)
        return "  ".join(f"{self.icon(suit)}\u00a0{_faces(stretch)}" for suit, stretch in stretches)

    def move(self, view: SeatView, move: Move, say: Words) -> str:
        """A move that could be made, named as its button names it."""
        if move is PASS:
            return say("review.stop" if view.phase is Phase.AGAIN else "review.pass")
        return f"{self.icon(move.suit)}\u00a0{move_face(view.layout, move, view.rules.runs)}"

    def rows(self, layout: Layout, say: Words) -> list[str]:
        """Every card on the table."""
        return [dotted(f"{self.icon(suit)} {_row(layout, suit, say)}", direction(layout, suit, say)) for suit in Suit]

    def turn(self, turn: Turn, name: str, receiver: str = "", *, say: Words) -> str:
        """A turn as a sentence. A gift or a face-down card is named only if `turn` has not had it hidden."""
        return say(f"turn.{_told(turn)}", name=name, cards=self._shown(turn), receiver=receiver)

    def deed(self, turn: Turn, receiver: str | None, say: Words, *, to_reader: bool) -> str:
        """A turn in a word or two, to follow the player's name."""
        told = _told(turn)
        if turn.kind is Act.GIVE and (to_reader or receiver is None):
            told = "gave_you" if to_reader else "gave_away"
        return say(f"deed.{told}", cards=self._shown(turn), receiver=receiver)

    def _shown(self, turn: Turn) -> str:
        return self.cards([turn.secret] if turn.secret else turn.cards)


def card_label(suit: Suit, text: str) -> str:
    return f"{text}{suit.symbol}\ufe0e"


def _told(turn: Turn) -> str:
    if turn.foul:
        return "fouled"
    told = {
        Act.LAY: "played",
        Act.PASS: "passed",
        Act.BURST: "burst",
        Act.STOP: "stopped",
        Act.GIVE: "gave" if turn.secret else "gave_unseen",
        Act.DISCARD: "discarded" if turn.secret else "discarded_unseen",
    }
    return told[turn.kind]


def move_face(layout: Layout, card: Card, runs: bool) -> str:
    """`5`, or for a run `5→3`."""
    path = layout.path_to(card) if runs else ()
    return f"{path[0].face}→{card.face}" if len(path) > 1 else card.face


def direction(layout: Layout, suit: Suit, say: Words) -> str | None:
    """Which way a row grows, if it is being built from its far end. Otherwise None."""
    line = layout.inward(suit)
    if not line:
        return None
    return say("row.downward" if layout.place(line[0]) > layout.centre else "row.upward", card=line[0].face)


def in_row_order(layout: Layout, cards: Iterable[Card]) -> list[Card]:
    return sorted(cards, key=lambda card: (card.suit, layout.place(card)))


def board_picture(
    layout: Layout, newest: Sequence[Turn], style: str = "full", deck: str = "four", *, say: Words
) -> Attachment:
    cards = [card for turn in newest for card in turn.cards]
    rows = say("format.semicolon").join(
        say.setting(say(f"suit.{suit.name.lower()}"), row_ends(layout, suit, say)) for suit in Suit
    )
    look = {"compact": style == "compact", "two_colours": deck == "two"}
    draw = partial(draw_board, layout, cards, **look)
    return Attachment("board.png", draw, say("row.picture", rows=rows), is_quick(layout, **look))


def _faces(cards: Iterable[Card]) -> str:
    return " ".join(card.face for card in cards)


def _row(layout: Layout, suit: Suit, say: Words) -> str:
    if not layout.apart:
        return _faces(layout.laid(suit)) or f"*{say('row.closed', rank=layout.start_face)}*"
    return " … ".join(_faces(stretch) for there, stretch in groupby(layout.row(suit), layout.has) if there)


def row_ends(layout: Layout, suit: Suit, say: Words) -> str:
    if not layout.laid(suit):
        return say("row.closed", rank=layout.start_face)
    apart = tuple(card for card in layout.row(suit) if card in layout.apart) if layout.apart else ()
    # A row that has turned round grows from its far end, so the cards past its next one are not cut off.
    ahead = [abs(layout.place(card) - layout.centre) for card in layout.inward(suit)[:1]]
    far = tuple(card for card in apart if ahead and abs(layout.place(card) - layout.centre) > ahead[0])
    cut_off = tuple(card for card in apart if card not in far)
    return _worded_ends(layout.laid(suit), layout.open_in(suit), cut_off, far, say)


@lru_cache(maxsize=1024)
def _worded_ends(laid: Line, fitting: Line, apart: Line, far: Line, say: Words) -> str:
    if not fitting:
        return say("row.complete")
    span = say("row.span", low=laid[0].face, high=laid[-1].face) if len(laid) > 1 else laid[0].face
    return dotted(
        span,
        say("row.apart", cards=_faces(apart)) if apart else None,
        say("row.far_end", cards=_faces(far)) if far else None,
        say("row.next", cards=say.listed((card.face for card in fitting), "or")),
    )
