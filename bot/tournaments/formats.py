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
from bot.tables.modes import Kind
from bot.tables.options import usual_cpus
from bot.tables.table import Ending, Fixture, Seat, Table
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

    def begin(self, event: Tournament, now: float, rng: random.Random) -> Tournament:
        raise NotImplementedError

    def advance(self, event: Tournament, rng: random.Random) -> Tournament:
        """The tournament once the games that have ended are taken into account."""
        raise NotImplementedError

    def game(self, event: Tournament, bouts: Sequence[Bout]) -> Table:
        """The game in which these bouts are played."""
        raise NotImplementedError

    def score(self, table: Table, seat: int) -> float | None:
        """The `Bout.score` that a seat earns in a finished game."""
        raise NotImplementedError

    def points(self, event: Tournament) -> dict[Bout, float]:
        """The tournament points of each bout whose result can be shown."""
        raise NotImplementedError

    def tie_break(self, event: Tournament, totals: dict[int, float]) -> dict[int, float]:
        """The last tie-break figure, by entrant number, for those level on points and on rounds with FULL_MARKS."""
        return {}

    def ranked(self, event: Tournament) -> list[Entrant]:
        """Who is in the standings."""
        return event.active

    def standings(self, event: Tournament) -> list[Standing]:
        totals, best = dict.fromkeys((entry.number for entry in event.entries), 0.0), dict[int, int]()
        for bout, points in self.points(event).items():
            totals[bout.entry] += points
            best[bout.entry] = best.get(bout.entry, 0) + (points == FULL_MARKS)
        last = self.tie_break(event, totals)
        # Figures are compared as they are shown.
        keys = {n: (round(total, 1), best.get(n, 0), round(last.get(n, 0), 1)) for n, total in totals.items()}
        ranked = sorted(self.ranked(event), key=lambda entry: keys[entry.number], reverse=True)
        return [
            Standing(
                1 + sum(keys[other.number] > keys[entry.number] for other in ranked),
                entry,
                keys[entry.number][0],
                sum(bout.done for bout in event.bouts if bout.entry == entry.number),
                _deciding(keys[entry.number], [keys[other.number] for other in ranked]),
            )
            for entry in ranked
        ]

    def finish(self, event: Tournament) -> Tournament:
        event = replace(event, state=State.FINISHED, due_at=None)
        for standing in self.standings(event):
            if standing.points:
                event = event.with_entry(standing.entry.number, place=standing.place)
        return event


class TablesFormat(Format):
    seats_people = True

    def begin(self, event: Tournament, now: float, rng: random.Random) -> Tournament:
        rules = event.options.rules
        size = _TABLE_SIZE if rules.teams else min(_TABLE_SIZE, max(len(event.active), rules.rulebook.seats[0]))
        return self.advance(replace(event, table_size=size), rng)

    def advance(self, event: Tournament, rng: random.Random) -> Tournament:
        if not all(bout.done for bout in event.bouts):
            return event
        if event.stage == event.rounds or len(event.active) < 2:
            return self.finish(event)
        ranked = sorted(self.standings(event), key=lambda standing: (standing.place, rng.random()))
        tables = seating.seat(
            [one.entry.number for one in ranked], event.table_size, seating.meetings(event.bouts), rng
        )
        bouts = [
            Bout(event.stage + 1, entry, number, seat)
            for number, table in enumerate(tables, 1)
            for seat, entry in enumerate(table)
            if entry is not None
        ]
        return replace(event, stage=event.stage + 1, bouts=tuple(sorted((*event.bouts, *bouts))))

    def game(self, event: Tournament, bouts: Sequence[Bout]) -> Table:
        active = {entry.number: entry for entry in event.active}
        people = {bout.seat: _seat(event, active[bout.entry]) for bout in bouts if bout.entry in active}
        seats = tuple(people.get(index, Seat(level=event.level)) for index in range(event.table_size))
        return lobby.begin(_table(event, Kind.TOURNAMENT, seats, bouts[0]), dealer=event.table_size - 1)

    def score(self, table: Table, seat: int) -> float:
        if table.seats[seat].level or table.seats[seat].forfeits:
            return 0
        sheet, side = table.sheet, table.options.rules.side(seat, len(table.seats))
        if sheet.lines[seat].outcome is None:
            # No result scores the average, but not for someone who had the chance to play and did not.
            shirked = not table.has_played(seat) and (table.seats[seat].timeouts or table.seats[seat].wants_end)
            return 0 if shirked else 0.5
        match, round_ = table.dealt
        as_played = match.places(round_)

        def beaten(rival: int) -> float:
            """A person who left is beaten. One who never turned up counts as the CPU that stood in."""
            if table.ending is Ending.CLAIMED:  # the CPUs were still playing, so each is a tie
                return 1 if table.seats[rival].forfeits else 0.5
            if table.seats[rival].forfeits and table.has_played(rival):
                return 1
            return _share_beaten(-as_played[seat], [-as_played[rival]])

        return fmean(beaten(rival) for rival in range(len(table.seats)) if rival not in side)

    def points(self, event: Tournament) -> dict[Bout, float]:
        return {bout: FULL_MARKS * (bout.score or 0) for bout in event.bouts if bout.done}

    def tie_break(self, event: Tournament, totals: dict[int, float]) -> dict[int, float]:
        met: dict[int, list[float]] = {}
        for entry, other in seating.meetings(bout for bout in event.bouts if bout.done).elements():
            met.setdefault(entry, []).append(totals[other])
        return {entry: fmean(points) for entry, points in met.items()}


