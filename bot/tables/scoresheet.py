"""The score sheet: each seat's total, place and outcome. It is used both for display and for the stored results."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Final, Literal, NamedTuple

from bot.game import scoring
from bot.game.match import Match
from bot.game.round import Round

Outcome = Literal["win", "draw", "loss"]
Figures = tuple[int, ...]


class Finish(NamedTuple):
    """How far a game has got."""

    over: bool = False
    #: The game ended with no result, except for those who had forfeited.
    void: bool = False
    forfeits: Collection[int] = ()
    claimant: int | None = None
    #: Each seat's rounds that a CPU won while its person was away. A seat that forfeits is not credited with them.
    won_away: Figures = ()


class SeatScore(NamedTuple):
    """One seat's standing."""

    place: int
    #: None while the game goes on, and for a seat that gets no result.
    outcome: Outcome | None
    #: The seat's own total, and its total with its partner's added.
    total: int
    side_total: int
    #: What the round just won added to the side's total.
    last: int | None
    rounds_won: int
    #: Winnings given up by not finishing.
    lost_winnings: int
    #: The total on the seat's line: the side's, unless the seat forfeited and so has a line of its own.
    shown: int


class Tally(NamedTuple):
    totals: Figures
    pot: int = 0
    #: The seats that took a pot which is not part of any round's score.
    takers: Figures = ()
    lost_winnings: Figures = ()


class Method:
    """A scoring method. In this base class a low total is good, and totals change only when a round is won."""

    def __init__(self, unit: str) -> None:
        #: What a total counts, such as `points` or `chips`.
        self.unit = unit

    def tally(self, match: Match, round_: Round, finish: Finish) -> Tally:
        return Tally(match.totals)

    def ranked(self, match: Match, tally: Tally, round_: Round) -> Match:
        """The match, with its totals adjusted if need be, from which the places are worked out."""
        return match

    def last(self, match: Match, round_: Round) -> Figures | None:
        return match.round_scores(round_)

    def with_partners(self, figures: Figures, round_: Round) -> Figures:
        return tuple(sum(figures[one] for one in _side(round_, seat)) for seat in range(len(figures)))

    def shows_rounds(self, match: Match) -> bool:
        """Whether rounds won decide something that the totals do not show."""
        return False

    def chips(self, line: SeatScore) -> int | None:
        """What a result adds to a person's chips."""
        return None


class CardsLeft(Method):
    def tally(self, match: Match, round_: Round, finish: Finish) -> Tally:
        return Tally(scoring.points(round_))

    def last(self, match: Match, round_: Round) -> None:
        return None


class RoundsWon(CardsLeft):
    def tally(self, match: Match, round_: Round, finish: Finish) -> Tally:
        return Tally(_rounds_credited(match, finish))

    def with_partners(self, figures: Figures, round_: Round) -> Figures:
        return figures  # partners win their rounds together


class Chips(Method):
    def tally(self, match: Match, round_: Round, finish: Finish) -> Tally:
        staked = scoring.payments(round_) if round_.winner is None else (0,) * match.players
        totals, pot = [total - paid for total, paid in zip(match.totals, staked, strict=True)], match.pot + sum(staked)
        takers: Figures = ()
        if finish.over and not finish.void and pot and (takers := self._takers(match, round_, finish)):
            totals = [total + won for total, won in zip(totals, scoring.share(pot, takers, match.players), strict=True)]
        elif match.over and match.rules.pot == "match":
            leaders = tuple(seat for seat, won in enumerate(match.rounds_won) if won == max(match.rounds_won))
            # Releases up to 1.2.0 could pay the pot to someone who had left, who kept none of it.
            takers = leaders if set(leaders).isdisjoint(finish.forfeits) else ()
        lost = tuple(
            max(total, 0) if finish.over and seat in finish.forfeits else 0 for seat, total in enumerate(totals)
        )
        return Tally(tuple(total - gone for total, gone in zip(totals, lost, strict=True)), pot, takers, lost)

    def _takers(self, match: Match, round_: Round, finish: Finish) -> Figures:
        """The seats that take a pot that is still unpaid: of those who stayed, whoever was nearest to winning it."""
        stayed = [seat for seat in range(match.players) if seat not in finish.forfeits]
        if finish.claimant is not None:
            return tuple(seat for seat in _side(round_, finish.claimant) if seat in stayed)

        def distance(seat: int) -> int:
            if match.rules.pot == "match":
                return -match.rounds_won[seat]
            return min(round_.cards_left[one] for one in _side(round_, seat))

        return tuple(seat for seat in stayed if distance(seat) == min(map(distance, stayed)))

    def ranked(self, match: Match, tally: Tally, round_: Round) -> Match:
        # While a pot builds up, the leader is whoever would lead if it were paid now.
        building = match.rules.pot == "match" and not tally.takers
        return replace(match, totals=tally.totals, pot=tally.pot if building else 0).paid_out(round_.winner or 0)

    def shows_rounds(self, match: Match) -> bool:
        return match.rules.pot == "match"

    def chips(self, line: SeatScore) -> int:
        return line.total


