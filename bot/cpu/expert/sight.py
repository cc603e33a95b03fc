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
def seen(position: Ints, players: int, card: int, options: int, fewest: int, game: Game) -> tuple[int, int, int]:
    """Three rows of weights: for the rival who is least held up, for the one who gets a move, and for who is freed."""
    seat, table = position[TURN], position[TABLE]
    hand, ends = position[HANDS + seat], beside(table, game)
    opened, behind = beside(table | 1 << card, game) & ~ends, held_up(1 << card, game)
    before, after = held_up(hand, game) & ~hand, held_up(hand ^ 1 << card, game) & ~hand
    least_held, chain, spare, gate, helped, leader_s, freed = 4 << 6, 0, 0, 0, 0, 0, 0
    for other in range(players):
        theirs = position[HANDS + other]
        if theirs and other != seat and abs(other - seat) != position[PARTNERS]:
            least_held = min(least_held, min(count(theirs & before), 3) << 6 | count(theirs))
            freed += theirs & before != 0 and theirs & after == 0
            if count(theirs) == fewest:
                leader_s = max(leader_s, min(count(theirs & behind), 2))
            if theirs & opened:
                chain, spare = max(chain, count(alone(theirs, theirs & opened))), count(alone(theirs, theirs & ends))
                gate |= held_up(theirs & ends, game) & hand != 0
                helped = max(helped, 1 if spare else 2)
    held, own_spare = count(hand), min(max(count(alone(hand, options)), 2), 6) - 2
    race = min(least_held >> 6, 3) * 7 + min(max(held - (least_held & 63), -3), 3) + 3
    return (
        (race * 3 + min(count(before & ~after), 2)) * 3 + (helped != 0) + gate,
        ((min(chain, 3) * 2 + gate) * 6 + min(spare, 5)) * 5 + own_spare,
        ((leader_s * 3 + helped) * 3 + min(freed, 2)) * 9 + min(held, 9) - 1,
    )
