"""Playing a round out from a position, with every hand known.

A function here that takes an array has one way out: with more, Numba counts references to it on every move.
"""

from typing import Final

import numpy as np

from bot.cpu.expert.bits import cost, fits, layable, path, run_end, skipped
from bot.cpu.expert.game import JOKER_BIT, NO_CARD, Game
from bot.cpu.expert.habits import (
    DISCARD,
    GIVE,
    LAY,
    RANDOM_STYLE,
    SHARPNESS,
    appeal,
    draw_likings,
    favourite,
    settled_by_deal,
)
from bot.cpu.expert.jit import Floats, Ints, called, count, inner, kernel, lowest, variable
from bot.cpu.expert.position import (
    AGAIN,
    COSTS,
    EQUALS,
    FIRST_OUT,
    HANDS,
    LAST_PLACE,
    NEXT_PLACE,
    NOBODY,
    PARTNERS,
    PASSES,
    POSITION_SIZE,
    RECEIVER,
    SIGHT,
    TABLE,
    TURN,
)
from bot.cpu.expert.sight import UNSEEN, seen
from bot.cpu.expert.tactics import FEATURES, ROWS, describe_hand, worth

#: More moves than a round can have: each card laid, and before each a pass and a gift from every seat, twice over.
MAX_MOVES: Final = 52 * 8 * 4
#: The figures of an outcome. What it is worth is a sum of these, weighted by the stakes of a win or of a loss.
WON, OWN_COST, RIVALS_COST, AHEAD = range(4)
_JOKER: Final = 1 << JOKER_BIT


@inner
def _neighbour(position: Ints, players: int, seat: int, step: int) -> int:
    held = 0
    while not held:
        seat += step
        seat = 0 if seat == players else players - 1 if seat < 0 else seat
        held = position[HANDS + seat]
    return seat


@inner
def choices(position: Ints, seat: int, game: Game) -> tuple[int, int, bool]:
    """The kind of choice that a seat has, the cards that it may choose, and whether it may hold them all back."""
    hand, table, receiver = position[HANDS + seat], position[TABLE], position[RECEIVER]
    return _choices(hand, table, receiver != NOBODY, position[PASSES + seat] + position[AGAIN], game)


@inner
def _choices(hand: int, table: int, giving: bool, passes: int, game: Game) -> tuple[int, int, bool]:
    cards = layable(hand, table, game)
    if giving:
        return GIVE, hand ^ cards or hand, False
    if not cards and game.discards:
        return DISCARD, hand, False
    return LAY, cards, cards != 0 and passes > 0


@called
def own_choice(
    position: Ints,
    players: int,
    kind: int,
    options: int,
    may_hold_back: bool,
    game: Game,
    weights: Floats,
    features: Floats,
    rows: Ints,
    offered: int,
) -> tuple[int, float]:
    """The learned best of the `offered` among the `options`, and its worth."""
    seat, fewest, table = position[TURN], variable(64), position[TABLE]
    for other in range(players):
        if other != seat and position[HANDS + other]:
            fewest = min(fewest, count(position[HANDS + other]))
    hand, following = position[HANDS + seat], count(position[HANDS + _neighbour(position, players, seat, variable(1))])
    longest = describe_hand(hand, table, options, fewest, following, players, game, features)
    best, most, passes = NO_CARD, -1e9, position[PASSES + seat]
    while offered or may_hold_back:
        card = lowest(offered) if offered else NO_CARD
        may_hold_back, offered = may_hold_back and offered != 0, offered & offered - 1
        sight = seen(position, players, card, options, fewest, game) if position[SIGHT] and card != NO_CARD else UNSEEN
        value = worth(kind, card, hand, options, table, passes, fewest, longest, sight, game, weights, features, rows)
        if value > most:
            best, most = card, value
    return best, most


@inner
def _rival_choice(kind: int, options: int, hand: int, table: int, sharpness: float, game: Game, likings: Floats) -> int:
    if settled_by_deal(game):
        return favourite(options, likings)
    best, most = NO_CARD, -1e9
    while options:
        card = lowest(options)
        options &= options - 1
        liking = sharpness * appeal(kind, hand, table, card, game) + likings[card]
        if liking > most:
            best, most = card, liking
    return best


