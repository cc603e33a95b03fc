"""The coach's report on a game. It is worked out before the last move is committed, so both are stored together."""

from dataclasses import replace
from typing import Final

from bot.coaching.puzzles import slips
from bot.cpu import expert
from bot.cpu.exact import solves
from bot.cpu.pool import ExpertPool
from bot.cpu.review import Review, decided, review
from bot.errors import ExpertNotReady, Refused
from bot.tables.stages import Ending, Play
from bot.tables.table import Report, Table

#: Once a hand is down to this many cards, start loading the expert for the report.
_NEARLY_OVER: Final = 12
_MARKS: Final = {"kept": "r", "best": "r", "ahead": "r", "threw": "w", "weaker": "w", "lost": "-"}


async def annotated(table: Table, expert_pool: ExpertPool) -> Table:
    """Add `decided`, or the final reports, to a table."""
    round_, occasion = table.round, table.occasion
    if round_ is None or occasion.sealed or not occasion.is_game:
        return table
    # An estimated report for each of several people would keep the table waiting. They can press Review instead.
    if not (table.against_cpus or solves(round_.rules, round_.players)):
        return table
    try:
        if table.ending is None:
            if occasion.judged and not table.play.decided:
                return table.with_stage(decided=await expert_pool.search(decided, round_))
            if min(round_.cards_left) <= _NEARLY_OVER:
                expert_pool.warm_up()
        elif occasion.judged or (table.ending is Ending.PLAYED and expert.loader.is_warm()):
            return await expert_pool.search(_with_reports, table)
    except Refused as refusal:  # the expert is off, or not ready
        if isinstance(refusal, ExpertNotReady) and occasion.judged and table.ending:
            raise
    return table


def _with_reports(table: Table) -> Table:
    play = table.play
    for index in [index for index, seat in enumerate(table.seats) if seat.user_id is not None]:
        found = as_played(review(play.round, index), play, play.round_number)
        puzzle, made = slips.puzzle_in(found), report(found)
        made = made._replace(puzzle=puzzle.dumps() if puzzle else None, moves_keeping_win=found.moves_held)
        table = table.with_seat(index, report=made)
    return table


def as_played(found: Review, play: Play, number: int) -> Review:
    """The review of round `number`, allowing for where the game began and for the moves that a person had help with."""
    helped, moves = [one for one in play.helped if one.round_number == number], dict(enumerate(found.round.moves))
    unchosen = play.unchosen if number == play.round_number else [one.at for one in helped if one.hint is None]
    hinted = {one.at for one in helped if one.hint is not None and one.hint == moves.get(one.at)}
    return replace(found.since(play.first_move), unchosen=frozenset(unchosen), hinted=frozenset(hinted))


def report(found: Review) -> Report:
    history = found.round.history
    own = (at for at in found.choices if history[at].seat == found.seat and at not in found.unchosen)
    marks = "".join(_MARKS[found.verdicts[at].kind] for at in own)
    if not found.key_moves or found.excuses(found.turning_point):
        return Report(found.winnable, marks, None, False)
    return Report(found.winnable, marks, found.turning_point + 1, history[found.turning_point].seat == found.seat)