class DuplicateFormat(Format):
    seats_people = False

    def begin(self, event: Tournament, now: float, rng: random.Random) -> Tournament:
        rules, size = event.options.rules, usual_cpus(event.options) + 1
        deals = tuple(json.dumps(to_record(Round.deal(rules, size, size - 1))) for _ in range(event.rounds))
        stages = range(1, event.rounds + 1)
        return replace(
            event,
            deals=deals,
            table_size=size,
            due_at=now + event.window,
            clock_from=now,
            entries=tuple(
                one._replace(suits=" ".join(shuffled_suits(rules, rng) for _ in deals)) for one in event.entries
            ),
            bouts=tuple(Bout(stage, entry.number, entry.number, 0) for stage in stages for entry in event.active),
        )

    def advance(self, event: Tournament, rng: random.Random) -> Tournament:
        active = {entry.number for entry in event.active}
        unfinished = [bout.stage for bout in event.bouts if bout.entry in active and not bout.done]
        return replace(event, stage=min(unfinished) - 1) if unfinished else self.finish(event)

    def finish(self, event: Tournament) -> Tournament:
        return super().finish(replace(event, stage=event.rounds))

    def game(self, event: Tournament, bouts: Sequence[Bout]) -> Table:
        (bout,) = bouts
        entry = next(entry for entry in event.entries if entry.number == bout.entry)
        seats = (_seat(event, entry), *[Seat(level=event.level)] * (event.table_size - 1))
        suits = (entry.suits or "").split()[bout.stage - 1]
        round_ = relabelled(from_record(json.loads(event.deals[bout.stage - 1])), suits)
        table = replace(_table(event, Kind.DUPLICATE, seats, bout), suits=suits)
        return replace(table, match=Match.begin(event.options.match, len(seats)), round=round_, round_number=1)

    def score(self, table: Table, seat: int) -> float | None:
        """Higher is better: from the seat's score or, in a plain race, its margin in cards. None if given up."""
        round_ = table.dealt[1]
        if round_.winner is None:
            return None
        side, kind = round_.rules.side(seat, round_.players), round_.rules.score_kind
        if kind in ("none", "points"):
            left = scoring.points(round_)
            rivals = min(left[one] for one in range(round_.players) if one not in side)
            return rivals - sum(left[one] for one in side)
        own = sum((scoring.score(round_) or ())[one] for one in side)
        return own if kind == "chips" else -own

    def points(self, event: Tournament) -> dict[Bout, float]:
        """Nobody is compared with an entrant who was removed, or who finished no deal.

        A contender who misses one deal is beaten on it. Otherwise a leader could skip it to deny a rival its points.
        """
        worth, removed = dict[Bout, float](), {entry.number for entry in event.entries if entry.removed}
        contenders = _finishers(event) & {entry.number for entry in event.active}
        for stage in range(1, event.stage + 1):
            bouts = [bout for bout in event.bouts if bout.stage == stage and bout.entry not in removed]
            scores = {bout.entry: bout.score for bout in bouts if bout.score is not None}
            field = dict.fromkeys(contenders, -math.inf) | scores
            for bout in bouts:
                others = [score for entry, score in field.items() if entry != bout.entry]
                worth[bout] = 0 if bout.score is None else FULL_MARKS * _share_beaten(bout.score, others)
        return worth

    def ranked(self, event: Tournament) -> list[Entrant]:
        """Once it is over, anyone who finished no deal is left out."""
        played = _finishers(event)
        return [entry for entry in event.active if entry.number in played or not event.over]


FORMATS: Final[dict[str, Format]] = {"tables": TablesFormat(), "duplicate": DuplicateFormat()}


def _finishers(event: Tournament) -> set[int]:
    return {bout.entry for bout in event.bouts if bout.score is not None}


def _deciding(own: tuple[float, ...], everyone: Sequence[tuple[float, ...]]) -> tuple[float, ...]:
    parted = [other for other in everyone if other[0] == own[0] and other != own]
    return () if not parted else own[1:] if any(other[1] == own[1] for other in parted) else own[1:2]


def _share_beaten(own: float, others: Sequence[float]) -> float:
    """The share of `others` that `own` beats, a tie counting half. It averages 0.5 at a table of any size."""
    return fmean((own > other) + (own == other) / 2 for other in others) if others else 0.5


def _seat(event: Tournament, entry: Entrant) -> Seat:
    return Seat(entry.user_id, event.name_of(entry.number))


def _table(event: Tournament, kind: Kind, seats: tuple[Seat, ...], bout: Bout) -> Table:
    fixture = Fixture(event.id, bout.stage, bout.table_number)
    slot = "tournament {} {} {}".format(*fixture)
    return Table(
        kind,
        event.guild_id,
        event.channel_id,
        event.options,
        seats,
        slot=slot,
        fixture=fixture,
        language=event.language,
    )
