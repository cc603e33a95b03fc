"""Exact search for two players.

One question serves for wins and for scores: can the *chaser* go out first, or failing that keep their
further loss within an allowance? With an allowance of -1, only going out will do.
"""

from typing import Final

import numpy as np

from bot.cpu.expert.bits import advance, alone, beside, cost, path, run_end, suit_of
from bot.cpu.expert.game import EACH_SUIT, Game
from bot.cpu.expert.habits import LEAST, PRIOR, RANDOM_STYLE, SHARPNESS, draw_likings, draw_style, favourite, merit
from bot.cpu.expert.jit import Bytes, Floats, Ints, count, inner, kernel, lowest, variable

#: A row has at most 50 states, and either player may be to move.
MEMO_SIZE: Final = 2 * 50**4
MUST_WIN: Final = -1
#: How many ways of playing on are tried against each imagined rival, in search of one that trips it.
LINES_TRIED: Final = 5
#: What one such try is charged, in nodes, beside the nodes that it searches.
TRIAL_COST: Final = 20

# A problem is one array: these fields, then each card's index step, then each card's search order.
# WIDE is 1 where a memo entry needs two bytes: when cards cost pips, or passes are made by choice.
# SPARE has the passes by choice that are left: the chaser's in its two lowest bits, and the rival's in the next two.
CHASER, RIVAL, WIDE, SPARE, TAILS, NODES, STEP = range(7)
ORDER: Final = STEP + 64
PROBLEM_SIZE: Final = ORDER + 64
#: Deep enough for 52 cards and 6 passes by choice, with a pass after each.
STACK_SHAPE: Final = (120, 5)
#: A pass by choice, among the cards of a mask. No row has this place.
_PASS: Final = 14


@kernel
def prepare(problem: Ints, table: int, game: Game) -> int:
    """Index the positions that can follow `table`, and order the moves. Returns the memo size needed."""
    size, cards = 2, game.pack & ~table
    problem[ORDER + _PASS] = LEAST
    for base in range(0, 64, 16):
        left = cards & suit_of(base)
        lower, upper, starts = count(left & game.lower) + 1, count(left & game.upper) + 1, count(left & game.starts)
        while left:
            card = lowest(left)
            left &= left - 1
            problem[STEP + card] = size * (lower if card & 15 > game.centre else 1)
            hand = problem[CHASER] if problem[CHASER] >> card & 1 else problem[RIVAL]
            problem[ORDER + card] = merit(hand, table, card, game)
            behind = game.pack & suit_of(card) & (-1 << card if card & 15 > game.centre else (2 << card) - 1)
            if card & 15 != game.centre and hand & behind == behind and not game.runs:
                problem[TAILS] |= 1 << card
        size *= lower * upper + starts
    return 2 * size if problem[WIDE] else size


@inner
def _steps(problem: Ints, cards: int) -> int:
    total = 0
    while cards:
        total += problem[STEP + lowest(cards)]
        cards &= cards - 1
    return total


@inner
def _costliest(tails: int, game: Game) -> int:
    """The tails to try when pips count: those above the start but a high ace, or else the highest below, or an ace."""
    upper = tails & game.upper & (game.twos | game.fours | game.eights)
    if upper or not tails & game.lower:
        return upper or tails & -tails
    place = game.centre
    while not tails & EACH_SUIT << place:
        place -= 1
    tails &= EACH_SUIT << place
    return tails & -tails


@inner
def _distinct_moves(problem: Ints, mover: int, table: int, spare: int, game: Game) -> int:
    """Legal moves, keeping one of those with only own cards behind: they all just spend a turn.

    Such a card does all that a pass would, so no pass is tried beside it.
    """
    hand: int = problem[mover] & ~table
    moves = hand & beside(table, game)
    tails: int = moves & problem[TAILS]
    passing = int(moves != 0 and spare >> 2 * mover & 3 != 0 and not tails) << _PASS
    if game.runs:
        return alone(hand, moves) | passing
    return moves ^ tails | (_costliest(tails, game) if problem[WIDE] and mover == CHASER else tails & -tails) | passing


@inner
def _no_worse(allowance: int, spare: int, other_allowance: int, other_spare: int) -> bool:
    """Whether the first terms suit the chaser at least as well as the others."""
    return (allowance >= other_allowance) & (spare & 3 >= other_spare & 3) & (spare >> 2 <= other_spare >> 2)


