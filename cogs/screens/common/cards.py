"""Cards, rows and moves as text and pictures."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import groupby
from typing import Final

import discord

from bot.game.cards import JOKER, PASS, Card, Line, Move, Suit
from bot.game.layout import Layout
from bot.game.packs import Pack
from bot.game.round import Round
from bot.game.turns import Act, Phase, Turn
from bot.game.view import SeatView
from bot.render.board import draw_board, is_quick
from bot.render.emojis import suit_name
from bot.tables.preferences import Preferences
from bot.tables.table import Table
from cogs.screens.common.parts import Attachment, dotted
from cogs.wording import Words

JOKER_MARK: Final = "🃏"
#: The suits without our own emojis. The selector, and in text a backslash, keep Discord from drawing a black emoji.
_FRENCH: Final = tuple(f"{symbol}\ufe0e" for symbol in "♠♥♦♣")
_SPANISH: Final = ("🗡️", "🍷", "🪙", "🪵")


class Suits:
    """How cards are shown: with the application's own emojis, or else as text, which takes the theme's colour."""

    def __init__(
        self,
        known: dict[str, discord.PartialEmoji] | None = None,
        two_colours: bool = False,
        pack: Pack = Pack.ACES_HIGH,
    ) -> None:
        #: The emojis in `bot.render.emojis.EMOJIS` that can be used now, by name.
        self.known = {} if known is None else known
        self.two_colours, self.pack = two_colours, pack

    def in_deck(self, deck: str) -> "Suits":
        """The same emojis, for a reader who prefers this deck."""
        return Suits(self.known, deck == "two", self.pack)

    def of(self, pack: Pack) -> "Suits":
        return Suits(self.known, self.two_colours, pack)

    def as_text(self) -> "Suits":
        return Suits(pack=self.pack)

    def for_reader(self, wishes: Preferences) -> "Suits":
        """The suits as a person's preferences show them in private: as text, or in their deck's colours."""
        return self.as_text() if wishes.rows == "text" else self.in_deck(wishes.deck)

    def at(self, table: Table) -> "Suits":
        """The suits of a table's pack. A game dealt without emojis stays in text to its end."""
        return (self.as_text() if table.play.without_emojis else self).of(table.play.round.layout.pack)

    def icon(self, suit: Suit) -> str:
        if emoji := self._emoji(suit):
            return str(emoji)
        return _SPANISH[suit] if self.pack is Pack.SPANISH else f"\\{_FRENCH[suit]}"

    def _emoji(self, suit: Suit) -> discord.PartialEmoji | None:
        return self.known.get(suit_name(suit, self.two_colours, self.pack))

    def pictures(self, names: Iterable[str]) -> str:
        """These emojis side by side. Raises KeyError if one cannot be used now."""
        return "".join([f"<:{name}:{self.known[name].id}>" for name in names])

    def label(self, suit: Suit, text: str) -> tuple[str, discord.PartialEmoji | None]:
        """A card's label, which names the suit for a screen reader, and the suit's emoji, for use in a menu."""
        return text + (_SPANISH if self.pack is Pack.SPANISH else _FRENCH)[suit], self._emoji(suit)

    def button(self, suit: Suit, text: str) -> tuple[str, discord.PartialEmoji | None]:
        """A card button's label and emoji. Only one of them names the suit, so that four buttons fit a phone."""
        label, emoji = self.label(suit, text)
        return text if emoji else label, emoji

    def cards(self, cards: Iterable[Card]) -> str:
        """Cards in the order given, with one icon for each stretch of a suit."""
        stretches = groupby(cards, key=lambda card: None if card == JOKER else card.suit)
        return "  ".join(
            JOKER_MARK if suit is None else f"{self.icon(suit)}\u00a0{_faces(self.pack, stretch)}"
            for suit, stretch in stretches
        )

    def hand(self, round_: Round, seat: int) -> str:
        """All that a seat holds."""
        return self.cards([*in_row_order(round_.layout, round_.hands[seat]), *[JOKER] * (round_.joker == seat)])

    def move(self, view: SeatView, move: Move, say: Words) -> str:
        """A move that could be made, named as its button names it."""
        if move is PASS:
            if view.check(PASS).foul:
                return say("review.foul")
            return say("review.stop" if view.phase is Phase.AGAIN else "review.pass")
        return f"{self.icon(move.suit)}\u00a0{move_face(view, move)}"

    def rows(self, layout: Layout, say: Words) -> list[str]:
        """Every card on the table."""
        return [dotted(f"{self.icon(suit)} {_row(layout, suit, say)}", direction(layout, suit, say)) for suit in Suit]

    def turn(self, turn: Turn, name: str, receiver: str = "", *, say: Words) -> str:
        """A turn as a sentence. A gift or a face-down card is named only if `turn` has not had it hidden."""
        return say(f"turn.{_told(turn)}", name=name, cards=self._shown(turn), receiver=receiver)

    def deed(self, turn: Turn, receiver: str | None, say: Words, *, to_reader: bool) -> str:
        """A turn in a word or two, to follow the player's name."""
        told = _told(turn)
        if told == "skipped" and (to_reader or receiver is None):
            told = "skipped_you" if to_reader else "skipped_someone"
        if turn.kind is Act.GIVE and (to_reader or receiver is None):
            told = "gave_you" if to_reader else "gave_away"
        return say(f"deed.{told}", cards=self._shown(turn), receiver=receiver)

    def _shown(self, turn: Turn) -> str:
        return self.cards([turn.secret] if turn.secret else turn.spent if turn.act else turn.cards)


