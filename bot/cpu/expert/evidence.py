"""From a seat's view to the sampler: a round that fits it, and what each rival's moves tell of its hand."""

import numpy as np

from bot.cpu.expert import sampling
from bot.cpu.expert.game import bit, describe, mask
from bot.cpu.expert.habits import DISCARD, GIVE, LAY
from bot.cpu.expert.jit import Ints
from bot.game import deduction, tracing
from bot.game.cards import JOKER
from bot.game.turns import Act
from bot.game.view import SeatView


class Chain:
    """A chain of samples for a view. It starts from a round that the rules have traced."""

    def __init__(self, view: SeatView) -> None:
        layout, (dealt, history) = view.layout, tracing.possible_round(view)
        hands = [mask(layout, hand.difference(view.game.laid_at_deal)) for hand in dealt]
        # What a player chose in a run is its first card.
        cards = [bit(layout, turn.cards[0] if view.rules.runs and turn.cards else turn.move) for turn in history]
        for turn, card in zip(history, cards, strict=True):
            hands[turn.seat] ^= 1 << card if turn.hidden else mask(layout, turn.spent)
            if turn.to is not None:
                hands[turn.to] ^= mask(layout, (turn.cards[0], JOKER)) if turn.joker else 1 << card
        self._view = view
        #: The latest sample: each present hand, and each move's card.
        self.hands, self.cards = np.array(hands, np.int64), np.array(cards, np.int64)

    def draw(self, seed: int, samples: int) -> tuple[Ints, Ints]:
        """Deals that fit the view, and a style for each seat in each.

        A deal has each seat's hand, then the cost of its cards hidden face down, then its unseen passes by choice.
        """
        view, evidence = self._view, _evidence(self._view)
        hidden = [
            (when, turn.seat, turn.seat if turn.to is None else turn.to)
            for when, turn in enumerate(view.history)
            if turn.hidden and turn.secret is None
        ]
        joker_unseen = view.joker_in_play and view.joker_taker is None and not view.has_joker
        unseen = [*deduction.unseen(view), *[JOKER] * joker_unseen]
        deals, styles = sampling.sample_deals(
            self.hands,
            self.cards,
            np.array(sorted(bit(view.layout, card) for card in unseen), np.int64),
            np.array(hidden, np.int64).reshape(-1, 3),
            np.array([row for rows in evidence for row in rows], np.int64).reshape(-1, 4),
            np.cumsum([0, *map(len, evidence)], dtype=np.int64),
            describe(view.rules, view.layout),
            samples,
            seed,
        )
        return np.hstack([deals, _passes_by_choice(view, deals[:, : view.players])]), styles


def _passes_by_choice(view: SeatView, hands: Ints) -> Ints:
    """How many of its three each rival has used, if it holds these hands."""
    used, held = np.zeros_like(hands), hands.copy()
    if view.rules.passing == "three":
        for turn, layout in zip(view.history[::-1], deduction.layouts(view)[::-1], strict=True):
            if turn.cards:
                held[:, turn.seat] |= mask(view.layout, turn.cards)
            elif turn.seat != view.seat:
                used[:, turn.seat] += held[:, turn.seat] & mask(view.layout, layout.open_cards()) != 0
    return used


def _evidence(view: SeatView) -> list[list[tuple[int, int, int, int]]]:
    """There is nothing to learn of a seat that has burst."""
    game, layout, evidence = view.game, view.layout, [list[tuple[int, int, int, int]]() for _ in view.counts]
    table, passes, again = mask(layout, game.laid_at_deal), [game.pass_limit or 0] * view.players, False
    free_opening = game.lead_card(view.rules) is None and not view.rules.first_layout.undecided
    for when, turn in enumerate(view.history):
        own, laid = evidence[turn.seat], mask(layout, turn.cards)
        if turn.kind is Act.LAY:
            if table or free_opening:
                free = passes[turn.seat] or view.rules.passing == "three"
                own.append((sampling.FREE_LAY if free else LAY, when, table, mask(layout, turn.spent)))
            if turn.to is not None:
                evidence[turn.to].append((sampling.TAKE_JOKER, when, table, mask(layout, (turn.cards[0], JOKER))))
        elif turn.hidden:
            own.append((DISCARD if turn.to is None else GIVE, when, table, 0))
            if turn.to is not None:
                evidence[turn.to].append((sampling.RECEIVE, when, table, 0))
        elif view.rules.passing == "penalty" and turn.foul is not None:
            own.append((sampling.ABLE if turn.foul else sampling.STUCK, when, table, 0))
        elif again or passes[turn.seat] or view.rules.choice_limit:
            own.append((sampling.FREE_PASS, when, table, 0))
            passes[turn.seat] -= bool(passes[turn.seat])
        else:
            own.append((sampling.STUCK, when, table, 0))
        table, again = table | laid, False
        if game.earns_another_move(turn):
            again = tracing.went_again(view, when)
            own.append((sampling.ABLE if again else sampling.STUCK, when, table, 0))
    for seat in (view.seat, *view.burst):
        evidence[seat].clear()
    return evidence