@inner
def _move(position: Ints, players: int, card: int, game: Game) -> None:
    """Make a legal move for the seat whose turn it is."""
    seat, receiver, stopping, table = position[TURN], position[RECEIVER], position[AGAIN], position[TABLE]
    hand, follows, burst, ends = position[HANDS + seat], seat, False, fits(table, game)
    position[AGAIN], position[RECEIVER] = 0, NOBODY
    if card == NO_CARD:
        position[COSTS + seat] += game.choice_cost if hand & ends else game.pass_cost
        if game.gifts:
            position[RECEIVER] = NOBODY if stopping else seat
        elif position[PASSES + seat]:
            position[PASSES + seat] -= game.bursts or hand & ends != 0
        elif game.bursts:
            table, hand, burst = table | hand & ~_JOKER, 0, True
    elif receiver != NOBODY:
        position[HANDS + receiver] |= 1 << card
        hand, follows = hand ^ 1 << card, receiver
    elif ends >> card & 1:
        table, hand = table | 1 << card, hand ^ 1 << card
        if game.gifts and not (game.pack << 1 & game.pack >> 1) >> card & 1:
            position[AGAIN] = hand & fits(table, game) != 0
    elif game.discards:
        position[COSTS + seat] += cost(1 << card, game)
        hand ^= 1 << card
    elif game.runs:
        table |= path(card, game.centre)
        hand &= ~table
    else:
        gap = 1 << skipped(hand, table, card, game)
        for other in range(players):
            if position[HANDS + other] & gap:
                position[HANDS + other] ^= gap | _JOKER
        table, hand = table | gap | 1 << card, hand ^ (1 << card | _JOKER)
    position[HANDS + seat] = hand
    if not hand:
        _leave(position, players, seat, burst, game)
    if position[TURN] != NOBODY and not position[AGAIN]:
        position[TURN] = _neighbour(position, players, follows, 1 if position[RECEIVER] == NOBODY else -1)
    position[TABLE] = table


@inner
def _leave(position: Ints, players: int, seat: int, burst: bool, game: Game) -> None:
    """Take a seat with no cards out of the round. If that ends it, score the others."""
    holding, last = 0, seat
    for other in range(players):
        if position[HANDS + other]:
            holding, last = holding + 1, other
    if game.for_places:
        taken, step = (LAST_PLACE, -1) if burst else (NEXT_PLACE, 1)
        position[COSTS + seat] = position[taken]
        position[taken] += step
        if holding == 1:
            position[COSTS + last], holding = position[NEXT_PLACE], 0
    elif not game.discards:
        position[FIRST_OUT], holding = seat, 0
        for other in range(players):
            if other != seat + position[PARTNERS] and other != seat - position[PARTNERS]:
                position[COSTS + other] += cost(position[HANDS + other], game)
    position[TURN] = seat if holding else NOBODY


@kernel
def play_out(
    position: Ints,
    styles: Ints,
    expert: int,
    card: int,
    game: Game,
    likings: Floats,
    weights: Floats,
    features: Floats,
    rows: Ints,
    log: Ints,
    until_choice: int,
) -> int:
    """Make the move `card` and play on, noting each move in `log`. Returns how many were made.

    Play stops once the expert's score is settled, or at its next choice if so asked. With NOBODY it goes to the end.
    """
    players, moves, going = len(styles), 0, True
    while going:
        seat, log[moves] = position[TURN], card
        moves += 1
        _move(position, players, card, game)
        if seat == expert and game.for_places and not position[HANDS + seat]:
            position[TURN] = NOBODY
        seat, table = position[TURN], position[TABLE]
        going = seat != NOBODY
        if going:
            hand, (kind, options, may_hold_back) = position[HANDS + seat], choices(position, seat, game)
            skilled = seat == expert or position[EQUALS] != 0
            if not options & options - 1 and not (may_hold_back and skilled):
                card = lowest(options) if options else NO_CARD
            elif not skilled:
                card = _rival_choice(kind, options, hand, table, SHARPNESS[styles[seat]], game, likings)
            elif until_choice:
                going = False
            else:
                card, _ = own_choice(
                    position, players, kind, options, may_hold_back, game, weights, features, rows, options
                )
            card = run_end(hand, table, card, game)
    return moves