def _told(turn: Turn) -> str:
    if turn.foul:
        return "fouled"
    if turn.joker and turn.kind is Act.LAY:
        return "skipped"
    told = {
        Act.LAY: "played",
        Act.PASS: "passed",
        Act.BURST: "burst",
        Act.STOP: "stopped",
        Act.GIVE: "gave" if turn.secret else "gave_unseen",
        Act.DISCARD: "discarded" if turn.secret else "discarded_unseen",
    }
    return told[turn.kind]


def move_face(view: SeatView, card: Card) -> str:
    """`5`; for a run `5→3`; and with the joker `🃏5`."""
    layout = view.layout
    if card in view.joker_moves:
        return JOKER_MARK + layout.face(card)
    path = layout.path_to(card) if view.rules.runs else ()
    return f"{layout.face(path[0])}→{layout.face(card)}" if len(path) > 1 else layout.face(card)


def suit_word(layout: Layout, suit: Suit, say: Words) -> str:
    return say(f"suit.{layout.pack.suit_name(suit)}")


def direction(layout: Layout, suit: Suit, say: Words) -> str | None:
    """Which way a row grows, if it is being built from its far end. Otherwise None."""
    line = layout.inward(suit)
    if not line:
        return None
    return say("row.downward" if layout.place(line[0]) > layout.centre else "row.upward", card=layout.face(line[0]))


def in_row_order(layout: Layout, cards: Iterable[Card]) -> list[Card]:
    return sorted(cards, key=lambda card: (card.suit, layout.place(card)))


def board_picture(
    layout: Layout, newest: Sequence[Turn], style: str = "full", deck: str = "four", *, say: Words
) -> Attachment:
    cards = [card for turn in newest for card in turn.cards]
    rows = say("format.semicolon").join(
        say.setting(suit_word(layout, suit, say), row_ends(layout, suit, say)) for suit in Suit
    )
    look = {"compact": style == "compact", "two_colours": deck == "two"}
    draw = partial(draw_board, layout, cards, **look)
    return Attachment("board.png", draw, say("row.picture", rows=rows), is_quick(layout, **look))


def _faces(pack: Pack, cards: Iterable[Card]) -> str:
    return " ".join(pack.face(card.rank) for card in cards)


def _closed(layout: Layout, say: Words) -> str:
    return say("row.undecided") if layout.undecided else say("row.closed", rank=layout.start_face)


def _row(layout: Layout, suit: Suit, say: Words) -> str:
    if not layout.apart:
        return _faces(layout.pack, layout.laid(suit)) or f"*{_closed(layout, say)}*"
    return " … ".join(_faces(layout.pack, stretch) for there, stretch in groupby(layout.row(suit), layout.has) if there)


def row_ends(layout: Layout, suit: Suit, say: Words) -> str:
    if not layout.laid(suit):
        return _closed(layout, say)
    apart = tuple(card for card in layout.row(suit) if card in layout.apart) if layout.apart else ()
    # A row that has turned round grows from its far end, so the cards past its next one are not cut off.
    ahead = [abs(layout.place(card) - layout.centre) for card in layout.inward(suit)[:1]]
    far = tuple(card for card in apart if ahead and abs(layout.place(card) - layout.centre) > ahead[0])
    cut_off = tuple(card for card in apart if card not in far)
    return _worded_ends(layout.pack, layout.laid(suit), layout.open_in(suit), cut_off, far, say)


@lru_cache(maxsize=1024)
def _worded_ends(pack: Pack, laid: Line, fitting: Line, apart: Line, far: Line, say: Words) -> str:
    if not fitting:
        return say("row.complete")
    low, high = pack.face(laid[0].rank), pack.face(laid[-1].rank)
    span = say("row.span", low=low, high=high) if len(laid) > 1 else low
    return dotted(
        span,
        say("row.apart", cards=_faces(pack, apart)) if apart else None,
        say("row.far_end", cards=_faces(pack, far)) if far else None,
        say("row.next", cards=say.listed((pack.face(card.rank) for card in fitting), "or")),
    )
