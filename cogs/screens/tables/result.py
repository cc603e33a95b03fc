"""The hand once a round or a game is over: how it went, and what to do next."""

from collections.abc import Sequence
from functools import singledispatch
from typing import Final, NamedTuple

from bot.achievements.record import Record
from bot.achievements.remarks import true_remarks
from bot.cpu import expert
from bot.cpu.levels import Level, available_levels
from bot.days import end_of
from bot.stats.service import DailyResult
from bot.stats.streaks import MILESTONES
from bot.tables import leaving
from bot.tables.occasions import DailyDeal, Occasion, TournamentGame
from bot.tables.running_score import RunningScore
from bot.tables.stages import Ending
from bot.tables.table import Report, Seat, Table
from cogs import buttons
from cogs.screens.achievements import announced, climb_button
from cogs.screens.common.cards import Suits
from cogs.screens.common.names import ROOMY_HAND, names_in_a_list
from cogs.screens.common.parts import Control, Screen, dotted, layout, paragraphs, small
from cogs.screens.tables import options, scoresheet, seats
from cogs.screens.tables.board import review_button
from cogs.screens.tables.daily import daily_outcome, last_mistake
from cogs.screens.tables.recent_moves import in_one_line, moves_between
from cogs.screens.tables.running_score import score_button, score_so_far
from cogs.screens.tables.triumph import win_picture
from cogs.wording import Words

#: Wins against one level before the next is offered.
WINS_BEFORE_NEXT_LEVEL: Final = 3

#: Besides Rematch, Review and Share.
_MOST_OFFERS: Final = 2
#: With more moves than this since the player's last tap, the result only counts them.
_MOST_MOVES_TOLD: Final = 4
#: A loss by no more cards than this is called close.
_CLOSE: Final = 3


class Aftermath(NamedTuple):
    """What a finished game's result shows or offers that the table does not hold."""

    #: The person has yet to try today's deal.
    offer_daily: bool = False
    offer_share: bool = True
    #: It is the person's first loss.
    offer_lessons: bool = False
    score: RunningScore | None = None
    #: For a daily deal: the result and the id of the attempt that counted.
    daily: DailyResult | None = None
    first_attempt: int | None = None
    #: For a tournament's game: the person is still in it, and it has another for them to play.
    more_to_play: bool = True
    #: The person's achievements, unless older games are still being gone over.
    record: Record | None = None


#: The lines and the rows of buttons that follow a result.
_Sequel = tuple[list[str], list[list[Control]]]


def result(table: Table, seat: int, suits: Suits, notice: str | None, after: Aftermath, say: Words) -> Screen:
    lines, rows = (
        _sequel(table.occasion, table, seat, after, say) if table.ending else ([], [_between_rounds(table, seat, say)])
    )
    names, own = names_in_a_list(table, say, ROOMY_HAND), table.seats[seat]
    yours = [say("name.you_bold") if index == seat else name for index, name in enumerate(names)]
    heading = [
        _heading(table, seat, names, say),
        small(dotted(options.occasion(table, say), seats.round_of(table, say))),
    ]
    sheet = [
        *scoresheet.lines(table, yours, suits, say, seat),
        scoresheet.pot(table, table.sheet, names, say),
        score_so_far(table, after.score, names, say),
        small(_last_moves(table, seat, names, yours, suits, say)),
    ]
    game = after.record.of(table.id) if after.record else None
    coach = [
        # The lines about a daily deal already name the slip.
        _coaching(table, seat, own.report, say)
        if own.report and not (table.play.mistakes or (table.id == after.first_attempt and own.report.own_slip))
        else None,
        last_mistake(table, names, suits, say) if table.play.lives == 0 else None,
        _remark(table, game.remark, say) if game and game.remark else None,
        small(say("achievements.hinted")) if game and table.took_hint(seat) and seat in table.people_who_won else None,
        *lines,
        say("hand.waiting_for_others") if _waits_for_others(table, own) else None,
        seats.next_deal(table, say),
        seats.joining(table, say),
        seats.votes(table, names, say),
        f"> {notice}" if notice else None,
    ]
    earned = announced(after.record, game, say) if after.record and game else []
    picture = None if table.occasion.has_board else win_picture(table, say)
    # After the last life the round is played out for Review, and its score is not the person's.
    text = paragraphs(heading + sheet if table.play.lives else heading, coach, earned)
    return layout(text, *rows, _study(table, own, after, say), picture=picture)


