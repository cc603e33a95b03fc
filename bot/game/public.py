"""What the whole table knows of a round. `Round` and `SeatView` both inherit these properties."""

from typing import TYPE_CHECKING

from bot.game.games.sevens import Rulebook
from bot.game.rules import Rules
from bot.game.turns import Act, Phase, Turn


class Public:
    __slots__ = ()

    if TYPE_CHECKING:
        rules: Rules
        history: tuple[Turn, ...]
        phase: Phase
        out: tuple[int, ...]

    @property
    def players(self) -> int:
        raise NotImplementedError

    @property
    def game(self) -> Rulebook:
        return self.rules.rulebook

    @property
    def receiver(self) -> int | None:
        """The seat that is owed a gift now."""
        return self.history[-1].seat if self.phase is Phase.GIVE else None

    @property
    def burst(self) -> tuple[int, ...]:
        """The seats that have burst, in order."""
        return tuple(turn.seat for turn in self.history if turn.act is Act.BURST)

    @property
    def joker_taker(self) -> int | None:
        """The seat that everyone knows to hold the joker. None until it is used, and after a burst has taken it out."""
        return next((turn.to for turn in reversed(self.history) if turn.joker), None) if self.rules.joker else None

    @property
    def joker_in_play(self) -> bool:
        return self.rules.joker and not any(turn.joker and turn.act is Act.BURST for turn in self.history)

    @property
    def face_down(self) -> tuple[int, ...]:
        """How many cards each seat has put face down."""
        return self._tally(Act.DISCARD) if self.game.has_discards else (0,) * self.players

    @property
    def passes_left(self) -> tuple[int | None, ...]:
        """Each seat's free passes; None in a game that does not count them."""
        if (limit := self.game.pass_limit) is None:
            return (None,) * self.players
        return tuple(limit - used for used in self._tally(Act.PASS))

    @property
    def settled_places(self) -> tuple[int | None, ...]:
        """In a game played for places, each seat's place from 1 once nothing can change it; otherwise None."""
        places: dict[int, int] = {}
        if self.rules.score_kind == "places":
            if self.phase is Phase.OVER:
                places = dict.fromkeys(range(self.players), len(self.out) + 1)
            places |= {seat: 1 + order for order, seat in enumerate(self.out)}
            places |= {seat: self.players - order for order, seat in enumerate(self.burst)}
        return tuple(map(places.get, range(self.players)))

    def _tally(self, kind: Act) -> tuple[int, ...]:
        seats = [turn.seat for turn in self.history if turn.kind is kind]
        return tuple(map(seats.count, range(self.players)))
