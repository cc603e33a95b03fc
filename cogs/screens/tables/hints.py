"""A hint, and its reason, in words."""

from collections.abc import Sequence

from bot.cpu.claims import Reason
from bot.cpu.hints import Hint
from bot.game.cards import PASS
from bot.game.view import SeatView
from cogs.screens.common.cards import Suits
from cogs.wording import Words


def worded(reason: Reason, names: Sequence[str], suits: Suits, say: Words) -> str:
    card = suits.cards([reason.card]) if reason.card else None
    return say(f"hint.{reason.name}", card=card, name=None if reason.seat is None else names[reason.seat])


def hint_text(hint: Hint, view: SeatView, names: Sequence[str], suits: Suits, say: Words) -> str:
    card, turn = None if hint.move is PASS else suits.move(view, hint.move, say), view.check(hint.move)
    kind = "foul" if turn.foul else turn.kind
    if hint.reason is None:
        return say(f"advice.{kind}_alone", card=card)
    return say(f"advice.{kind}", card=card, reason=worded(hint.reason, names, suits, say))