@inner
def outcome(position: Ints, players: int, seat: int, game: Game) -> tuple[int, int, int, float]:
    """After a play-out: whether a seat's side won, its cost, the others', and those ahead of it with a tie as half."""
    own, partner = position[COSTS + seat], (seat + position[PARTNERS]) % players
    if game.for_places:
        return int(own == 0), own, 0, float(own)
    own += position[COSTS + partner] if partner != seat else 0
    rivals, ahead, tied = 0, 0, 0
    for other in range(players):
        if other != seat and other != partner:
            figure = position[COSTS + other]
            rivals += figure
            figure += position[COSTS + (other + position[PARTNERS]) % players] if partner != seat else 0
            ahead, tied = ahead + (figure < own), tied + (figure == own)
    won = ahead == 0 if game.discards else position[FIRST_OUT] == seat or position[FIRST_OUT] == partner
    return int(won), own, rivals, ahead + tied / 2


@inner
def gain(figures: tuple[int, int, int, float], stakes: Floats) -> float:
    won, own, rivals, ahead = figures
    costs = stakes[won, OWN_COST] * own + stakes[won, RIVALS_COST] * rivals
    return float(stakes[won, WON] + costs + stakes[won, AHEAD] * ahead)


@inner
def draw_rivals(position: Ints, styles: Ints, expert: int, game: Game, likings: Floats, state: int) -> int:
    """Draw the other seats' likings. Where merits can change, they are only the noise. Returns the next state."""
    settled = settled_by_deal(game)
    for seat in range(len(styles)):
        if seat != expert or game.gifts:
            sharpness = SHARPNESS[styles[seat] if settled else RANDOM_STYLE]
            state = draw_likings(position[HANDS + seat] & game.pack, sharpness, game, likings, state)
    return state


def try_moves(
    start: Ints, deals: Ints, styles: Ints, moves: Ints, game: Game, weights: Floats, stakes: Floats, state: int
) -> Floats:
    """Play each move out on every deal of `Chain.draw`.

    Returns, for each move, the sums of its gain, wins, cost and rivals ahead, for the seat to move.
    """
    totals, likings, features = np.zeros((len(moves), 4)), np.zeros(64, np.float32), np.zeros(FEATURES, np.float32)
    position, log, rows = np.zeros(POSITION_SIZE, np.int64), np.zeros(MAX_MOVES, np.int64), np.zeros(ROWS, np.int64)
    _try_moves(
        start, deals, styles, moves, game, weights, stakes, state, totals, position, likings, features, rows, log
    )
    return totals


@kernel
def _try_moves(
    start: Ints,
    deals: Ints,
    styles: Ints,
    moves: Ints,
    game: Game,
    weights: Floats,
    stakes: Floats,
    state: int,
    totals: Floats,
    position: Ints,
    likings: Floats,
    features: Floats,
    rows: Ints,
    log: Ints,
) -> None:
    players, seat, whole = styles.shape[1], start[TURN], variable(0)
    for sample in range(len(deals)):
        own_styles = styles[sample]
        for option in range(len(moves)):
            for index in range(POSITION_SIZE):
                position[index] = start[index]
            for other in range(players):
                position[HANDS + other] = deals[sample, other]
                position[COSTS + other] += deals[sample, players + other]
                position[PASSES + other] -= deals[sample, 2 * players + other]
            if not option:  # every move meets the same rivals, so that luck cancels between them
                state = draw_rivals(position, own_styles, seat, game, likings, state)
            play_out(position, own_styles, seat, moves[option], game, likings, weights, features, rows, log, whole)
            figures = outcome(position, players, seat, game)
            totals[option, 0] += gain(figures, stakes)
            totals[option, 1] += figures[0]
            totals[option, 2] += figures[1]
            totals[option, 3] += figures[3]
