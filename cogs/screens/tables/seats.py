"""What the whole table knows about a seat, and about the table, while a round is in play."""

from collections.abc import Sequence

from bot.game.public import Public
from bot.game.turns import Phase
from bot.tables import latecomers
from bot.tables.table import Table
from cogs.screens.common.cards import JOKER_MARK
from cogs.screens.common.names import bold
from cogs.screens.common.parts import dotted, small
from cogs.wording import Words


def holding(public: Public, counts: Sequence[int], index: int, say: Words) -> str:
    """A seat's cards, with its passes or face-down cards where those count; or how it went out."""
    down, passes = public.face_down[index], public.passes_left[index]
    return placed(public, index, say) or dotted(
        say("count.cards", count=counts[index]),
        JOKER_MARK if public.joker_taker == index else None,
        None if passes is None else say("seat.passes_left", count=passes),
        say("seat.face_down", count=down) if down else None,
    )


def placed(public: Public, index: int, say: Words) -> str | None:
    if not (place := public.settled_places[index]):
        return None
    return say("seat.burst_in" if index in public.burst else "seat.out_in", place=say.place(place))


def awaited(table: Table, names: Sequence[str], say: Words) -> str:
    """Whose move it is, and of what kind, as far as everyone knows."""
    round_ = table.play.round
    name = names[round_.turn or 0]
    if round_.receiver is not None:
        return say("board.to_give", name=name, receiver=names[round_.receiver])
    return say("board.to_go_again" if round_.phase is Phase.AGAIN else "board.to_play", name=name)


def time_left(table: Table, say: Words) -> str | None:
    return say("board.time_left", due=round(table.turn_ends_at)) if table.clocked else None


def next_deal(table: Table, say: Words) -> str | None:
    return say("board.next_round", due=round(table.due_at or 0)) if table.clocked and not table.ending else None


def joining(table: Table, say: Words) -> str | None:
    """What changes for the others when a latecomer sits down."""
    if not (table.guests and (coming := list(latecomers.next_in(table).values()))):
        return None
    name, clock = bold(coming[0].name, say), say(f"duration.{table.options.clock}")
    said = say("late.starts_clock", name=name, value=clock) if table.against_cpus else None
    return small(say.sentences(said, say("late.rated") if table.rated else None))


def voting(table: Table) -> bool:
    """Whether someone has asked the others to end the game."""
    asked = any(seat.wants_end for seat in table.seats)
    return asked and not table.ending and sum(seat.present for seat in table.seats) > 1


def votes(table: Table, names: Sequence[str], say: Words) -> str | None:
    if not voting(table):
        return None
    asking = [name for name, seat in zip(names, table.seats, strict=True) if seat.wants_end]
    needed = sum(seat.present for seat in table.seats)
    return say("board.votes", names=say.listed(asking), count=len(asking), needed=needed)


def round_of(table: Table, say: Words) -> str | None:
    rules = table.options.match
    if table.single_round or table.ending:
        return None
    key = "board.round_to" if rules.goal else "board.round_of"
    return say(key, number=table.play.round_number, rounds=rules.rounds, target=rules.goal)
