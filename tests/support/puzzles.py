"""Proving a puzzle with the plain search, and answering one through the bot or its services."""

from bot.tables import script
from tests.support.plain_search import winning_moves
from tests.support.services import play_out


def pauses_of(puzzle):
    """Each index at which the player taps, with the position there."""
    return [(at, puzzle.position.play_all(puzzle.script.lines[0][:at])) for at in puzzle.script.pauses]


def faults(puzzle):
    """Each way in which a puzzle's script is not what the plain search finds."""
    start, (solution, *wrong_lines), found = puzzle.position, puzzle.script.lines, []
    if start.play_all(solution).winner != start.turn:
        found.append("the solution does not win")
    for at, position in pauses_of(puzzle):
        if position.turn != start.turn or winning_moves(position) != [solution[at]]:
            found.append(f"pause {at} has no single winning move")
        if {line[at] for line in puzzle.script.lines if line[:at] == solution[:at]} != set(position.legal_moves()):
            found.append(f"a move at pause {at} has no line")
    for line in wrong_lines:
        if start.play_all(line).winner != 1 - start.turn:
            found.append("a wrong line does not lose")
        slip = next(at for at, move in enumerate(line) if move != solution[at])
        found += [f"the rival lets the win go at {at}" for at in _lapses(start, line, slip + 1)]
    last = puzzle.script.pauses[-1]
    return found + [f"the solution lets the win go at {at}" for at in _lapses(start, solution, last + 2)]


def _lapses(start, line, first):
    """The indexes, from `first`, at which the seat that moves there had a choice and made a losing one."""
    position = start.play_all(line[:first])
    for at in range(first, len(line), 2):
        if len(position.legal_moves()) > 1 and line[at] not in winning_moves(position):
            yield at
        position = position.play_all(line[at : at + 2])


def _move(round_, right):
    winning = winning_moves(round_)
    return next(move for move in round_.legal_moves() if (move in winning) == right)


async def answered(services, table, *, right=True):
    return await play_out(services, table, lambda latest: _move(latest.round, right))


def script_of(club):
    return script.loads(club.game("script"))


async def answer(club, person, *, right=True):
    """Make one tap in the newest puzzle."""
    return await club.tap(person, _move(club.round(), right))


async def miss(club, person):
    await answer(club, person, right=False)


async def solve(club, person):
    """Returns how many taps it took."""
    taps = 0
    while not club.game("ending"):
        await answer(club, person)
        taps += 1
    return taps