@kernel
def succeeds(problem: Ints, memo: Bytes, stack: Ints, table: int, mover: int, allowance: int, game: Game) -> bool:
    """Answer for the position `table`, where `mover` is CHASER or RIVAL.

    A memo entry holds the last answer for its position, and the allowance and spare passes that it was for.
    """
    order, wide, spare = problem[ORDER:], problem[WIDE], problem[SPARE]
    index = _steps(problem, table & (problem[CHASER] | problem[RIVAL]))
    depth, answer = 0, False
    while True:
        at, left = index + mover << wide, problem[CHASER] & ~table
        known, entry = True, np.int64(memo[at]) + 256 * wide * np.int64(memo[at + wide])
        cheap, allowed = allowance >= 0 and cost(left, game) <= allowance, (entry >> 1 & 2047) - 2
        if not left or (cheap and not game.pass_cost):
            answer = True
        elif not problem[RIVAL] & ~table:
            answer = cheap
        elif entry & 1:
            known, answer = _no_worse(allowance, spare, allowed, entry >> 12), True
        else:
            known, answer = _no_worse(allowed, entry >> 12, allowance, spare), False

        moves = 0
        if known:
            while True:  # climb until a position has another move worth trying
                if depth == 0:
                    return answer
                depth -= 1
                mover ^= 1
                table, index, allowance = stack[depth, 0], stack[depth, 1], stack[depth, 2]
                spare, moves = stack[depth, 3], stack[depth, 4]
                if moves and answer != (mover == CHASER):
                    break
                at, entry = index + mover << wide, (spare << 12) + 2 * (allowance + 2) + answer
                memo[at + wide] = entry >> 8
                memo[at] = entry & 255
        else:
            problem[NODES] += 1
            moves = _distinct_moves(problem, mover, table, spare, game)

        stack[depth, 0], stack[depth, 1], stack[depth, 2] = table, index, allowance
        stack[depth, 3], stack[depth, 4] = spare, 0
        if moves:
            # Runs and passes seldom help, so single cards are tried first.
            card = favourite(moves & beside(table, game) or moves, order)
            stack[depth, 4] = moves ^ 1 << card
            if card == _PASS:
                spare -= 1 << 2 * mover
            else:
                laid = path(card, game.centre) & ~table
                table |= laid
                index += _steps(problem, laid)
        elif mover == CHASER:
            allowance = max(allowance - game.pass_cost, MUST_WIN)
        depth += 1
        mover ^= 1


@inner
def _slips(problem: Ints, memo: Bytes, stack: Ints, table: int, likings: Floats, game: Game) -> bool:
    """Whether the rival, to move in a won position, throws the win away when both play by `likings`."""
    mover = variable(RIVAL)
    while problem[RIVAL] & ~table:
        hand = problem[mover] & ~table
        moves = hand & beside(table, game)
        if moves:
            table |= path(run_end(hand, table, favourite(moves, likings), game), game.centre)
            chose = mover == RIVAL and (game.runs or problem[SPARE] >> 2 != 0 or moves & moves - 1 != 0)
            if chose and succeeds(problem, memo, stack, table, mover ^ 1, variable(MUST_WIN), game):
                return True
        mover ^= 1
    return False


@kernel
def count_swindles(
    problem: Ints,
    memo: Bytes,
    stack: Ints,
    tables: Ints,
    slips: Ints,
    likings: Floats,
    game: Game,
    budget: int,
    state: int,
) -> None:
    """For each lost position in `tables`, with the rival to move, count in `slips` the likely rivals who then lose.

    Every position meets the same rivals, and nobody passes by choice on the way. Trials stop after `budget` nodes.
    """
    limit = problem[NODES] + budget
    while problem[NODES] < limit:
        state = advance(state)
        state = draw_likings(problem[RIVAL], SHARPNESS[draw_style(PRIOR, state)], game, likings, state)
        fooled = 0
        for _ in range(LINES_TRIED):
            state = draw_likings(problem[CHASER], SHARPNESS[RANDOM_STYLE], game, likings, state)
            for option in range(len(tables)):
                problem[NODES] += TRIAL_COST
                if not fooled >> option & 1 and _slips(problem, memo, stack, tables[option], likings, game):
                    fooled |= 1 << option
                    slips[option] += 1
