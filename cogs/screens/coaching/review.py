"""One step of a review."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from bot.cpu.daily import LIVES
from bot.cpu.reasons import why_worse
from bot.cpu.review import Review
from bot.game.cards import Move
from bot.game.round import Round
from bot.game.turns import Turn
from bot.game.view import SeatView
from bot.tables.stages import Ending
from bot.tables.table import Table
from cogs import buttons
from cogs.screens.common.cards import Suits, board_picture
from cogs.screens.common.names import bold, seat_names
from cogs.screens.common.parts import Control, Screen, layout, paragraphs, small
from cogs.screens.tables.hints import worded
from cogs.screens.tables.options import game_name, in_force
from cogs.screens.tables.recent_moves import in_one_line, moves_between
from cogs.wording import Words


def review_step(
    table: Table,
    review: Review,
    number: int,
    rounds: int,
    step: int,
    suits: Suits,
    say: Words,
    *,
    own: bool,
) -> Screen:
    """The review of move `step` of round `number`, both counted from 1. Step 0 is the turning point.

    `own` means that the reader played this seat, so they get a hint's reasons and the buttons to try again.
    """
    names, moves, deck = seat_names(table, say), len(review.verdicts), table.seats[review.seat].preferences.deck
    index = min(step, moves) - 1 if step else review.turning_point
    suits = suits.for_reader(table.seats[review.seat].preferences) if own else suits.in_deck(deck)
    movers = [
        say("deed.automatic", deed=names[turn.seat]) if at in review.unchosen else names[turn.seat]
        for at, turn in enumerate(review.round.history)
    ]
    before, after = review.round.positions()[index : index + 2]
    turn = after.history[-1].seen_by(review.seat)
    line = "review.turning_point" if review.key_moves and index == review.turning_point else "review.step"
    held = suits.hand(before, review.seat)
    untold = index == moves - 1 or (number == table.play.round_number and index > table.play.taps[review.seat])
    text = paragraphs(
        [
            say("review.title_round" if rounds > 1 else "review.title", number=number, rounds=rounds),
            *_overview(table, review, names, movers, say),
        ],
        [
            say(
                line,
                number=index + 1,
                moves=moves,
                turn=suits.turn(turn, movers[index], names[turn.to or 0], say=say),
            ),
            small(_moves_skipped(review, index, names, suits, say)) if untold else None,
            *_verdict(review, before, names, suits, own, say),
            small(say("review.holding", name=names[review.seat], cards=held)) if held else None,
        ],
    )
    is_choice = index in review.choices
    own_row: list[Control] = [
        buttons.retry.but(enabled=is_choice and turn.seat == review.seat)(say, table.id, number, index),
        buttons.share_position.but(enabled=is_choice)(say, table.id, number, index + 1),
    ]
    others: list[Control] = [
        buttons.review.but("previous_round", enabled=number > 1)(say, table.id, number - 1, 0, "earlier"),
        buttons.review.but("later_round", enabled=number < rounds)(say, table.id, number + 1, 0, "later"),
    ]
    extras = [*own_row * own, buttons.round_extras(say, table.id, number)]
    rows = _steps(table, review, number, index, say), extras, others if rounds > 1 else []
    return layout(text, *rows, picture=board_picture(after.layout, [turn], table.options.board, deck, say=say))


def round_extras(game_id: int, number: int, say: Words, *, own: bool) -> Screen:
    """What few people want of a finished round."""
    return layout(say("home.more"), [*[buttons.swap_hands(say, game_id, number)] * own, buttons.record(say, game_id)])


def shared_position(table: Table, before: Round, move: Move, name: str, suits: Suits, say: Words) -> Screen:
    """A position for friends to think over, with the move that was made hidden as a spoiler."""
    view = before.view()
    text = paragraphs(
        [
            say(
                "review.position",
                name=bold(name, say),
                number=len(view.history) + 1,
                game=game_name(table.options, say),
            ),
            small(in_force(table.options, say)),
            say("review.to_play", cards=suits.hand(before, view.seat)),
            _passes_left(before, say),
            say("review.answer", move=suits.move(view, move, say)),
        ],
        suits.rows(view.layout, say),
    )
    picture = board_picture(view.layout, before.history[-1:], say=say)
    return layout(text, [buttons.play(say, table.options.rules.game)], picture=picture)


def _passes_left(position: Round, say: Words) -> str | None:
    """With two players, each can tell how many the other has left."""
    view = position.view()
    left = view.choices_left if view.rules.choice_limit else view.passes_left[view.seat]
    if view.rules.choice_limit and view.players == 2:
        return say("review.passes_left_both", own=left, other=position.view(1 - view.seat).choices_left)
    return None if left is None else say("review.passes_left", own=left)


def _moves_skipped(review: Review, index: int, names: Sequence[str], suits: Suits, say: Words) -> str | None:
    """The moves since the step before. After the player's last tap, a result only counts them."""
    first = max((at + 1 for at in review.steps if at < index), default=review.start)
    moves = moves_between(review.round.view(review.seat), first, index, names, suits, say)
    return say("review.before", moves=in_one_line(moves, names, say)) if moves else None


