"""The buttons and menus of a hand in play."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, Final

import discord
from discord import ui

from bot.game.cards import PASS, Card
from bot.game.turns import Ask
from bot.game.view import SeatView
from bot.tables import leaving, play
from bot.tables.table import Table
from cogs import buttons
from cogs.buttons import DANGER, GO, PLAIN, PRIMARY
from cogs.screens.common.cards import Suits, in_row_order, move_face
from cogs.screens.common.parts import MOST_OPTIONS, ROW_WIDTH, Control, menu
from cogs.screens.tables import options, seats
from cogs.wording import Words

#: More card buttons than this would not fit a message, so a larger hand shows only its playable cards.
_MOST_BUTTONS: Final = 26
_MOST_COMPONENTS: Final = 40
#: Each suit starts a row of its own, unless that would take more rows than this and the buttons have suit emojis.
_MOST_ROWS: Final = 6
#: With more cards than this, the other buttons join the last row of cards, so that the hand fits one phone screen.
FULL_HAND: Final = _MOST_ROWS * ROW_WIDTH


def card_controls(table: Table, view: SeatView, asked: Ask, suits: Suits, say: Words) -> Sequence[Sequence[Control]]:
    tried = table.play.tried
    legal = in_row_order(view.layout, (move for move in view.legal_moves() if move is not PASS and move not in tried))
    if asked in (Ask.GIVE, Ask.DISCARD):
        return _menus(table, view, asked, legal, suits, say)
    wishes = table.seats[view.seat].preferences
    # Rows in text list every card already, and more buttons would push them off a narrow screen.
    short = wishes.hand == "short" or wishes.rows == "text" or len(view.hand) > _MOST_BUTTONS

    ahead_of_move = buttons.move.id(table.id, view.seat, *table.position, PASS).removesuffix(str(PASS))

    def card_button(card: Card) -> ui.Button[Any]:
        lit = card in legal
        face = move_face(view, card) if lit else view.layout.face(card)
        style = PLAIN if not lit else PRIMARY if face == view.layout.face(card) else GO
        label, emoji = suits.button(card.suit, face)
        return buttons.Face(label, f"{ahead_of_move}{card}", style, lit, emoji)

    cards = legal if short else in_row_order(view.layout, view.hand)
    by_suit = [list(map(card_button, suit)) for _, suit in groupby(cards, key=lambda card: card.suit)]
    if short or (_rows_taken(by_suit) > _MOST_ROWS and all(suit[0].emoji for suit in by_suit)):
        return [[button for suit in by_suit for button in suit]]
    return by_suit


def all_controls(
    table: Table, view: SeatView, asked: Ask, confirm_foul: bool, suits: Suits, say: Words
) -> list[Sequence[Control]]:
    """A hand's rows of controls, within Discord's 40 components."""
    cards, others = card_controls(table, view, asked, suits, say), other_controls(table, view, asked, confirm_foul, say)
    rows = [[*cards[0], *others]] if len(cards) == 1 and len(cards[0]) > FULL_HAND else [*cards, others]
    looks = [] if confirm_foul else _other_looks(table, view, asked, say)
    room = _MOST_COMPONENTS - 1 - _rows_taken(rows) - sum(map(len, rows))
    if len(looks) < room:
        return [*rows, looks]
    # A new row is a component too, so what the last row has no space for takes one more.
    fitting = max(min(room, -len(rows[-1]) % ROW_WIDTH), room - 1, 0)
    return [*rows[:-1], [*rows[-1], *looks[:fitting]]]


def _rows_taken(rows: Sequence[Sequence[Control]]) -> int:
    return sum(-(-len(row) // ROW_WIDTH) for row in rows)


def _other_looks(table: Table, view: SeatView, asked: Ask, say: Words) -> list[Control]:
    """Buttons that change how the hand is shown: all through a person's first game, and at the start of any other."""
    own = table.seats[view.seat]
    turns = sum(turn.seat == view.seat for turn in view.history)
    # Half the deck, a label and the first turn's help fill a phone, so there these buttons come a turn later.
    first_turn = int(view.players == 2 and bool(options.occasion(table, say)))
    opening = table.play.round_number == 1
    if own.away or (opening and turns < first_turn) or not (own.newcomer or (opening and turns == first_turn)):
        return []
    looks = ["cards" if own.preferences.rows == "text" else "text"]
    if own.newcomer and own.preferences.rows != "text" and asked not in (Ask.GIVE, Ask.DISCARD):
        # Where only one fits, it is the short hand.
        looks.insert(0, "full" if own.preferences.hand == "short" else "short")
    return [buttons.hand_look.but(f"look_{look}")(say, table.id, look) for look in looks]


