"""How a daily deal went, and sharing it."""

from typing import Final

from bot.stats.service import DailyResult
from bot.tables.table import Report
from cogs import buttons
from cogs.screens.common.names import bold
from cogs.screens.common.parts import Screen, controls, paragraphs
from cogs.wording import Words

#: Marks for a right move, a mistake, and a move when none could win. The tick avoids relying on red against green.
_SQUARES: Final = {"r": "✅", "w": "🟥", "-": "⬜"}


def attempt_outcome(won: bool, good_moves: int, say: Words) -> str:
    """`good_moves` counts the person's own that kept the win. They move first, and screens number both players'."""
    return say("daily.won" if won else "daily.held" if good_moves else "daily.held_none", number=2 * good_moves + 1)


def daily_outcome(result: DailyResult, say: Words) -> dict[str, str]:
    """Text values that describe a first attempt without revealing any card."""
    return {
        "outcome": attempt_outcome(result.won, result.moves_keeping_win, say),
        "days": say("count.days", count=result.streak),
    }


def shared(result: DailyResult, report: Report | None, name: str, say: Words) -> Screen:
    """A daily result to share: a square for each move where there was a choice, and no card revealed."""
    squares = "".join(_SQUARES[mark] for mark in report.marks) if report else None
    text = paragraphs(
        [say("daily.shared", day=result.day, name=bold(name, say), **daily_outcome(result, say)), squares]
    )
    return Screen(text, view=controls([buttons.daily(say)]))
