"""Tournament formats. Each says how a tournament begins and advances, what its games are, and how they score."""

import json
import math
import random
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Final, NamedTuple

from bot.game import scoring
from bot.game.match import Match
from bot.game.records import from_record, to_record
from bot.game.relabelling import relabelled, shuffled_suits
from bot.game.round import Round
from bot.tables import lobby
from bot.tables.occasions import DuplicateDeal, Fixture, TournamentGame, TournamentTable
from bot.tables.options import usual_cpus
from bot.tables.stages import Lobby, Play
from bot.tables.table import Seat, Table
from bot.tournaments import seating
from bot.tournaments.tournament import Bout, Entrant, State, Tournament

#: The points for beating everyone in one round.
FULL_MARKS: Final = 10
_TABLE_SIZE: Final = 4


class Standing(NamedTuple):
    place: int
    entry: Entrant
    points: float
    #: Rounds or deals finished.
    played: int
    #: The tie-break figures, if another entrant has the same points and a different place.
    tie_break: tuple[float, ...] = ()


class Format:
    #: True if the bot seats each round and pings the players. Otherwise entrants start their own games when they like.
    seats_people: bool

    def begin(self, tournament: Tournament, now: float, rng: random.Random) -> Tournament:
        raise NotImplementedError

    def advance(self, tournament: Tournament, rng: random.Random) -> Tournament:
        """The tournament once the games that have ended are taken into account."""
        raise NotImplementedError

    def game(self, tournament: Tournament, bouts: Sequence[Bout]) -> Table:
        """The game in which these bouts are played."""
        raise NotImplementedError

    def score(self, table: Table, seat: int) -> float | None:
        """The `Bout.score` that a seat earns in a finished game."""
        raise NotImplementedError

    def points(self, tournament: Tournament) -> dict[Bout, float]:
        """The tournament points of each bout whose result can be shown."""
        raise NotImplementedError

    def tie_break(self, tournament: Tournament, totals: dict[int, float]) -> dict[int, float]:
        """The last tie-break figure, by entrant number, for those level on points and on rounds with FULL_MARKS."""
        return {}

    def ranked(self, tournament: Tournament) -> list[Entrant]:
        """Who is in the standings."""
        return tournament.active

    def standings(self, tournament: Tournament) -> list[Standing]:
        totals, best = dict.fromkeys((entry.number for entry in tournament.entries), 0.0), dict[int, int]()
        for bout, points in self.points(tournament).items():
            totals[bout.entry] += points
            best[bout.entry] = best.get(bout.entry, 0) + (points == FULL_MARKS)
        last = self.tie_break(tournament, totals)
        # Figures are compared as they are shown.
        keys = {n: (round(total, 1), best.get(n, 0), round(last.get(n, 0), 1)) for n, total in totals.items()}
        ranked = sorted(self.ranked(tournament), key=lambda entry: keys[entry.number], reverse=True)
        return [
            Standing(
                1 + sum(keys[other.number] > keys[entry.number] for other in ranked),
                entry,
                keys[entry.number][0],
                sum(bout.done for bout in tournament.bouts if bout.entry == entry.number),
                _deciding(keys[entry.number], [keys[other.number] for other in ranked]),
            )
            for entry in ranked
        ]

    def finish(self, tournament: Tournament) -> Tournament:
        tournament = replace(tournament, state=State.FINISHED, due_at=None)
        for standing in self.standings(tournament):
            if standing.points:
                tournament = tournament.with_entry(standing.entry.number, place=standing.place)
        return tournament


class TablesFormat(Format):
    seats_people = True

    def begin(self, tournament: Tournament, now: float, rng: random.Random) -> Tournament:
        rules = tournament.terms.options.rules
        size = _TABLE_SIZE if rules.teams else min(_TABLE_SIZE, max(len(tournament.active), rules.seats[0]))
        return self.advance(replace(tournament, table_size=size), rng)

    def advance(self, tournament: Tournament, rng: random.Random) -> Tournament:
        if not all(bout.done for bout in tournament.bouts):
            return tournament
        if tournament.leg == tournament.terms.legs or len(tournament.active) < 2:
            return self.finish(tournament)
        ranked = sorted(self.standings(tournament), key=lambda standing: (standing.place, rng.random()))
        tables = seating.seat(
            [one.entry.number for one in ranked], tournament.table_size, seating.meetings(tournament.bouts), rng
        )
        bouts = [
            Bout(tournament.leg + 1, entry, number, seat)
            for number, table in enumerate(tables, 1)
            for seat, entry in enumerate(table)
            if entry is not None
        ]
        return replace(tournament, leg=tournament.leg + 1, bouts=tuple(sorted((*tournament.bouts, *bouts))))

    def game(self, tournament: Tournament, bouts: Sequence[Bout]) -> Table:
        active = {entry.number: entry for entry in tournament.active}
        people = {bout.seat: _seat(tournament, active[bout.entry]) for bout in bouts if bout.entry in active}
        seats = tuple(people.get(index, Seat(level=tournament.terms.level)) for index in range(tournament.table_size))
        return lobby.begin(
            _table(tournament, TournamentTable(_fixture(tournament, bouts[0])), seats), dealer=tournament.table_size - 1
        )

    def score(self, table: Table, seat: int) -> float:
        """The share of rivals beaten, by the places on the score sheet. A table with no result is worth a half."""
        if table.seats[seat].level or table.seats[seat].forfeits or not table.has_played(seat):
            return 0
        sheet, side = table.sheet, table.options.rules.side(seat, len(table.seats))
        rivals = [-place for rival, place in enumerate(sheet.places) if rival not in side]
        return 0.5 if sheet.lines[seat].outcome is None else _share_beaten(-sheet.places[seat], rivals)

    def points(self, tournament: Tournament) -> dict[Bout, float]:
        return {bout: FULL_MARKS * (bout.score or 0) for bout in tournament.bouts if bout.done}

    def tie_break(self, tournament: Tournament, totals: dict[int, float]) -> dict[int, float]:
        met: dict[int, list[float]] = {}
        for entry, other in seating.meetings(bout for bout in tournament.bouts if bout.done).elements():
            met.setdefault(entry, []).append(totals[other])
        return {entry: fmean(points) for entry, points in met.items()}