def _last_moves(
    table: Table, seat: int, names: Sequence[str], yours: Sequence[str], suits: Suits, say: Words
) -> str | None:
    view, tapped = table.play.round.view(seat), table.play.taps[seat]
    if len(view.history) - tapped - 1 > _MOST_MOVES_TOLD:
        has_review = not expert.loader.why_unavailable()
        return say("result.many_moves", first=tapped + 2, last=len(view.history)) if has_review else None
    moves = moves_between(view, tapped + 1, len(view.history), names, suits, say, tapped=tapped)
    return say("result.last_moves", moves=in_one_line(moves, yours, say)) if moves else None


def _heading(table: Table, seat: int, names: Sequence[str], say: Words) -> str:
    if seat in table.people_who_won:
        return say("hand.won" if seat in table.sheet.winners else "late.won")
    if not table.play.lives:
        return say("daily.no_lives")
    if table.ending is Ending.FORFEITED and table.against_cpus and not table.seats[seat].timeouts:
        return say("hand.resigned" if table.occasion.counts else "hand.lost")
    return "### " + scoresheet.outcome(table, names, say)


def _coaching(table: Table, seat: int, report: Report, say: Words) -> str | None:
    """The one thing most worth knowing about the round. Review has the rest."""
    round_, judged = table.play.round, report.marks.replace("-", "")
    left, dealt = round_.cards_left[seat], len(round_.dealt[seat])
    if report.turning_point and report.own_slip:
        key = "coach.turned_estimated" if report.winnable is None else "coach.turned_own"
    elif round_.winner is None or any(one.forfeits for one in table.seats):
        key = None
    elif not report.marks:
        key = "coach.no_choice"
    elif report.winnable is None:
        key = None if "w" in judged else "coach.agreed"
    elif round_.winner == seat:
        key = "coach.turned_rival" if report.turning_point else "coach.kept"
    else:
        key = None if judged else "coach.close" if left <= _CLOSE else "coach.tough"
    sentence = key and say(key, number=report.turning_point, count=left, laid=dealt - left, dealt=dealt)
    return sentence if table.single_round or not sentence else say("coach.in_last_round", sentence=sentence)


def _remark(table: Table, name: str, say: Words) -> str | None:
    if not ((remark := true_remarks(table).get(name)) and (speaker := table.rivals[remark.speaker])):
        return None
    return say("remark.said", name=f"{speaker.face} {speaker.name}", words=say(f"remark.{name}", count=remark.figure))


def next_level(table: Table) -> Level | None:
    rival = table.top_rival if table.occasion.personal else None
    return next((one for one in available_levels() if rival and one.rung > rival.rung), None)


def level_below(table: Table) -> Level | None:
    rival = table.top_rival if table.occasion.personal else None
    return next((one for one in reversed(Level) if rival and one.rung < rival.rung), None)


def _other_rival(table: Table, seat: int, record: Record | None, say: Words) -> list[Control]:
    """A step up after a win, or down after a loss. One on one, it is to a rival who is yet to be beaten."""
    own, met = table.seats[seat], table.ladder_rival if table.occasion.personal else None
    unbeaten = record.unbeaten if record and met else []
    below = [one for one in unbeaten if met and one.rung < met.rung]
    if table.sheet.lines[seat].outcome == "loss":
        if below or not (level := level_below(table)):
            return [climb_button(one, table.id, say) for one in below[:1]]
        return [buttons.easier.but(level=say(f"level.{level}"))(say, table.id)]
    above = [one for one in unbeaten if met and one.rung > met.rung]
    outgrown = own.win and ((own.win.at_level or 0) >= WINS_BEFORE_NEXT_LEVEL or own.rating_note == "ceiling")
    if outgrown and not above and (level := next_level(table)):
        return [buttons.harder.but(level=say(f"level.{level}"))(say, table.id)]
    return [climb_button(one, table.id, say) for one in (above or below)[:1]]


