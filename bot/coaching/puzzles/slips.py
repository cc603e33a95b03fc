"""Finding a puzzle among a person's own mistakes."""

from bot.coaching.puzzles import making
from bot.coaching.puzzles.puzzle import MOST_CARDS, Puzzle
from bot.cpu import expert
from bot.cpu.review import Review
from bot.game.round import Round
from bot.game.rules import Rules


def puzzle_in(found: Review) -> Puzzle | None:
    """The last position of an exact review in which the person missed the one winning card, if it was late enough."""
    round_, rules = found.round, found.round.rules
    if rules.game != Rules().game or rules.runs or rules.choice_limit or found.winnable is None:
        return None
    first = round_.history[0].seat if round_.history else 0
    for at in reversed(found.key_moves):
        if round_.history[at].seat == found.seat and not found.excuses(at) and len(found.verdicts[at].better) == 1:
            # Scoring and the opening card make no difference to who goes out from here.
            dealt = Round.begin(Rules(ace=rules.ace), 1, (round_.dealt[first], round_.dealt[1 - first]))
            position = dealt.play_all(round_.moves[:at])
            if len(position.view().hand) <= MOST_CARDS:
                return making.make(position, expert.loader.load().solve(position.view()))
    return None
