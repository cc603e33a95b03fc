"""The score that the same people keep from one game to the next."""

from collections.abc import Mapping, Sequence

from bot.tables.running_score import Line, RunningScore
from bot.tables.table import Table
from cogs import buttons
from cogs.screens.common.parts import Control, dotted, paragraphs
from cogs.wording import Words


def games_won(score: RunningScore, named: Mapping[int, str], say: Words) -> str:
    """A pair's wins. `named` has their names by user id."""
    (first, second), wins = named.values(), (score.lines[one].wins if one in score.lines else 0 for one in named)
    return say("board.series", first=first, second=second, score="–".join(map(str, wins)))


def score_so_far(table: Table, score: RunningScore | None, names: Sequence[str], say: Words) -> str | None:
    """The running score, or else that the game was voided. During a game, it is only a pair's wins."""
    if score is None:
        points_stay = say("moderate.points_stay") if table.occasion.tournament_id else None
        return say.sentences(say("board.voided"), points_stay) if table.play.voided else None
    named = {seat.user_id: name for seat, name in zip(table.seats, names, strict=True) if seat.user_id}
    if not table.ending:
        return games_won(score, named, say)
    lines = [(name, score.lines[user_id]) for user_id, name in named.items()]
    title = f"**{say('running.title', count=score.games)}**"
    if len(table.seats) == 2:
        told = [games_won(score, named, say)]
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
