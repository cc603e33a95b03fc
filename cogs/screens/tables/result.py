"""The hand once a round or a game is over: how it went, and what to do next."""

from collections.abc import Sequence
from typing import Final

from bot.cpu import expert
from bot.cpu.levels import Level
from bot.stats.service import DailyResult
from bot.tables import leaving
from bot.tables.table import Ending, Report, Seat, Table
from cogs import buttons
from cogs.screens.common.cards import Suits
from cogs.screens.common.names import seat_names
from cogs.screens.common.parts import Control, Screen, dotted, layout, paragraphs, small
from cogs.screens.tables import options, scoresheet, seats
from cogs.screens.tables.board import review_button
from cogs.screens.tables.daily import daily_controls, daily_lines
from cogs.screens.tables.recent_moves import moves_since_tap
from cogs.screens.tables.rows import own_rows
from cogs.wording import Words

#: Wins against one level before the next is offered.
WINS_BEFORE_NEXT_LEVEL: Final = 3


def result(
    table: Table,
    seat: int,
    suits: Suits,
    notice: str | None,
    daily: DailyResult | None,
    first_attempt: int | None,
    say: Words,
) -> Screen:
    view, names, own = table.dealt[1].view(seat), seat_names(table, say), table.seats[seat]
    yours = [say("name.you_bold") if index == seat else name for index, name in enumerate(names)]
    moves = moves_since_tap(table, view, names, suits, say)
    last = say("format.semicolon").join(
        say("result.moves_of", name=yours[index], deeds=deeds) for index, deeds in moves.items()
    )
    top = [_heading(table, seat, names, say), small(dotted(options.occasion(table, say), seats.round_of(table, say)))]
    sheet = [
        *scoresheet.lines(table, yours, suits, say),
        scoresheet.pot(table, table.sheet, names, say),
        scoresheet.series(table, names, say),
        small(say("result.last_moves", moves=last)) if moves else None,
    ]
    coach = [
        *(_report(table, own.report, say) if own.report else ()),
        _milestone(table, own, say),
        *daily_lines(table, daily, say),
        say("result.counts_nowhere") if table.mode.counts is None and not table.day else None,
        say("hand.waiting_for_others") if _waits_for_others(table, own) else None,
        seats.next_deal(table, say),
        seats.votes(table, names, say),
        f"> {notice}" if notice else None,
    ]
    # With many seats or moves to list, the rows of cards would not fit in the message.
    rows = own_rows(view, suits)[0] if view.players <= 4 and len(last) < 400 else []
    return layout(paragraphs([*top, *rows, *sheet], coach), *_controls(table, seat, first_attempt, say))


def _heading(table: Table, seat: int, names: Sequence[str], say: Words) -> str:
    if table.sheet.lines[seat].outcome == "win":
        return say("hand.won")
    if table.ending is Ending.FORFEITED and table.against_cpus and not table.seats[seat].timeouts:
        return say("hand.resigned" if table.mode.counts else "hand.lost")
    return "### " + scoresheet.outcome(table, names, say).removeprefix("🏆 ")


def _report(table: Table, report: Report, say: Words) -> list[str | None]:
    right, judged = report.marks.count("r"), len(report.marks.replace("-", ""))
    exact, share = report.winnable is not None, say.percent(right / judged) if judged else ""
    if report.turning_point is None or any(seat.forfeits for seat in table.seats):
        turned = None
    else:
        slip = "estimated" if not exact else "own" if report.own_slip else "rival"
        turned = say(f"coach.turned_{slip}", number=report.turning_point)
    return [
        None if table.single_round else say("coach.last_round"),
        say("coach.winnable" if report.winnable else "coach.unwinnable") if exact else None,
        say("coach.rival_slipped") if judged and report.winnable is False else None,
        say("coach.right" if exact else "coach.agreed", right=right, count=judged, share=share) if judged else None,
        None
        if judged or table.dealt[1].winner is None
        else say("coach.no_chance" if report.marks else "coach.no_choice"),
        turned,
    ]


def _milestone(table: Table, own: Seat, say: Words) -> str | None:
    if own.win and own.win.number == 1:
        return say("coach.first_win")
    if own.win and own.win.at_level == 1:
        return say("coach.first_at_level", level=say(f"level.{table.top_level}"))
    return None


def next_level(table: Table) -> Level | None:
    above = list(Level)[table.top_level.rung + 1 :] if table.top_level and table.mode.personal else []
    lacks_expert = expert.why_unavailable(expert.part_for(table.options.rules))
    return above[0] if above and not (above[0] is Level.EXPERT and lacks_expert) else None


def _controls(table: Table, seat: int, first_attempt: int | None, say: Words) -> list[list[Control]]:
    own = table.seats[seat]
    if not table.ending:
        return [_between_rounds(table, seat, say)]
    if table.mode.sequel == "daily":
        return daily_controls(table, first_attempt, say)
    if table.fixture:
        event_id, seated = table.fixture.tournament_id, table.mode.has_board
        onward = buttons.compete.but("my_table" if seated else "next_deal")(say, event_id)
        look_back = review_button(table, say) if seated else buttons.compare(say, event_id)
        return [[onward, buttons.ranks(say, event_id, 1, "open"), look_back]]
    if table.mode.sequel == "review":
        return [[buttons.play.but("new_game")(say), review_button(table, say)]]
    row: list[Control] = [buttons.rematch(say, table.id), review_button(table, say)]
    if not table.mode.has_board:
        row.append(buttons.share_result(say, table.id))
    more: list[Control] = []
    outgrown = own.win and ((own.win.at_level or 0) >= WINS_BEFORE_NEXT_LEVEL or own.rating_note == "ceiling")
    if outgrown and (level := next_level(table)):
        more.append(buttons.harder.but(level=say(f"level.{level}"))(say, table.id))
    if own.report and own.report.winnable is False and not own.win:
        more.append(buttons.swap_hands(say, table.id, table.round_number))
    return [row, more]


def _waits_for_others(table: Table, own: Seat) -> bool:
    return own.ready and not table.ending and any(seat.present and not seat.ready for seat in table.seats)


def _between_rounds(table: Table, seat: int, say: Words) -> list[Control]:
    own = table.seats[seat]
    if own.away:
        return [buttons.take_back(say, table.id)]
    row = [
        buttons.next_round.but(enabled=not _waits_for_others(table, own))(say, table.id, table.round_number),
        review_button(table, say),
    ]
    if leaving.can_claim(table, seat):
        row.append(buttons.claim(say, table.id))
    elif seats.votes(table, seat_names(table, say), say):
        row.append((buttons.withdraw if own.wants_end else buttons.agree)(say, table.id))
    return row