class DuplicateFormat(Format):
    seats_people = False

    def begin(self, tournament: Tournament, now: float, rng: random.Random) -> Tournament:
        rules, size = tournament.terms.options.rules, usual_cpus(tournament.terms.options) + 1
        deals = tuple(json.dumps(to_record(Round.deal(rules, size, size - 1))) for _ in range(tournament.terms.legs))
        legs = range(1, tournament.terms.legs + 1)
        return replace(
            tournament,
            deals=deals,
            table_size=size,
            due_at=now + tournament.terms.window,
            clock_from=now,
            entries=tuple(
                one._replace(suits=" ".join(shuffled_suits(rules, rng) for _ in deals)) for one in tournament.entries
            ),
            bouts=tuple(Bout(leg, entry.number, entry.number, 0) for leg in legs for entry in tournament.entries),
        )

    def advance(self, tournament: Tournament, rng: random.Random) -> Tournament:
        active = {entry.number for entry in tournament.active}
        unfinished = [bout.leg for bout in tournament.bouts if bout.entry in active and not bout.done]
        return replace(tournament, leg=min(unfinished) - 1) if unfinished else self.finish(tournament)

    def finish(self, tournament: Tournament) -> Tournament:
        return super().finish(replace(tournament, leg=tournament.terms.legs))

    def game(self, tournament: Tournament, bouts: Sequence[Bout]) -> Table:
        (bout,) = bouts
        entry = next(entry for entry in tournament.entries if entry.number == bout.entry)
        seats = (_seat(tournament, entry), *[Seat(level=tournament.terms.level)] * (tournament.table_size - 1))
        suits = (entry.suits or "").split()[bout.leg - 1]
        round_ = relabelled(from_record(json.loads(tournament.deals[bout.leg - 1])), suits)
        table = _table(tournament, DuplicateDeal(_fixture(tournament, bout), suits), seats)
        return replace(table, stage=Play.begin(Match.begin(tournament.terms.options.match, len(seats)), round_))

    def score(self, table: Table, seat: int) -> float | None:
        """Higher is better: from the seat's score or, in a plain race, its margin in cards. None if given up."""
        round_ = table.play.round
        if round_.winner is None:
            return None
        side, kind = round_.rules.side(seat, round_.players), round_.rules.score_kind
        if kind in ("none", "points"):
            left = scoring.points(round_)
            rivals = min(left[one] for one in range(round_.players) if one not in side)
            return rivals - sum(left[one] for one in side)
        own = sum((scoring.score(round_) or ())[one] for one in side)
        return own if kind == "chips" else -own

    def points(self, tournament: Tournament) -> dict[Bout, float]:
        """Nobody is compared with an entrant who was removed, or who finished no deal.

        A contender who misses one deal is beaten on it. Otherwise a leader could skip it to deny a rival its points.
        """
        worth, removed = dict[Bout, float](), {entry.number for entry in tournament.entries if entry.removed}
        contenders = _finishers(tournament) & {entry.number for entry in tournament.active}
        for leg in range(1, tournament.leg + 1):
            bouts = [bout for bout in tournament.bouts if bout.leg == leg and bout.entry not in removed]
            scores = {bout.entry: bout.score for bout in bouts if bout.score is not None}
            field = dict.fromkeys(contenders, -math.inf) | scores
            for bout in bouts:
                others = [score for entry, score in field.items() if entry != bout.entry]
                worth[bout] = 0 if bout.score is None else FULL_MARKS * _share_beaten(bout.score, others)
        return worth

    def ranked(self, tournament: Tournament) -> list[Entrant]:
        """Once it is over, anyone who finished no deal is left out."""
        played = _finishers(tournament)
        return [entry for entry in tournament.active if entry.number in played or not tournament.over]


FORMATS: Final[dict[str, Format]] = {"tables": TablesFormat(), "duplicate": DuplicateFormat()}


def _finishers(tournament: Tournament) -> set[int]:
    return {bout.entry for bout in tournament.bouts if bout.score is not None}


def _deciding(own: tuple[float, ...], everyone: Sequence[tuple[float, ...]]) -> tuple[float, ...]:
    parted = [other for other in everyone if other[0] == own[0] and other != own]
    return () if not parted else own[1:] if any(other[1] == own[1] for other in parted) else own[1:2]


def _share_beaten(own: float, others: Sequence[float]) -> float:
    """The share of `others` that `own` beats, a tie counting half. It averages 0.5 at a table of any size."""
    return fmean((own > other) + (own == other) / 2 for other in others) if others else 0.5


def _seat(tournament: Tournament, entry: Entrant) -> Seat:
    return Seat(entry.user_id, tournament.name_of(entry.number))


def _fixture(tournament: Tournament, bout: Bout) -> Fixture:
    return Fixture(tournament.id, bout.leg, bout.table_number)


def _table(tournament: Tournament, occasion: TournamentGame, seats: tuple[Seat, ...]) -> Table:
    slot = "tournament {} {} {}".format(*occasion.fixture)
    return Table(occasion, tournament.place, Lobby(), tournament.terms.options, seats, slot=slot)
