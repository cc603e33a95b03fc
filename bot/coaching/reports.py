"""The coach's report on a game. It is worked out before the last move is committed, so both are stored together."""

from collections.abc import Collection
from typing import Final

from bot.coaching.puzzles import slips
from bot.cpu import expert
from bot.cpu.pool import ExpertPool
from bot.cpu.review import Review, decided, review
from bot.cpu.taught import solves
from bot.errors import ExpertNotReady, Refused
from bot.tables.stages import Ending
from bot.tables.table import Report, Table

#: Once a hand is down to this many cards, start loading the expert for the report.
_NEARLY_OVER: Final = 12
_MARKS: Final = {"kept": "r", "best": "r", "threw": "w", "weaker": "w", "lost": "-"}


async def annotated(table: Table, expert_pool: ExpertPool) -> Table:
    """Add `decided`, or the final reports, to a table."""
    round_, occasion = table.round, table.occasion
    if round_ is None or occasion.sealed or not occasion.is_game:
        return table
    # An estimated report for each of several people would keep the table waiting. They can press Review instead.
    if not (table.against_cpus or solves(round_.rules, round_.players)):
        return table
    part = expert.part_for(round_.rules)
    try:
        if table.ending is None:
            if occasion.judged and not table.play.decided:
                return table.with_stage(decided=await expert_pool.search(decided, round_))
            if min(round_.cards_left) <= _NEARLY_OVER:
                expert_pool.warm_up(part)
        elif occasion.judged or (table.ending is Ending.PLAYED and expert.loader.is_warm(part)):
            return await expert_pool.search(_with_reports, table, part=part)
    except Refused as refusal:  # the expert is off, or not ready
        if isinstance(refusal, ExpertNotReady) and occasion.judged and table.ending:
            raise
    return table


def _with_reports(table: Table) -> Table:
    play = table.play
    for index in [index for index, seat in enumerate(table.seats) if seat.user_id is not None]:
        found = review(play.round, index).since(play.first_move)
        puzzle, made = slips.puzzle_in(found, play.unchosen), report(found, play.unchosen)
        made = made._replace(puzzle=puzzle.dumps() if puzzle else None, moves_keeping_win=found.moves_held)
        table = table.with_seat(index, report=made)
    return table


def report(found: Review, unchosen: Collection[int] = ()) -> Report:
    history = found.round.history
    own = (at for at in found.choices if history[at].seat == found.seat and at not in unchosen)
    marks = "".join(_MARKS[found.verdicts[at].kind] for at in own)
    if not found.key_moves or (found.turning_point in unchosen and history[found.turning_point].seat == found.seat):
        return Report(found.winnable, marks, None, False)
    return Report(found.winnable, marks, found.turning_point + 1, history[found.turning_point].seat == found.seat)
