"""The lessons of Learn: how a row grows, when to pass, and then one position for each tactic."""

from typing import Final, NamedTuple

from bot.coaching.puzzles import making
from bot.coaching.puzzles.puzzle import Puzzle
from bot.coaching.puzzles.themes import theme_of
from bot.cpu import expert
from bot.cpu.best_play import best_line
from bot.game.cards import DECK, parse_card, parse_move
from bot.game.layout import Layout
from bot.game.round import Round
from bot.game.rules import Rules


class Lesson(NamedTuple):
    name: str
    #: The learner's cards and the rival's. The rival has as many, or one fewer. All other cards are on the table.
    own: str
    rival: str
    #: Moves that are made before the lesson begins.
    lead_in: str = ""
    taps: int = 1


#: Buttons hold a lesson's index, so new ones go last. `make puzzles` works out their lines of play.
LESSONS: Final = (
    Lesson("row", "7S 8S 9S 10S JS QS KS", "2S 3S 4S 5S 6S AS", taps=2),
    Lesson("pass", "3H 4H", "2H 5H", taps=2),
    Lesson("own_chain", "2D 3D 4C", "2C 3C"),
    Lesson("gate", "2S 3D 6D AC", "2D 4D 5D KC"),
    Lesson("far_card", "2C 4C KC", "3C AC"),
    Lesson("stuck_rival", "2D 3D 4D 3C", "5D 2C 4C", "pass 5D 4D 4C 3D pass"),
    Lesson("last_two", "KH AH", "2S 2C", taps=2),
    Lesson("long_suit", "2S 3S 4S 5S 6S 7S 10S QS KS AS 2H 7H JH", "8S 9S JS 3H 4H 5H 6H 8H 9H 10H QH KH AH"),
)


def make(lesson: Lesson) -> Puzzle:
    position = _position(lesson)
    duel = expert.loader.load().solve(position.view())
    solution = tuple(best_line(position, duel))
    script = making.script_for(position, solution, range(0, 2 * lesson.taps, 2), duel)
    return Puzzle(position, script, theme=theme_of(position, solution[0]))


def _position(lesson: Lesson) -> Round:
    """Deal the cards that are on the table to the two seats by turns, so that real play reaches the position."""
    own, rival = ([*map(parse_card, cards.split())] for cards in (lesson.own, lesson.rival))
    table = Layout()
    laid = sorted(set(DECK).difference(own, rival), key=lambda card: (abs(table.place(card) - table.centre), card))
    first, second = (rival, own) if len(laid) % 2 else (own, rival)
    dealt = Round.begin(Rules(), 1, [[*laid[::2], *first], [*laid[1::2], *second]])
    return dealt.play_all([*laid, *map(parse_move, lesson.lead_in.split())])
