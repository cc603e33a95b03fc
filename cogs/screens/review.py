"""One step of a review."""

from collections.abc import Sequence

from bot.cpu.review import Review
from bot.game.cards import PASS
from bot.tables.table import Table
from cogs.screens.cards import Suits, board_picture, in_row_order
from cogs.screens.names import listed, seat_names
from cogs.screens.parts import PRIMARY, Screen, button, layout, paragraphs
from cogs.wording import say


def review_step(table: Table, review: Review, number: int, rounds: int, step: int, suits: Suits) -> Screen:
    """Move `step` of round `number`, both counted from 1. Step 0 is the turning point."""
    names, moves = seat_names(table), len(review.verdicts)
    index = min(step, moves) - 1 if step else review.turning_point
    before, after = review.round.positions()[index : index + 2]
    turn, keys = after.history[-1], [key + 1 for key in review.key_moves]
    exact, name = review.winnable is not None, names[review.seat]

    summary = say(
        "review.estimates" if not exact else "review.winnable" if review.winnable else "review.unwinnable",
        name=name,
    )
    if keys:
        overview = say("review.key_moves", moves=listed(map(str, keys)), count=len(keys))
    else:
        overview = say("review.no_key_moves" if exact else "review.no_weaker_moves")
    line = "review.turning_point" if keys and index == review.turning_point else "review.step"
    held = suits.cards(in_row_order(before.layout, before.hands[review.seat]))
    text = paragraphs(
        [
            say("review.title_round" if rounds > 1 else "review.title", number=number, rounds=rounds),
            summary,
            overview,
        ],
        [
            say(line, number=index + 1, moves=moves, turn=suits.turn(turn, names[turn.seat])),
            _verdict(review, index, names, suits),
        ],
        say("review.holding", name=name, cards=held),
    )

    here = ("review", table.id, number)
    next_key = next((key for key in keys if key > index + 1), keys[0] if keys else 0)
    steps = [
        button("first", *here, 1, "first", enabled=index > 0),
        button("previous", *here, index, "back", enabled=index > 0),
        button("next", *here, index + 2, "on", enabled=index + 1 < moves, style=PRIMARY),
        button("key_move", *here, next_key, "key", enabled=next_key not in (0, index + 1)),
    ]
    others = [
        button("previous_round", "review", table.id, number - 1, 0, "earlier", enabled=number > 1),
        button("later_round", "review", table.id, number + 1, 0, "later", enabled=number < rounds),
    ]
    picture = board_picture(after.layout, [turn], table.options.board)
    return layout(text, steps, others if rounds > 1 else [], picture=picture)


def _verdict(review: Review, index: int, names: Sequence[str], suits: Suits) -> str:
    verdict, own = review.verdicts[index], review.round.history[index].seat == review.seat
    better = [say("review.pass") if move is PASS else suits.cards([move]) for move in verdict.better]
    made, best = verdict.chances or (0, 0)
    return say(
        "review.handed" if verdict.kind == "threw" and not own else f"review.{verdict.kind}",
        name=names[review.seat],
        mover=names[review.round.history[index].seat],
        better=listed(better, "or") if better else None,
        made=f"{made:.0%}",
        best=f"{best:.0%}",
    )
