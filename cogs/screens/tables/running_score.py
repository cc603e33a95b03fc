"""The score that the same people keep from one game to the next."""

from collections.abc import Sequence

from bot.tables.running_score import Line, RunningScore
from bot.tables.table import Table
from cogs import buttons
from cogs.screens.common.parts import Control, dotted, paragraphs
from cogs.wording import Words


def running_score_text(table: Table, score: RunningScore, names: Sequence[str], say: Words) -> str:
    named = {seat.user_id: name for seat, name in zip(table.seats, names, strict=True) if seat.user_id}
    lines = [(name, score.lines[user_id]) for user_id, name in named.items()]
    title = f"**{say('running.title', count=score.games)}**"
    if len(table.seats) == 2:
        (first, one), (second, other) = lines
        told = [say("board.series", first=first, second=second, score=f"{one.wins}–{other.wins}")]
        told += [dotted(name, _figure(score, line, say)) for name, line in lines if score.unit]
    else:
        lines.sort(key=lambda pair: (-pair[1].wins, pair[1].average_place))
        told = [dotted(name, say("count.wins", count=line.wins), _figure(score, line, say)) for name, line in lines]
    asking = [name for user_id, name in named.items() if user_id in score.asked_afresh]
    votes = say("running.votes", names=say.listed(asking), count=len(asking), needed=len(named)) if asking else None
    return paragraphs([title, *told, say("running.afresh") if len(asking) == len(named) else votes])


def _figure(score: RunningScore, line: Line, say: Words) -> str:
    if score.unit == "chips":
        return say("count.net_chips", count=abs(line.total), net=say.signed(line.total))
    if score.unit:
        return say(f"count.{score.unit}", count=line.total)
    return say("running.place", place=say.number(line.average_place))


def fresh_start_button(table: Table, score: RunningScore | None, say: Words) -> list[Control]:
    return [buttons.fresh_start(say, table.id)] if score and len(score.asked_afresh) < len(score.lines) else []
