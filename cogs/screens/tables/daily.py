"""The daily deal's lives, how an attempt went, and sharing it."""

from collections.abc import Sequence
from typing import Final

from bot.cpu.daily import LIVES
from bot.cpu.reasons import why_better, why_worse
from bot.stats.service import DailyResult
from bot.tables.table import Table
from cogs import buttons
from cogs.screens.common.cards import Suits, in_row_order
from cogs.screens.common.names import bold
from cogs.screens.common.parts import Screen, controls, dotted, paragraphs
from cogs.screens.tables.hints import worded
from cogs.wording import Words

#: A shared result has a square for each of this many equal parts of the hand.
_SQUARES: Final = 5


def hearts(lives: int) -> str:
    return "❤️" * lives + "🤍" * (LIVES - lives)


def difficulty(name: str | None, say: Words) -> str | None:
    return name and say(f"difficulty.{name}")


def last_mistake(table: Table, names: Sequence[str], suits: Suits, say: Words) -> str | None:
    """The move that has just cost a life, and why it loses."""
    if not (table.play.tried or table.play.lives == 0):
        return None
    at, move, better, left = table.play.mistakes[-1]
    view = table.play.round.before(at).view()
    card, fault = suits.move(view, move, say), why_worse(view, move, better)
    why = fault and worded(fault, names, suits, say)
    if not table.play.lives:
        return say.sentences(
            say("daily.last_life", card=card), why, say("daily.would_keep", card=suits.move(view, better[0], say))
        )
    if not why and (advice := next(filter(None, (why_better(view, one, [move]) for one in better)), None)):
        why = say("puzzle.better", reason=worded(advice, names, suits, say))
    stuck = suits.cards(in_row_order(view.layout, view.hand.intersection(left)))
    return say.sentences(say("daily.taken_back", card=card), why or say("puzzle.loses", cards=stuck))


def attempt_outcome(won: bool, good_moves: int, lives: int, say: Words) -> str:
    """`good_moves` counts the person's own that kept the win. They move first, and screens number both players'."""
    if won:
        return f"{say('daily.won')} {hearts(lives)}"
    return say("daily.stopped" if lives else "daily.lost", number=2 * good_moves + 1)


def daily_outcome(result: DailyResult, say: Words) -> dict[str, str]:
    """Text values that describe a first attempt without revealing any card."""
    return {
        "outcome": attempt_outcome(result.won, result.moves_keeping_win, result.lives, say),
        "days": say("count.days", count=result.streak),
    }


def shared(result: DailyResult, table: Table, name: str, say: Words) -> Screen:
    """A daily result to share. It reveals no card, nor which move was the hard one."""
    values = daily_outcome(result, say) | ({"outcome": say("daily.won")} if result.won else {})
    heading = say("daily.shared", day=result.day, name=bold(name, say), **values)
    marks = dotted(
        _squares(result, table), hearts(result.lives), difficulty(table.occasion.details()["difficulty"], say)
    )
    return Screen(paragraphs([heading, marks]), view=controls([buttons.daily(say)]))


def _squares(result: DailyResult, table: Table) -> str:
    """Whether each part of the hand was laid without a mistake, with one, or never. The tick is not told by colour."""
    round_, report, end = table.play.round, table.seats[0].report, 2 * result.moves_keeping_win

    def part(at: int) -> int:
        return sum(len(turn.cards) for turn in round_.history[:at:2]) * _SQUARES // len(round_.dealt[0])

    slips = {part(mistake.at) for mistake in table.play.mistakes}
    if report and report.own_slip:  # before there were lives, this was the only one
        slips.add(part(end))
    return "".join("🟥" if one in slips else "✅" if result.won or one < part(end) else "⬜" for one in range(_SQUARES))
