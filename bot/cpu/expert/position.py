"""A position in a play-out is one array: where the round stands, then a figure for each seat."""

from typing import Final

#: FIRST_OUT is the winner of a race. With SIGHT, the expert's seat chooses with the sampled hands in view.
#: Among EQUALS, every seat chooses as the expert's does.
TABLE, TURN, RECEIVER, AGAIN, NEXT_PLACE, LAST_PLACE, FIRST_OUT, PARTNERS, SIGHT, EQUALS = range(10)
#: A seat's cost is its chips paid, its pips or cards that count against it, or its place less one.
HANDS, PASSES, COSTS, POSITION_SIZE = range(EQUALS + 1, EQUALS + 33, 8)
NOBODY: Final = -1
