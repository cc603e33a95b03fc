"""How far a table has got: it is in its lobby, or in play. Either stage is finished once it has an `ending`."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Final, NamedTuple

from bot.cpu.daily import LIVES
from bot.game.cards import Move
from bot.game.match import Match
from bot.game.round import Round
from bot.tables.helped import Help, read_helped
from bot.tables.mistakes import Mistake, read_mistakes

#: How many moves a person must make themselves before a game can gain them anything.
FEW_MOVES: Final = 3
_PLAIN: Final = ("opener", "first_move", "round_number", "hinted", "decided", "without_emojis", "reopened")


class Ending(StrEnum):
    PLAYED = "played"
    #: Every person resigned, left or stopped answering.
    FORFEITED = "forfeited"
    #: The other people left, and the one who stayed took the win.
    CLAIMED = "claimed"
    #: Stopped by a moderator, by agreement, or because the game's channel is gone.
    STOPPED = "stopped"
    NEVER_DEALT = "never_dealt"
    DECLINED = "declined"


class Guest(NamedTuple):
    """A person or role invited to a table, a person barred from it, or a latecomer."""

    user_id: int
    name: str | None = None
    role: bool = False
    barred: bool = False
    usual_seat: int | None = None
    #: For a latecomer: when they asked for a seat.
    queued_at: float | None = None


@dataclass(frozen=True, slots=True)
class Lobby:
    ending: Ending | None = None
    guests: tuple[Guest, ...] = ()
    #: In a rematch for two, the seat that is to move first.
    opener: int | None = None
    #: The game that was last dealt in this channel, whose rules and people the host can bring back.
    previous: int | None = None
    #: There are partners only because that is usual here, so the table plays without if the seats do not suit them.
    teams_optional: bool = False
    #: The host has kept people waiting, so any of them may deal.
    anyone_deals: bool = False

    @classmethod
    def read(cls, row: Any, ending: Ending | None, guests: tuple[Guest, ...]) -> "Lobby":
        return cls(ending, guests, row.opener, row.previous, row.teams_optional, row.anyone_deals)

    def columns(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("opener", "previous", "teams_optional", "anyone_deals")}


@dataclass(frozen=True, slots=True)
class Play:
    match: Match
    round: Round
    #: For each seat, the index of the last move that its owner tapped this round, or -1.
    taps: tuple[int, ...]
    #: For each seat, how many moves its owner has tapped in the whole game.
    own_moves: tuple[int, ...]
    #: The seat that moved first in the first round.
    opener: int | None
    #: How many of the round's moves had been made when the game began, as a practice or a puzzle does part-way.
    first_move: int
    round_number: int = 1
    ending: Ending | None = None
    #: At a hosted table: the lobby's guests who did not sit down, and latecomers.
    guests: tuple[Guest, ...] = ()
    #: The indexes of this round's moves that were made for a person: on a timeout, by a stand-in or by Finish.
    unchosen: tuple[int, ...] = ()
    #: The same of earlier rounds, and each hint that was given without the expert. They share a column.
    helped: tuple[Help, ...] = ()
    hinted: bool = False
    mistakes: tuple[Mistake, ...] = ()
    #: No choice that is left can change the result.
    decided: bool = False
    #: The rest is played for the person, who asked or has no life left. That ends the game, so it is never stored.
    finishing: bool = False
    #: The game was dealt while the emojis were being uploaded, and is shown without them to the end.
    without_emojis: bool = False
    #: Its players were told that it counts for nobody, so until one of them moves, its deadline only closes it.
    reopened: bool = False
    #: A moderator has voided the result. This is read from the stored results.
    voided: bool = False
    #: A figure on the result has changed since the game ended. This is only read, too.
    revised: bool = False

    @classmethod
    def begin(cls, match: Match, round_: Round) -> "Play":
        return cls(match, round_, _last_moves(round_), (0,) * round_.players, round_.turn, len(round_.history))

    @classmethod
    def read(cls, row: Any, ending: Ending | None, guests: tuple[Guest, ...], match: Match, round_: Round) -> "Play":
        taps = _numbers(row.taps) or _last_moves(round_)  # release 1.0.0 stored none
        unchosen, helped = read_helped(row.unchosen or "")
        chosen = [turn.seat for at, turn in enumerate(round_.history) if at not in unchosen and at <= taps[turn.seat]]
        # Releases up to 1.2.0 kept no count, so all but the moves of an unfinished first round are taken on trust.
        trusted = FEW_MOVES * bool(ending or row.round_number > 1)
        own_moves = _numbers(row.own_moves) or tuple(trusted + chosen.count(seat) for seat in range(round_.players))
        plain = {name: getattr(row, name) for name in (*_PLAIN, "revised")}
        plain |= {"mistakes": read_mistakes(row.mistakes or ""), "guests": guests}
        return cls(match, round_, taps, own_moves, ending=ending, unchosen=unchosen, helped=helped, **plain)

    @property
    def lives(self) -> int:
        return LIVES - len(self.mistakes)

    @property
    def tried(self) -> list[Move]:
        """The moves that have been taken back in the present position."""
        return [mistake.move for mistake in self.mistakes if mistake.at == len(self.round.history)]

    def columns(self) -> dict[str, Any]:
        """All but the record, which `TableStore` keeps a cache of."""
        lists = {
            "taps": self.taps,
            "own_moves": self.own_moves,
            "unchosen": (*self.unchosen, *self.helped),
            "mistakes": self.mistakes,
        }
        texts = {name: " ".join(map(str, items)) for name, items in lists.items()}
        plain = {name: getattr(self, name) for name in _PLAIN}
        return plain | texts | {"rounds_played": self.match.rounds_played, "pot": self.match.pot}


def _numbers(text: str | None) -> tuple[int, ...]:
    return tuple(map(int, (text or "").split()))


def _last_moves(round_: Round) -> tuple[int, ...]:
    last = {turn.seat: at for at, turn in enumerate(round_.history)}
    return tuple(last.get(seat, -1) for seat in range(round_.players))
