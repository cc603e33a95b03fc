"""A match: running totals over rounds, and the places at the end."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

from bot.game import scoring
from bot.game.round import Round
from bot.game.rules import MatchRules


@dataclass(frozen=True, slots=True)
class Match:
    rules: MatchRules
    #: Each seat's own score, of the rules' `score_kind`.
    totals: tuple[int, ...]
    rounds_won: tuple[int, ...]
    rounds_played: int = 0
    #: Chips carried over from finished rounds, when the pot builds up.
    pot: int = 0

    @classmethod
    def begin(cls, rules: MatchRules, players: int) -> Self:
        return cls(rules, (0,) * players, (0,) * players)

    @property
    def players(self) -> int:
        return len(self.totals)

    @property
    def over(self) -> bool:
        if self.rules.goal:
            return max(self.side_totals) >= self.rules.goal
        return self.rounds_played >= self.rules.rounds

    @property
    def side_totals(self) -> tuple[int, ...]:
        """Each seat's total, with its partner's added."""
        return self._with_partners(self.totals)

    def round_scores(self, round_: Round) -> tuple[int, ...]:
        """What a won round adds to each total. If the pot builds up over the match, a round only pays into it."""
        if self.rules.pot == "match":
            return tuple(-paid for paid in scoring.payments(round_))
        return scoring.score(round_) or (0,) * self.players

    def after(self, round_: Round) -> "Match":
        """The match once a won round is counted."""
        return self.counting(round_).settled(round_)

    def counting(self, round_: Round) -> "Match":
        """As `after`, but a pot that builds up is not paid."""
        scores, winners = self.round_scores(round_), scoring.winners(round_)
        return Match(
            self.rules,
            _added(self.totals, scores),
            tuple(won + (seat in winners) for seat, won in enumerate(self.rounds_won)),
            self.rounds_played + 1,
            self.pot - sum(scores) if self.rules.pot == "match" else 0,
        )

    def without(self, totals: Sequence[int], rounds_won: Sequence[int]) -> "Match":
        """The match with the scores of its first rounds taken out."""
        return replace(self, totals=_less(self.totals, totals), rounds_won=_less(self.rounds_won, rounds_won))

    def settled(self, last_round: Round) -> "Match":
        return self.paid_out(scoring.winners(last_round)[0]) if self.over else self

    def paid_out(self, first: int) -> "Match":
        """Give a built-up pot to whoever won most rounds. Odd chips go clockwise from `first`."""
        clockwise = [(first + step) % self.players for step in range(self.players)]
        takers = [seat for seat in clockwise if self.rounds_won[seat] == max(self.rounds_won)]
        return replace(self, totals=_added(self.totals, scoring.share(self.pot, takers, self.players)), pot=0)

    def next_dealer(self, round_: Round) -> int:
        if self.rules.next_dealer == "left" or round_.winner is None:
            return (round_.dealer + 1) % self.players
        return (round_.winner + (self.rules.next_dealer == "left_of_winner")) % self.players

    def places(self, last_round: Round, forfeits: Collection[int] = ()) -> tuple[int, ...]:
        """Each seat's place from 1. Equal figures share a place, and forfeits come last."""
        rules = self.rules.round
        if rules.score_kind in ("points", "pips", "places"):
            figures = self.side_totals
        elif rules.scoring == "chips":
            figures = tuple(-chips for chips in self.side_totals)
        elif self.rules.rounds > 1:
            figures = tuple(-won for won in self.rounds_won)
        else:
            figures = self._with_partners(scoring.points(last_round))
        # Partners are one side, so the side after the winners is second, not third.
        sides = {
            min(rules.side(seat, self.players)): figure for seat, figure in enumerate(figures) if seat not in forfeits
        }
        return tuple(
            self.players if seat in forfeits else 1 + sum(other < figure for other in sides.values())
            for seat, figure in enumerate(figures)
        )

    def _with_partners(self, values: Sequence[int]) -> tuple[int, ...]:
        side = self.rules.round.side
        return tuple(sum(values[one] for one in side(seat, self.players)) for seat in range(self.players))


def _added(first: Sequence[int], second: Sequence[int]) -> tuple[int, ...]:
    return tuple(a + b for a, b in zip(first, second, strict=True))


def _less(first: Sequence[int], second: Sequence[int]) -> tuple[int, ...]:
    return _added(first, [-one for one in second])