@singledispatch
def _sequel(_occasion: Occasion, table: Table, seat: int, after: Aftermath, say: Words) -> _Sequel:
    if not table.occasion.offers_rematch:
        lines = [] if table.occasion.counts else [say("result.counts_nowhere")]
        return lines, [[buttons.play.but("new_game")(say), review_button(table, say)]]
    own = table.seats[seat]
    row: list[Control] = [buttons.rematch(say, table.id), review_button(table, say)]
    row += score_button(table, after.score, say)
    if not table.occasion.has_board and after.offer_share:
        row.append(buttons.share_result(say, table.id))
    more = _other_rival(table, seat, after.record, say)
    if after.offer_daily:
        more.append(buttons.daily.but("daily", style=buttons.PLAIN)(say))
    if own.report and own.report.winnable is False and not own.win:
        more.append(buttons.swap_hands(say, table.id, table.play.round_number))
    return [], [row, more[:_MOST_OFFERS]]


@_sequel.register
def _after_daily(deal: DailyDeal, table: Table, _seat: int, after: Aftermath, say: Words) -> _Sequel:
    counted = [say("daily.result", **daily_outcome(after.daily, say))] if after.daily else []
    if after.daily and after.daily.streak in MILESTONES and table.id == after.first_attempt:
        counted.append(say("daily.milestone", days=say("count.days", count=after.daily.streak)))
    looks, practise = [review_button(table, say), buttons.days_results(say, deal.day)], buttons.practise(say, deal.day)
    rows: list[list[Control]] = [[*[buttons.share(say, deal.day)] * after.offer_share, *looks], [practise]]
    if after.first_attempt and after.first_attempt != table.id:
        rows = [
            [practise, *looks],
            [buttons.share.but("share_first")(say, deal.day)] * after.offer_share,
            [buttons.review.but("review_first")(say, after.first_attempt, 1, 0, "open")],
        ]
    return [*counted, say("daily.next", due=round(end_of(deal.day)))], rows


@_sequel.register
def _after_tournament_game(game: TournamentGame, table: Table, _seat: int, after: Aftermath, say: Words) -> _Sequel:
    onward = [buttons.compete.but("my_table" if game.has_board else "next_deal")(say, game.tournament_id)]
    look_back = review_button(table, say) if game.has_board else buttons.compare(say, game.tournament_id)
    return [], [[*onward * after.more_to_play, buttons.ranks(say, game.tournament_id, 1, "open"), look_back]]


def _study(table: Table, own: Seat, after: Aftermath, say: Words) -> list[Control]:
    return [
        *([buttons.own_slip(say, table.id)] if own.report and own.report.puzzle else []),
        *([buttons.learn(say, 0)] if after.offer_lessons else []),
    ]


def _waits_for_others(table: Table, own: Seat) -> bool:
    return own.ready and not table.ending and any(seat.present and not seat.ready for seat in table.seats)


def _between_rounds(table: Table, seat: int, say: Words) -> list[Control]:
    own = table.seats[seat]
    if own.away:
        return [buttons.take_back(say, table.id)]
    row = [
        buttons.next_round.but(enabled=not _waits_for_others(table, own))(say, table.id, table.play.round_number),
        review_button(table, say),
    ]
    if leaving.can_claim(table, seat):
        row.append(buttons.claim(say, table.id))
    elif seats.voting(table):
        row.append((buttons.withdraw if own.wants_end else buttons.agree)(say, table.id))
    return row