def _menus(
    table: Table, view: SeatView, asked: Ask, cards: Sequence[Card], suits: Suits, say: Words
) -> list[list[Control]]:
    """Menus for picking a card to give or discard. Buttons are not used, so that this is not mistaken for a play."""
    menus = list[list[Control]]()
    for start in range(0, len(cards), MOST_OPTIONS):
        some = cards[start : start + MOST_OPTIONS]
        labels = [suits.label(card.suit, view.layout.face(card)) for card in some]
        choices = [
            discord.SelectOption(label=say(f"pick.{asked}", card=label), value=str(card), emoji=emoji)
            for card, (label, emoji) in zip(some, labels, strict=True)
        ]
        title = f"{labels[0][0]} – {labels[-1][0]}" if len(cards) > MOST_OPTIONS else say("pick.which")
        custom_id = buttons.pick_card.id(table.id, view.seat, *table.position, start)
        menus.append([menu(title, choices, custom_id)])
    return menus


def other_controls(table: Table, view: SeatView, asked: Ask, confirm_foul: bool, say: Words) -> list[Control]:
    own, at = table.seats[view.seat], (table.id, view.seat, *table.position)
    if own.away:
        return [buttons.take_back(say, table.id)]
    if confirm_foul:
        return [buttons.foul(say, *at, PASS), buttons.my_hand.but("cancel", style=PLAIN)(say, table.id)]
    row: list[Control] = _passing(table, view, asked, say)
    if asked is Ask.NOTHING:
        row.append(buttons.my_hand.but("refresh", style=PLAIN)(say, table.id))
    elif asked is Ask.PASS and _offers_auto_pass(table, view):
        row.append(buttons.always_pass(say, *at))
    elif _offers_auto_play(table, view):
        row.append(buttons.always_play(say, table.id, view.seat, view.legal_moves()[0], *table.position))
    elif play.hints_allowed(table):
        row.append(buttons.hint(say, table.id, len(view.history)))
    if table.play.decided:
        row.append(buttons.finish(say, table.id))
    elif leaving.can_claim(table, view.seat):
        row.append(buttons.claim(say, table.id))
    elif seats.voting(table):
        row.append((buttons.withdraw if own.wants_end else buttons.agree)(say, table.id))
    elif not table.occasion.has_board and _is_early(table, view) and len(view.legal_moves()) != 1:
        row.append(buttons.rules(say, table.id))
    return row


def _is_early(table: Table, view: SeatView) -> bool:
    """Whether the player is in their first few turns, and the hand has room for another button."""
    turns = sum(turn.seat == view.seat for turn in view.history)
    return table.play.round_number == 1 and turns < 4 and len(view.hand) <= FULL_HAND


def _passing(table: Table, view: SeatView, asked: Ask, say: Words) -> list[Control]:
    if view.game.has_discards or asked is Ask.GIVE or not view.counts[view.seat]:
        return []
    left = view.passes_left[view.seat]
    if view.rules.passing == "three" and view.fitting:  # a pass with no card that fits is not counted
        left = view.choices_left
    label, style = ("pass" if left is None else "pass_counted"), PRIMARY if asked is Ask.PASS else PLAIN
    if asked is Ask.AGAIN_OR_STOP:
        label = "stop"
    elif asked is Ask.BURST:
        label, style = "burst", DANGER
    elif asked is Ask.LAY_OR_PASS and view.check(PASS).foul:
        label, style = "foul", DANGER
    enabled, at = PASS in view.legal_moves(), (table.id, view.seat, *table.position)
    return [buttons.move.but(label, style=style, enabled=enabled, count=left)(say, *at, PASS)]


def _offers_auto_pass(table: Table, view: SeatView) -> bool:
    """Whether to offer auto-pass: at the first forced pass of a game with no clock, unless that is decided already."""
    passed = any(turn.seat == view.seat and turn.stuck for turn in view.history)
    undecided = table.seats[view.seat].preferences.auto_pass is None
    return undecided and table.play.round_number == 1 and not (passed or table.clocked)


def _offers_auto_play(table: Table, view: SeatView) -> bool:
    """Whether to offer auto-play: the first time in a game that it would help, unless that is decided already."""
    if table.seats[view.seat].preferences.auto_play is not None or table.play.round_number > 1:
        return False
    if not _has_only_a_card(view):
        return False
    position = table.play.round.before(table.play.first_move)
    for move in table.play.round.moves[table.play.first_move :]:
        if position.turn == view.seat and _has_only_a_card(position.view()):
            return False
        position = position.play(move)
    return True


def _has_only_a_card(view: SeatView) -> bool:
    """A very full hand has no room for the offer, and the first move of a round is no time for it."""
    return len(view.legal_moves()) == 1 and view.asked is Ask.LAY and bool(view.history) and len(view.hand) <= FULL_HAND
