"""The private hand, which can be played without the board. Its cards and buttons come from the seat's own view."""

from collections.abc import Sequence

from bot.cpu.hints import Hint
from bot.game.cards import PASS, Card, pips
from bot.game.turns import Ask
from bot.game.view import SeatView
from bot.tables import leaving, play
from bot.tables.stages import FEW_MOVES
from bot.tables.table import Table
from cogs import buttons
from cogs.screens.common.cards import Suits, direction, in_row_order
from cogs.screens.common.names import ROOMY_HAND, names_in_a_list
from cogs.screens.common.parts import Screen, dotted, layout, paragraphs, small
from cogs.screens.tables import options, scoresheet, seats
from cogs.screens.tables.daily import last_mistake
from cogs.screens.tables.hand_controls import FULL_HAND, all_controls
from cogs.screens.tables.hints import hint_text
from cogs.screens.tables.recent_moves import moves_since_tap
from cogs.screens.tables.result import Aftermath, result
from cogs.screens.tables.rows import own_rows, rows_in_words
from cogs.wording import Words


def hand(
    table: Table,
    seat: int,
    suits: Suits,
    say: Words,
    *,
    notice: str | None = None,
    hint: Hint | None = None,
    confirm_foul: bool = False,
    why_private: str | None = None,
    after: Aftermath | None = None,
) -> Screen:
    """A seat's hand, or the result once the round is over."""
    wishes = table.seats[seat].preferences
    suits = suits.at(table).for_reader(wishes)
    if table.turn is None:
        return result(table, seat, suits, notice, after or Aftermath(), say)

    view, names = table.play.round.view(seat), names_in_a_list(table, say, ROOMY_HAND)
    notice = notice or last_mistake(table, names, suits, say)
    if hint:
        notice = hint_text(hint, view, names, suits, say)
    if confirm_foul:
        notice = say("hand.confirm_foul", count=view.choices_left)
    asked, (rows, legend) = view.asked, rows_and_legend(view, wishes.rows, suits, say)
    helping = () if hint or confirm_foul else _help(table, view, asked, legend, say, roomy=not notice)
    news = [*_seats(table, view, names, suits, say), *_notes(table, view, names, suits, say)]
    lines = [
        _heading(table, view, asked, names, say),
        small(dotted(options.occasion(table, say, why_private), _stakes(table, view, names, say))),
        # On a narrow screen, the rows must be in view together with the buttons.
        *([*news, *rows] if wishes.rows == "text" else [*rows, *news]),
        f"> {notice}" if notice else None,
        small(say.sentences(*helping, _hint_cost(table, view, say))),
    ]
    return layout(paragraphs(lines), *all_controls(table, view, asked, confirm_foul, suits, say))


def replaced(table: Table, say: Words) -> Screen:
    """The notice that an old hand message shows once a newer hand has been sent."""
    return layout(say("hand.replaced"), [buttons.my_hand.but(style=buttons.PLAIN)(say, table.id)])


def rows_and_legend(view: SeatView, style: str, suits: Suits, say: Words) -> tuple[list[str], str]:
    """The rows, and the key of the sentence that explains them."""
    if style == "text":
        return rows_in_words(view, say), "hand.legend_buttons"
    rows, drawn = own_rows(view, suits)
    return rows, "hand.legend" if drawn else "hand.legend_text"


def _heading(table: Table, view: SeatView, asked: Ask, names: Sequence[str], say: Words) -> str:
    if table.seats[view.seat].away:
        return say("hand.away")
    if asked is Ask.NOTHING:
        return say("hand.waiting" if view.counts[view.seat] else "hand.watching", name=names[view.turn or 0])
    if view.must_open:
        return say("hand.opens", rank=view.layout.start_face)
    if view.layout.undecided:
        return say("hand.opens_any")
    return say(f"asked.{asked}", receiver=names[view.receiver or 0])


def _stakes(table: Table, view: SeatView, names: Sequence[str], say: Words) -> str:
    clock = say("hand.passes_soon") if table.passes_by_itself else seats.time_left(table, say)
    return dotted(
        seats.round_of(table, say),
        scoresheet.pot(table, table.sheet, names, say),
        clock if view.turn == view.seat else None,
    )


