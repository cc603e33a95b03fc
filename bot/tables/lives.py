"""The daily deal's lives. A move that throws the win away costs one, and is taken back unless it was the last."""

from bot.cpu import expert
from bot.cpu.best_play import best_line
from bot.cpu.pool import ExpertPool
from bot.errors import ExpertNotReady, Refused
from bot.game.cards import Move
from bot.game.round import Round
from bot.tables.mistakes import Mistake
from bot.tables.table import Table


async def judged(pool: ExpertPool, old: Table, new: Table) -> Table:
    """The table that follows from a request which took `old` to `new`. No CPU has replied yet."""
    if not new.occasion.judged or new.position == old.position or len(old.play.round.legal_moves()) < 2:
        return new
    try:
        mistake = await pool.search(_mistake, old.play.round, new.play.round.moves[old.position.moves])
    except ExpertNotReady:
        raise
    except Refused:  # the expert has been turned off since the deal
        return new
    if mistake is None:
        return new
    mistakes = (*old.play.mistakes, mistake)
    return (
        old.with_stage(mistakes=mistakes) if old.play.lives > 1 else new.with_stage(mistakes=mistakes, finishing=True)
    )


def _mistake(position: Round, move: Move) -> Mistake | None:
    view = position.view()
    duel = expert.loader.load().solve(view)
    if duel.wins(view, move) or not (better := duel.winning_moves(view)):
        return None
    after = position.play(move)
    left = after.play_all(best_line(after, duel)).hands[view.seat]
    return Mistake(len(view.history), move, tuple(better), tuple(sorted(left)))
