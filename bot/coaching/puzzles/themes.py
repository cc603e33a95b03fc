"""A puzzle's theme: the tactic, if any, that the reason for its solution names."""

from typing import Final

from bot.cpu.reasons import why_only
from bot.game.cards import Move
from bot.game.round import Round

#: By the reason's name. Planning the last two cards is not here: with two cards left, either one fits or their order
#: makes no difference, so that tactic never decides a puzzle.
THEMES: Final = {
    "long_suit": "long_suit",
    "keeps_blocked": "stuck_rival",
    "far_card": "far_card",
    "own_chain": "own_chain",
    "keeps_seven": "gate",
    "keeps_middle": "gate",
}


def theme_of(position: Round, solution: Move) -> str | None:
    reason = why_only(position.view(), solution)
    return THEMES.get(reason.name) if reason else None
