"""The list of achievements. To add one, add its entry here and its words to the catalogues: past games then count."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final

from bot.achievements import moments
from bot.cpu.daily import WEEK
from bot.cpu.rivals import LADDER, Rival
from bot.game.games import GAMES
from bot.game.games.sevens import MAX_SEATS
from bot.game.round import Round
from bot.game.rules import Rules
from bot.tables.stages import Ending
from bot.tables.table import Table


@dataclass(frozen=True)
class Played:
    """One person's part in a game that counted."""

    table: Table
    seat: int
    #: The rounds that were played out with the person in their seat.
    rounds: Sequence[Round]
    #: The streak that a daily deal brought them to.
    streak: int

    @property
    def won(self) -> bool:
        return self.seat in self.table.people_who_won

    @property
    def finished(self) -> bool:
        return self.table.ending is Ending.PLAYED and not self.table.seats[self.seat].forfeits

    @property
    def people(self) -> int:
        """How many stayed to the end."""
        return sum(seat.level is None and not seat.forfeits for seat in self.table.seats)

    @property
    def won_daily(self) -> bool:
        return self.won and self.table.occasion.counts == "daily"

    @property
    def duels(self) -> list[Round]:
        return [one for one in self.rounds if one.players == 2 and one.rules.game == Rules().game]


@dataclass(frozen=True)
class Achievement:
    #: Its key in the catalogue's `achievement` section.
    kind: str
    face: str
    #: Whether a game counts towards it, and how many must.
    counts: Callable[[Played], bool]
    games: int = 1
    #: The rival or the game that it is about, or the length of its streak.
    rival: Rival | None = None
    game: str | None = None
    streak: int = 0
    needs_expert: bool = False

    @property
    def goal(self) -> int:
        return self.streak or self.games

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.rival or self.game or self.goal}"


def _clean(played: Played) -> bool:
    went_out = (one for one in played.rounds if one.out[:1] == (played.seat,) and not one.game.has_discards)
    return any(not moments.passes(one, played.seat) for one in went_out)


def _squeeze(played: Played) -> bool:
    return any(moments.longest_stuck(one, 1 - played.seat) >= 3 for one in played.duels)


def _comeback(played: Played) -> bool:
    won = (one for one in played.duels if one.winner == played.seat)
    return any(moments.greatest_lead(one, 1 - played.seat, played.seat) >= 3 for one in won)


def _fierce(played: Played) -> bool:
    return played.won_daily and played.table.occasion.details()["difficulty"] == WEEK[-1].name


def _wins(face: str, games: int) -> Achievement:
    return Achievement("wins", face, lambda played: played.won, games)


def _dailies(face: str, games: int) -> Achievement:
    return Achievement("dailies", face, lambda played: played.won_daily, games, needs_expert=True)


def _streak(face: str, days: int) -> Achievement:
    return Achievement("streak", face, lambda played: played.streak >= days, streak=days, needs_expert=True)


def _rung(rival: Rival) -> Achievement:
    def counts(played: Played) -> bool:
        return played.won and not played.won_daily and played.table.ladder_rival == rival

    return Achievement("beat", rival.face, counts, rival=rival, needs_expert=rival.needs_expert)


def _regional(game: str) -> Achievement:
    return Achievement("game", "🌍", lambda played: played.won and played.table.options.rules.game == game, game=game)


#: Roughly in the order in which people earn them, and then the ladder.
ACHIEVEMENTS: Final = (
    _wins("🎉", 1),
    _dailies("☀️", 1),
    Achievement("friend", "🤝", lambda played: played.finished and played.people > 1),
    Achievement("clean", "✨", _clean),
    Achievement("squeeze", "🔒", _squeeze),
    Achievement("flawless", "❤️", lambda played: played.won_daily and not played.table.play.mistakes, needs_expert=True),
    _streak("🔥", 7),
    _wins("🎖️", 10),
    Achievement("comeback", "🚀", _comeback),
    Achievement("fierce", "🌋", _fierce, needs_expert=True),
    *(_regional(game) for game in GAMES if game != Rules().game),
    Achievement("party", "🥳", lambda played: played.finished and played.people >= 4),
    Achievement("full_table", "🎪", lambda played: played.finished and len(played.table.seats) == MAX_SEATS),
    Achievement("tournament", "🏟️", lambda played: played.finished and bool(played.table.occasion.tournament_id)),
    _streak("📅", 30),
    _dailies("🌞", 50),
    _wins("💯", 100),
    *map(_rung, LADDER),
)
#: It changes with the list, so that stored games are gone over again. Rename a kind when its rule changes.
EDITION: Final = zlib.crc32(" ".join(one.name for one in ACHIEVEMENTS).encode())


def counted_towards(played: Played) -> list[str]:
    return [] if played.table.took_hint(played.seat) else [one.name for one in ACHIEVEMENTS if one.counts(played)]
