"""The score that the same people keep from one game to the next."""

from collections.abc import Mapping, Sequence

from bot.tables.running_score import Line, RunningScore
from bot.tables.table import Table
from cogs import buttons
from cogs.screens.common.names import names_in_a_list
from cogs.screens.common.parts import Control, Screen, dotted, layout, paragraphs
from cogs.wording import Words


def games_won(score: RunningScore, named: Mapping[int, str], say: Words) -> str:
    """A pair's wins. `named` has their names by user id."""
    (first, second), wins = named.values(), (score.lines[one].wins if one in score.lines else 0 for one in named)
    return say("board.series", first=first, second=second, score="–".join(map(str, wins)))


def score_so_far(table: Table, score: RunningScore | None, names: Sequence[str], say: Words) -> str | None:
    """What a board or a result says of the running score: a pair's wins, and any votes. Or that the game is void."""
    if score is None:
        points_stay = say("moderate.points_stay") if table.occasion.tournament_id else None
        return say.sentences(say("board.voided"), points_stay) if table.play.voided else None
    named = _by_user(table, names)
    pair = games_won(score, named, say) if len(named) == 2 else None
    return paragraphs([pair, _votes(score, named, say) if table.ending else None])


def score_button(table: Table, score: RunningScore | None, say: Words) -> list[Control]:
    return [buttons.running_score(say, table.id)] if score else []


def score_page(table: Table, score: RunningScore | None, reader: int, say: Words) -> Screen:
    if score is None:
        return layout(say("running.none"))
    named = _by_user(table, names_in_a_list(table, say))
    lines = sorted(score.lines.items(), key=lambda pair: (-pair[1].wins, pair[1].average_place))
    with_figure = score.unit or len(table.seats) > 2
    told = [
        dotted(named[user_id], say("count.wins", count=line.wins), _figure(score, line, say) if with_figure else None)
        for user_id, line in lines
    ]
    text = paragraphs([f"### {say('running.title', count=score.games)}", *told], _votes(score, named, say))
    may_ask = reader in named and reader not in score.asked_afresh
    return layout(text, [buttons.fresh_start(say, table.id)] * may_ask)


def _by_user(table: Table, names: Sequence[str]) -> dict[int, str]:
    return {seat.user_id: name for seat, name in zip(table.seats, names, strict=True) if seat.user_id}


def _votes(score: RunningScore, named: Mapping[int, str], say: Words) -> str | None:
    asking = [name for user_id, name in named.items() if user_id in score.asked_afresh]
    if len(asking) == len(named):
        return say("running.afresh")
    return say("running.votes", names=say.listed(asking), count=len(asking), needed=len(named)) if asking else None


def _figure(score: RunningScore, line: Line, say: Words) -> str:
    if score.unit == "chips":
        return say("count.net_chips", count=abs(line.total), net=say.signed(line.total))
    if score.unit:
        return say(f"count.{score.unit}", count=line.total)
    return say("running.place", place=say.number(line.average_place))