def _seats(table: Table, view: SeatView, names: Sequence[str], suits: Suits, say: Words) -> list[str]:
    """One line per seat, in the order of play, ending with that seat's moves since this player's last tap."""
    sheet, side = table.sheet, view.rules.side(view.seat, view.players)
    moves = moves_since_tap(table, view, names, suits, say)
    # A full hand with the first turn's help overflows a phone, and the player's own line says nothing yet.
    crowded = len(view.hand) >= FULL_HAND and table.play.round_number == 1 and view.seat not in moves
    return [
        dotted(
            say("name.you_bold") if index == view.seat else names[index],
            say("seat.partner") if index in side[1:] else None,
            seats.holding(view, view.counts, index, say),
            scoresheet.total_so_far(table, sheet, index, say),
            scoresheet.absence(table, index, say) if index != view.seat else None,
            moves.get(index),
        )
        for index in ((view.seat + step) % view.players for step in range(int(crowded), view.players))
    ]


def _notes(table: Table, view: SeatView, names: Sequence[str], suits: Suits, say: Words) -> list[str | None]:
    own, layout_ = table.seats[view.seat], view.layout
    dead = in_row_order(layout_, view.killed & view.hand)
    return [
        *(
            f"{suits.icon(card.suit)} {way}"
            for card in sorted(layout_.open_cards())
            if (way := direction(layout_, card.suit, say))
        ),
        say("hand.joker_move" if view.turn == view.seat and view.joker_moves else "hand.joker")
        if view.has_joker
        else None,
        _face_down(view.discards, suits, say) if view.discards else None,
        say("hand.dead", cards=suits.cards(dead)) if dead else None,
        _last_round(table, view, say),
        seats.joining(table, say),
        seats.votes(table, names, say),
        _timed_out(table, view.seat, say) if own.timeouts and not own.away and table.clocked else None,
        say("hand.still_a_loss") if own.quit else say("hand.come_back") if own.away else None,
        _moves_needed(table, view.seat, say),
        say("daily.decided") if table.play.decided else None,
    ]


def _moves_needed(table: Table, seat: int, say: Words) -> str | None:
    """What hangs on a person's first few moves, where that matters."""
    needed = FEW_MOVES - table.play.own_moves[seat]
    if leaving.left_alone(table, seat):
        return say("hand.play_on" if needed > 0 else "hand.may_claim", count=FEW_MOVES)
    mostly_a_cpu = table.clocked and table.moves_made_for(seat) > table.play.own_moves[seat]
    return (
        say("hand.must_move", count=FEW_MOVES) if needed > 0 and mostly_a_cpu and not table.seats[seat].quit else None
    )


def _face_down(cards: Sequence[Card], suits: Suits, say: Words) -> str:
    return say("hand.face_down", cards=suits.cards(cards), pips=say("count.pips", count=pips(cards)))


def _timed_out(table: Table, seat: int, say: Words) -> str:
    if leaving.can_claim(table, seat):
        return say("hand.timed_out_claims")
    return say("hand.timed_out_alone" if leaving.alone(table, table.seats[seat].user_id) else "hand.timed_out")


def _last_round(table: Table, view: SeatView, say: Words) -> str | None:
    """The last round's score, which this player may have missed, since a table deals its next round by itself."""
    score = table.seats[view.seat].last_score
    if score is None or table.play.taps[view.seat] >= 0 or not table.clocked or view.rules.score_kind == "none":
        return None
    return small(say("hand.last_round", score=scoresheet.figure(table.sheet, score, say)))


def _help(table: Table, view: SeatView, asked: Ask, legend: str, say: Words, *, roomy: bool) -> list[str | None]:
    """Help for this turn. Until the first tap it includes the goal and the legend, if `roomy` (there is no notice)."""
    legal, first = view.legal_moves(), table.play.round_number == 1 and table.play.taps[view.seat] < 0
    runs = view.rules.runs and any(move is not PASS and len(view.layout.path_to(move)) > 1 for move in legal)
    return [
        options.goal(view.rules, view.layout, say) if first and roomy else None,
        say(legend) if first and roomy else None,
        say("daily.promise") if first and table.occasion.counts == "daily" else None,
        say(f"asked_help.{asked}") if asked in (Ask.GIVE, Ask.DISCARD, Ask.BURST) else None,
        say("hand.how_runs") if runs else None,
    ]


def _hint_cost(table: Table, view: SeatView, say: Words) -> str | None:
    costly = table.rated and play.hints_allowed(table) and len(view.legal_moves()) > 1
    return say("hand.hinted" if table.play.hinted else "hand.hint_cost") if costly else None