_METHODS: Final = {
    "none": RoundsWon("rounds_won"),
    "points": Method("points"),
    "chips": Chips("chips"),
    "pips": Method("pips"),
    "places": Method("points"),
}
#: Methods for a single round, where the cards left or the places are the whole result.
_ONE_ROUND: Final = {"none": CardsLeft("cards"), "places": Method("points")}


@dataclass(frozen=True, slots=True)
class ScoreSheet:
    method: Method
    lines: tuple[SeatScore, ...]
    pot: int
    takers: Figures
    shows_rounds: bool

    @property
    def places(self) -> Figures:
        return tuple(line.place for line in self.lines)

    @property
    def winners(self) -> Figures:
        return tuple(seat for seat, line in enumerate(self.lines) if line.outcome == "win")

    @property
    def drawn(self) -> bool:
        return self.lines[0].outcome == "draw"

    @property
    def scored(self) -> bool:
        """Whether there is a total besides the cards in hand."""
        return self.method not in _ONE_ROUND.values()


def standings(match: Match, round_: Round, finish: Finish) -> ScoreSheet:
    kind = round_.rules.score_kind
    method = _ONE_ROUND.get(kind, _METHODS[kind]) if match.rules.single_round else _METHODS[kind]
    tally = method.tally(match, round_, finish)
    places = _places(method.ranked(match, tally, round_), round_, finish)
    scores = None if round_.winner is None else method.last(match, round_)
    last, sides = scores and method.with_partners(scores, round_), method.with_partners(tally.totals, round_)
    lines = tuple(
        SeatScore(
            places[seat],
            _outcome(seat, places, finish),
            tally.totals[seat],
            sides[seat],
            last[seat] if last else None,
            _rounds_credited(match, finish)[seat],
            tally.lost_winnings[seat] if tally.lost_winnings else 0,
            tally.totals[seat] if seat in finish.forfeits else sides[seat],
        )
        for seat in range(match.players)
    )
    return ScoreSheet(method, lines, tally.pot, tally.takers, method.shows_rounds(match))


def _rounds_credited(match: Match, finish: Finish) -> Figures:
    taken = {seat: finish.won_away[seat] for seat in finish.forfeits} if finish.won_away else {}
    return tuple(won - taken.get(seat, 0) for seat, won in enumerate(match.rounds_won))


def _places(match: Match, round_: Round, finish: Finish) -> Figures:
    if finish.claimant is None:
        return match.places(round_, finish.forfeits)
    first = set(_side(round_, finish.claimant)).difference(finish.forfeits)
    others = [seat for seat in range(match.players) if seat not in {*finish.forfeits, *first}]
    by_total = match.places(round_, {*finish.forfeits, *first})
    sides = {min(_side(round_, seat)): (by_total[seat], _standing(round_, seat)) for seat in others}
    places = {seat: 2 + sum(side < sides[min(_side(round_, seat))] for side in sides.values()) for seat in others}
    return tuple(1 if seat in first else places.get(seat, match.players) for seat in range(match.players))


def _standing(round_: Round, seat: int) -> Figures:
    """How a seat stands in a round that was cut short, which the totals leave out. Lower is better."""
    if round_.winner is not None:
        return ()
    place = round_.settled_places[seat] or len(round_.out) + 1
    return place, sum(round_.cards_left[one] + round_.face_down[one] for one in _side(round_, seat))


def _outcome(seat: int, places: Figures, finish: Finish) -> Outcome | None:
    if not finish.over or (finish.void and seat not in finish.forfeits):
        return None
    if max(places) == 1:
        return "draw"
    return "win" if places[seat] == 1 else "loss"


def _side(round_: Round, seat: int) -> Figures:
    return round_.rules.side(seat, round_.players)
