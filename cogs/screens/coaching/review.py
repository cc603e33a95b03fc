"""One step of a review."""

from collections.abc import Sequence

from bot.cpu import hints
from bot.cpu.review import Review
from bot.game.cards import Move
from bot.game.round import Round
from bot.tables.table import Ending, Table
from cogs import buttons
from cogs.screens.coaching.hints import reason
from cogs.screens.common.cards import Suits, board_picture, in_row_order
from cogs.screens.common.names import seat_names
from cogs.screens.common.parts import Control, Screen, layout, paragraphs, small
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
    own: bool = True,
) -> Screen:
    """The review of move `step` of round `number`, both counted from 1. Step 0 is the turning point.

    `own` means that the reader played this seat, so they get a hint's reasons and the buttons to try again.
    """
    names, moves, deck = seat_names(table, say), len(review.verdicts), table.seats[review.seat].preferences.deck
    suits, index = suits.in_deck(deck), min(step, moves) - 1 if step else review.turning_point
    before, after = review.round.positions()[index : index + 2]
    turn = after.history[-1].seen_by(review.seat)
    line = "review.turning_point" if review.key_moves and index == review.turning_point else "review.step"
    held = suits.cards(in_row_order(before.layout, before.hands[review.seat]))
    text = paragraphs(
        [
            say("review.title_round" if rounds > 1 else "review.title", number=number, rounds=rounds),
            *_overview(table, review, names, say),
        ],
        [
            say(
                line,
                number=index + 1,
                moves=moves,
                turn=suits.turn(turn, names[turn.seat], names[turn.to or 0], say=say),
            ),
            *_verdict(review, before, names, suits, own, say),
            small(say("review.holding", name=names[review.seat], cards=held)) if held else None,
        ],
    )
    practice: list[Control] = [
        buttons.retry.but(enabled=index in review.choices and turn.seat == review.seat)(say, table.id, number, index),
        buttons.swap_hands(say, table.id, number),
    ]
    others: list[Control] = [
        buttons.review.but("previous_round", enabled=number > 1)(say, table.id, number - 1, 0, "earlier"),
        buttons.review.but("later_round", enabled=number < rounds)(say, table.id, number + 1, 0, "later"),
    ]
    rows = _steps(table, review, number, index, say), practice if own else [], others if rounds > 1 else []
    return layout(text, *rows, picture=board_picture(after.layout, [turn], table.options.board, deck, say=say))


def _steps(table: Table, review: Review, number: int, index: int, say: Words) -> list[Control]:
    earlier, later = [at for at in review.steps if at < index], [at for at in review.steps if at > index]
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


def _overview(table: Table, review: Review, names: Sequence[str], say: Words) -> list[str | None]:
    name, history, exact = names[review.seat], review.round.history, review.winnable is not None
    lines = [
        say(
            "review.estimates" if not exact else "review.winnable" if review.winnable else "review.unwinnable",
            name=name,
        )
    ]
    for seat in sorted({history[key].seat for key in review.key_moves}, key=lambda seat: seat == review.seat):
        slips = [str(key + 1) for key in review.key_moves if history[key].seat == seat]
        key = "review.slips" if exact else "review.weaker_moves"
        lines.append(say(key, name=names[seat], moves=say.listed(slips), count=len(slips)))
    if not review.key_moves:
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
    index = len(before.history)
    verdict, turn = review.verdicts[index], review.round.history[index]
    mine = turn.seat == review.seat
    if verdict.places:
        made, best = (say.number(place) for place in verdict.places)
    else:
        made, best = (say.percent(chance) for chance in verdict.chances or (0, 0))

    def named(move: Move) -> str:
        return suits.move(before.view(), move, say)

    def why(move: Move) -> str | None:
        if not (own and mine and index in review.choices):
            return None
        return say("review.why", move=named(move), reason=reason(hints.explain(before.view(), move), names, suits, say))

    if index == len(review.verdicts) - 1 and review.round.winner == turn.seat and review.round.out == (turn.seat,):
        return [say("review.went_out", mover=names[turn.seat])]
    kind = "handed" if verdict.kind == "threw" and not mine else verdict.kind
    said = say(
        f"review.{kind}",
        name=names[review.seat],
        mover=names[turn.seat],
        better=say.listed(map(named, verdict.better), "or") if verdict.better else None,
        estimate=say("review.place" if verdict.places else "review.chance", figure=made),
        best=best,
    )
    if verdict.kind == "best" and turn.move in verdict.better:
        said = say("review.agreed", estimate=say("review.place" if verdict.places else "review.chance", figure=made))
    if verdict.kind == "threw":
        return [_harm(before, turn.move, names, suits, say), said, why(verdict.better[0])]
    return [said, why(verdict.better[0] if verdict.kind == "weaker" else turn.move)]


def _harm(before: Round, move: Move, names: Sequence[str], suits: Suits, say: Words) -> str | None:
    rival = 1 - (before.turn or 0)
    if harm := hints.harm(before, move, rival):
        key = "review.freed" if harm.was_stuck else "review.opened"
        return say(key, card=suits.cards([harm.card]), rival=names[rival])
    return None
