"""After a duplicate tournament's deal: where an entrant's play first differed from the best-scoring play."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from bot.errors import Unreadable
from bot.game.cards import Move
from bot.game.relabelling import inverse, relabelled
from bot.game.round import Round
from bot.tables.occasions import Fixture
from bot.tables.table import Table
from bot.tournaments.formats import FORMATS
from bot.tournaments.service import Tournaments
from bot.tournaments.tournament import Bout, Entrant, Tournament


class Parting(NamedTuple):
    """The first position at which two games of a deal differ, with the move made in each, in the reader's suits."""

    position: Round
    own: Move
    best: Move


class Comparison(NamedTuple):
    leg: int
    points: float
    #: None for a deal that was never begun.
    game_id: int | None
    finished: bool
    bettered: bool
    #: None where nobody did better, or the better game has been erased.
    parting: Parting | None


async def compare(service: Tournaments, tournament: Tournament, entry: Entrant) -> list[Comparison]:
    """Compare an entrant's play with the best, on each deal that has closed for everyone."""
    points, found = FORMATS[tournament.terms.format].points(tournament), []
    for own in (bout for bout in tournament.bouts if bout.entry == entry.number and bout.leg <= tournament.leg):
        game = await _readable(service, Fixture(tournament.id, own.leg, own.table_number))
        better = _better(tournament.bouts, own)
        best = await _readable(service, Fixture(tournament.id, own.leg, better.table_number)) if better else None
        parting = _parting(game, best) if game and best else None
        found.append(
            Comparison(
                own.leg, points.get(own, 0), game.id if game else None, own.score is not None, bool(better), parting
            )
        )
    return found


def _better(bouts: Sequence[Bout], own: Bout) -> Bout | None:
    scored = [bout for bout in bouts if bout.leg == own.leg and bout.score is not None]
    best = max(scored, key=lambda bout: bout.score or 0, default=None)
    return best if best and (own.score is None or (best.score or 0) > own.score) else None


def _parting(own: Table, best: Table) -> Parting | None:
    mine = own.play.round
    theirs = relabelled(
        relabelled(best.play.round, inverse(best.occasion.cpu_suits() or "SHDC")), own.occasion.cpu_suits() or "SHDC"
    )
    for position, move, other in zip(mine.positions(), mine.moves, theirs.moves, strict=False):
        if move != other:
            return Parting(position, move, other)
    return None


async def _readable(service: Tournaments, fixture: Fixture) -> Table | None:
    with suppress(Unreadable):
        return await service.game_at(fixture)
    return None
