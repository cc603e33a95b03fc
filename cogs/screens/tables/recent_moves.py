"""What has happened since a player's last tap."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Final

from bot.game.turns import Act, Turn
from bot.game.view import SeatView
from bot.tables.table import Table
from cogs.screens.common.cards import Suits
from cogs.wording import Words

#: Past this many moves, suits are written as text and others' gifts omit the receiver, so that more moves fit.
_MANY: Final = 12


def moves_since_tap(table: Table, view: SeatView, names: Sequence[str], suits: Suits, say: Words) -> dict[int, str]:
    """Each seat's moves in a few words, from the player's own last tap on. The player's automatic moves are marked."""
    tapped = table.play.taps[view.seat]
    return moves_between(view, max(tapped, 0), len(view.history), names, suits, say, tapped=tapped)


def moves_between(
    view: SeatView, start: int, end: int, names: Sequence[str], suits: Suits, say: Words, *, tapped: int | None = None
) -> dict[int, str]:
    """Each seat's moves between two indexes. If `tapped` is given, the reader's other moves are marked as automatic."""
    many = end - start > _MANY
    suits, by_seat = suits.as_text() if many else suits, defaultdict[int, list[tuple[Turn, bool]]](list)
    for at, turn in enumerate(view.history[start:end], start):
        by_seat[turn.seat].append((turn, turn.seat == view.seat and tapped not in (None, at)))

    def deeds(turns: Sequence[tuple[Turn, bool]]) -> Iterator[str]:
        for (laid, automatic), group in groupby(
            turns, key=lambda one: (one[0].kind is Act.LAY and not one[0].joker, one[1])
        ):
            same = [turn for turn, _ in group]
            # Consecutive cards share one verb, which some languages put after them.
            for turn in [same[0]._replace(cards=tuple(card for one in same for card in one.cards))] if laid else same:
                to = turn.to or 0
                receiver = None if many and turn.secret is None else names[to]
                deed = suits.deed(turn, receiver, say, to_reader=to == view.seat)
                yield say("deed.automatic", deed=deed) if automatic else deed

    return {seat: _joined(list(deeds(turns)), say) for seat, turns in by_seat.items()}


def in_one_line(moves: Mapping[int, str], names: Sequence[str], say: Words) -> str:
    lines = (say("result.moves_of", name=names[seat], deeds=deeds) for seat, deeds in moves.items())
    return say("format.semicolon").join(lines)


def _joined(deeds: Sequence[str], say: Words) -> str:
    runs: list[tuple[str, int]] = []
    for deed in deeds:
        runs.append((deed, runs.pop()[1] + 1 if runs and runs[-1][0] == deed else 1))
    return say.commas(say("deed.repeated", deed=deed, count=count) if count > 1 else deed for deed, count in runs)
