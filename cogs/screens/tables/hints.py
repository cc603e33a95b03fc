"""A hint, and its reason, in words."""

from collections.abc import Sequence

from bot.cpu.hints import Hint
from bot.game.cards import PASS
from bot.game.view import SeatView
from cogs.screens.common.cards import Suits
from cogs.wording import Words


def reason(hint: Hint, names: Sequence[str], suits: Suits, say: Words) -> str:
    card = suits.cards([hint.card]) if hint.card else None
    return say(f"hint.{hint.reason}", card=card, name=None if hint.seat is None else names[hint.seat])


def hint_text(hint: Hint, view: SeatView, names: Sequence[str], suits: Suits, say: Words) -> str:
    card = None if hint.move is PASS else suits.move(view, hint.move, say)
    return say(f"advice.{view.check(hint.move).kind}", card=card, reason=reason(hint, names, suits, say))
