"""The coach's report on a game. It is worked out before the last move is committed, so both are stored together."""

from collections.abc import Collection
from dataclasses import replace
from typing import Final

from bot.coaching.puzzles import slips
from bot.cpu import expert
from bot.cpu.pool import ExpertPool
from bot.cpu.review import Review, decided, review
from bot.cpu.taught import solves
from bot.errors import ExpertNotReady, Refused
from bot.tables.table import Ending, Report, Table

#: Once a hand is down to this many cards, start loading the expert for the report.
_NEARLY_OVER: Final = 12
_MARKS: Final = {"kept": "r", "best": "r", "threw": "w", "weaker": "w", "lost": "-"}


async def annotated(table: Table, expert_pool: ExpertPool) -> tuple[Table, int | None]:
    """Add `decided`, or the final reports, to a table. With reports, also return how many moves kept the win."""
    round_ = table.round
    if round_ is None or table.script or table.mode.sealed:
        return table, None
    # An estimated report for each of several people would keep the table waiting. They can press Review instead.
    if not (table.against_cpus or solves(round_.rules, round_.players)):
        return table, None
    part = expert.part_for(round_.rules)
    try:
        if table.ending is None:
            if table.mode.offers_finish and not table.decided:
                return replace(table, decided=await expert_pool.search(decided, round_)), None
            if min(round_.cards_left) <= _NEARLY_OVER:
                expert_pool.warm_up(part)
        # Only a daily deal's result depends on the expert, so no other game waits for the expert to load.
        elif table.day or (table.ending is Ending.PLAYED and expert.is_warm(part)):
            reports, held = await expert_pool.search(_reports, table, part=part)
            for seat, made in reports.items():
                table = table.with_seat(seat, report=made)
            return table, held
    except Refused as refusal:  # the expert is off, or not ready
        if isinstance(refusal, ExpertNotReady) and table.day and table.ending:
            raise
    return table, None


def _reports(table: Table) -> tuple[dict[int, Report], int]:
    """Each person's report by seat, and how many of the first person's moves kept the win."""
    people = [index for index, seat in enumerate(table.seats) if seat.user_id is not None]
    reviews, reports = [review(table.dealt[1], seat).since(table.first_move) for seat in people], {}
    for found in reviews:
        puzzle = slips.puzzle_in(found, table.unchosen)
        reports[found.seat] = report(found, table.unchosen)._replace(puzzle=puzzle.dumps() if puzzle else None)
    return reports, reviews[0].moves_held


def report(found: Review, unchosen: Collection[int] = ()) -> Report:
    history = found.round.history
    own = (at for at in found.choices if history[at].seat == found.seat and at not in unchosen)
    marks = "".join(_MARKS[found.verdicts[at].kind] for at in own)
    if not found.key_moves or (found.turning_point in unchosen and history[found.turning_point].seat == found.seat):
        return Report(found.winnable, marks, None, False)
    return Report(found.winnable, marks, found.turning_point + 1, history[found.turning_point].seat == found.seat)