def _steps(table: Table, review: Review, number: int, index: int, say: Words) -> list[Control]:
    stops = sorted({*review.steps, len(review.verdicts) - 1})
    earlier, later = [at for at in stops if at < index], [at for at in stops if at > index]
    keys = sorted((key for key in review.key_moves if key != index), key=lambda key: key < index)

    def to(label: str, tag: str, targets: Sequence[int]) -> Control:
        style = buttons.PRIMARY if tag == "on" else None
        step = targets[0] + 1 if targets else 0
        return buttons.review.but(label, enabled=bool(targets), style=style)(say, table.id, number, step, tag)

    return [
        to("first", "first", earlier),
        to("previous", "back", earlier[::-1]),
        to("next", "on", later),
        to("key_move", "key", keys),
    ]


def _overview(
    table: Table, review: Review, names: Sequence[str], movers: Sequence[str], say: Words
) -> list[str | None]:
    """`movers` names who made each move, which for a person's seat may have been a CPU."""
    name, history, exact = names[review.seat], review.round.history, review.winnable is not None
    if review.start:
        key = "review.winnable_from" if review.winnable else "review.unwinnable_from"
    else:
        key = "review.winnable" if review.winnable else "review.unwinnable"
    lines = [say(key if exact else "review.estimates", name=name, number=review.start + 1)]
    faulted = [at for at in review.key_moves if at not in review.hinted]
    for mover in sorted(dict.fromkeys(movers[at] for at in faulted), key=lambda mover: mover == name):
        slips = [str(at + 1) for at in faulted if movers[at] == mover]
        key = "review.slips" if exact else "review.weaker_moves"
        lines.append(say(key, name=mover, moves=say.listed(slips), count=len(slips)))
    if taken_back := [str(one.at + 1) for one in table.play.mistakes[: LIVES - 1]]:
        lines.append(say("review.taken_back", moves=say.listed(dict.fromkeys(taken_back)), count=len(set(taken_back))))
    elif all(verdict.kind not in ("threw", "weaker") for verdict in review.verdicts[review.start :]):
        lines.append(say("review.no_slips" if exact else "review.no_weaker_moves"))
    if review.round.winner is not None:
        return [*lines]
    resigned = table.ending is Ending.FORFEITED and table.against_cpus
    outlook = {True: "review.was_winning", False: "review.was_lost", None: None}[review.still_winnable]
    stopped = say("review.resigned" if resigned else "review.cut_short", name=name, number=len(history))
    return [*lines, say.sentences(stopped, outlook and say(outlook, name=name))]


def _verdict(
    review: Review, before: Round, names: Sequence[str], suits: Suits, own: bool, say: Words
) -> list[str | None]:
    index, view = len(before.history), before.view()
    verdict, turn = review.verdicts[index], review.round.history[index]
    if verdict.places:
        made, best = (say.average(place) for place in verdict.places)
    else:
        # Samples prove nothing, so a chance is never given as certain.
        made, best = (say.percent(min(max(chance, 0.01), 0.99)) for chance in verdict.chances or (0, 0))

    def named(move: Move) -> str:
        return suits.move(view, move, say)

    if index == len(review.verdicts) - 1 and review.round.winner == turn.seat and review.round.out == (turn.seat,):
        return [say("review.went_out", mover=names[turn.seat])]
    better = say.listed(map(named, verdict.better), "or") if verdict.better else None
    if review.excuses(index) and (index in review.unchosen or verdict.kind in ("threw", "weaker")):
        excuse = say("review.unchosen" if index in review.unchosen else "review.hinted")
        return [say.sentences(excuse, say("review.needed", better=better) if verdict.kind == "threw" else None)]
    kind = "handed" if verdict.kind == "threw" and turn.seat != review.seat else verdict.kind
    estimate = say("review.place" if verdict.places else "review.chance", figure=made)
    said = say(
        "review.agreed" if kind == "best" and turn.move in verdict.better else f"review.{kind}",
        name=names[review.seat],
        mover=names[turn.seat],
        better=better,
        estimate=estimate,
        best=best,
    )
    fault = why_worse(view, turn.move, verdict.better) if verdict.kind == "threw" else None
    lines = [worded(fault, names, suits, say) if fault else None, said]
    if own and (why := review.why(view)):
        lines.append(say("review.why", move=named(why[0]), reason=worded(why[1], names, suits, say)))
    elif own and verdict.line:
        end = before.play_all(verdict.line).view(view.seat)
        lines += [say("review.line"), *line_of_play(end, index, names, suits, say)]
    return lines


def line_of_play(end: SeatView, start: int, names: Sequence[str], suits: Suits, say: Words) -> list[str]:
    """Each of two seats' moves from index `start` on, in order."""

    def deeds(turns: Sequence[Turn]) -> Iterator[str]:
        for _, group in groupby(turns, key=lambda turn: (turn.kind, turn.foul)):
            first, *rest = same = list(group)
            laid = tuple(card for turn in same for card in turn.cards)
            deed = suits.deed(first._replace(cards=laid), None, say, to_reader=False)
            yield say("deed.repeated", deed=deed, count=len(same)) if rest and not laid else deed

    sides = filter(None, (end.history[start::2], end.history[start + 1 :: 2]))
    return [say("result.moves_of", name=names[turns[0].seat], deeds=say.commas(deeds(turns))) for turns in sides]
