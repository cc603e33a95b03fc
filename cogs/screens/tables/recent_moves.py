"""What has happened since a player's last tap."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Final

from bot.game.turns import Act
from bot.game.view import SeatView
from bot.tables.table import Table
from cogs.screens.common.cards import Suits
from cogs.wording import Words

#: Past this many moves, suits are written as text and others' gifts omit the receiver, so that more moves fit.
_MANY: Final = 12


def moves_since_tap(table: Table, view: SeatView, names: Sequence[str], suits: Suits, say: Words) -> dict[int, str]:
    """Each seat's moves in a few words, from the player's own last tap on. The player's automatic moves are marked."""
    tapped = table.last_tap(view.seat)
    start = max(tapped, 0)
    many = len(view.history) - start > _MANY
    suits, deeds = Suits() if many else suits, defaultdict[int, list[str]](list)
    latest: dict[int, Act] = {}
    for at, turn in enumerate(view.history[start:], start):
        to = turn.to or 0
        deed = suits.deed(turn, None if many and turn.secret is None else names[to], say, to_reader=to == view.seat)
        if turn.kind is Act.LAY and latest.get(turn.seat) is Act.LAY:
            deed = suits.cards(turn.cards)  # "played" is said only once for consecutive cards
        latest[turn.seat] = turn.kind
        deeds[turn.seat].append(say("deed.automatic", deed=deed) if turn.seat == view.seat and at != tapped else deed)
    return {seat: _joined(done, say) for seat, done in deeds.items()}


def _joined(deeds: Sequence[str], say: Words) -> str:
    runs: list[tuple[str, int]] = []
    for deed in deeds:
        runs.append((deed, runs.pop()[1] + 1 if runs and runs[-1][0] == deed else 1))
    return say.commas(say("deed.repeated", deed=deed, count=count) if count > 1 else deed for deed, count in runs)
