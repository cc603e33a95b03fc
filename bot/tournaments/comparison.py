"""After a duplicate tournament's deal: where an entrant's play first differed from the best-scoring play."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.game.cards import Move
from bot.game.relabelling import inverse, relabelled
from bot.game.round import Round
from bot.tables.table import Fixture, Table
from bot.tournaments.formats import FORMATS
from bot.tournaments.service import Tournaments
from bot.tournaments.tournament import Bout, Entrant, Tournament


class Parting(NamedTuple):
    """The first position at which two games of a deal differ, with the move made in each, in the reader's suits."""

    position: Round
    own: Move
    best: Move


class Comparison(NamedTuple):
    stage: int
    points: float
    #: None for a deal that was never begun.
    game_id: int | None
    finished: bool
    bettered: bool
    #: None where nobody did better, or the better game has been erased.
    parting: Parting | None


async def compare(service: Tournaments, event: Tournament, entry: Entrant) -> list[Comparison]:
    """Compare an entrant's play with the best, on each deal that has closed for everyone."""
    points, found = FORMATS[event.format].points(event), []
    for own in (bout for bout in event.bouts if bout.entry == entry.number and bout.stage <= event.stage):
        game = await service.game_at(Fixture(event.id, own.stage, own.table_number))
        better = _better(event.bouts, own)
        best = await service.game_at(Fixture(event.id, own.stage, better.table_number)) if better else None
        parting = _parting(game, best) if game and best else None
        found.append(
            Comparison(
                own.stage, points.get(own, 0), game.id if game else None, own.score is not None, bool(better), parting
            )
        )
    return found


def _better(bouts: Sequence[Bout], own: Bout) -> Bout | None:
    scored = [bout for bout in bouts if bout.stage == own.stage and bout.score is not None]
    best = max(scored, key=lambda bout: bout.score or 0, default=None)
    return best if best and (own.score is None or (best.score or 0) > own.score) else None


def _parting(own: Table, best: Table) -> Parting | None:
    mine = own.dealt[1]
    theirs = relabelled(relabelled(best.dealt[1], inverse(best.suits or "SHDC")), own.suits or "SHDC")
    for position, move, other in zip(mine.positions(), mine.moves, theirs.moves, strict=False):
        if move != other:
            return Parting(position, move, other)
    return None
