"""What a card would do to the other hands of a sampled deal, in a race.

By the time that a later choice is really made, the expert will have inferred much of this. Play-outs in which its
seat chose blindly would undervalue the moves that keep such choices open.
"""

from typing import Final

from bot.cpu.expert.bits import alone, beside, held_up
from bot.cpu.expert.game import Game
from bot.cpu.expert.jit import Ints, count, inner
from bot.cpu.expert.position import HANDS, PARTNERS, TABLE, TURN

#: The three rows of weights for a move that is chosen blindly. `seen` picks lower ones.
UNSEEN: Final = (255, 255, 255)


@inner
def _digit(number: int, figure: int, base: int) -> int:
    """`number` with one more digit, in a base of its own. A figure that is out of range counts as the nearest."""
    return number * base + min(max(figure, 0), base - 1)


@inner
def seen(position: Ints, players: int, card: int, options: int, fewest: int, game: Game) -> tuple[int, int, int]:
    """Three rows of weights: for the rival who is least held up, for the one who gets a move, and for who is freed."""
    seat, table = position[TURN], position[TABLE]
    hand, ends = position[HANDS + seat], beside(table, game)
    opened, behind = beside(table | 1 << card, game) & ~ends, held_up(1 << card, game)
    # The others' cards that this hand holds up, before and after the move.
    before, after = held_up(hand, game) & ~hand, held_up(hand ^ 1 << card, game) & ~hand
    # The rival with the fewest cards held up: how many those are, and the size of its hand.
    freest = 4, 0
    # Of those who get a move: their longest run, their other moves, and whether they hold this hand up.
    run, spare, gate, helped = 0, 0, 0, 0
    leaders_behind, freed = 0, 0
    for other in range(players):
        theirs = position[HANDS + other]
        if theirs and other != seat and abs(other - seat) != position[PARTNERS]:
            this = min(count(theirs & before), 3), count(theirs)
            freest = this if this < freest else freest
            freed += theirs & before != 0 and theirs & after == 0
            if count(theirs) == fewest:
                leaders_behind = max(leaders_behind, count(theirs & behind))
            if theirs & opened:
                run, spare = max(run, count(alone(theirs, theirs & opened))), count(alone(theirs, theirs & ends))
                gate |= held_up(theirs & ends, game) & hand != 0
                helped = max(helped, 1 if spare else 2)
    race = _digit(min(freest[0], 3), count(hand) - freest[1] + 3, 7)
    return (
        _digit(_digit(race, count(before & ~after), 3), (helped != 0) + gate, 3),
        _digit(_digit(min(run, 3) * 2 + gate, spare, 6), count(alone(hand, options)) - 2, 5),
        _digit(_digit(min(leaders_behind, 2) * 3 + helped, freed, 3), count(hand) - 1, 9),
    )
