"""Opening puzzles and lessons. Their cards are ordinary move buttons."""

from functools import partial

from bot.errors import Refused
from cogs import buttons
from cogs.actions.answers import show_hand
from cogs.actions.sharing import share
from cogs.requests.request import Request
from cogs.screens.coaching import puzzles as screens


@buttons.puzzle.route
async def next_puzzle(request: Request) -> None:
    await show_hand(request, await request.services.puzzles.next(request.caller))


@buttons.shared_puzzle.route
async def shared_puzzle(request: Request, number: int, suits: str | None = None) -> None:
    await show_hand(request, await request.services.puzzles.shared(request.caller, number, suits))


@buttons.own_slip.route
async def own_slip(request: Request, game_id: int) -> None:
    await show_hand(request, await request.services.puzzles.slip(request.caller, game_id), fresh=True)


@buttons.try_again.route
async def try_again(request: Request, game_id: int) -> None:
    if not await _is_gone(request, game_id):
        await show_hand(request, await request.services.puzzles.again(request.caller, game_id))


@buttons.learn.route
async def learn(request: Request, index: int) -> None:
    await show_hand(request, await request.services.puzzles.lesson(request.caller, index), fresh=index == 0)


@buttons.share_puzzle.route
async def share_puzzle(request: Request, game_id: int) -> None:
    if await _is_gone(request, game_id):
        return
    table, puzzle = await request.services.puzzles.finished(request.caller, game_id)
    if not puzzle.script.counts:
        raise Refused("not_over")
    progress = await request.services.puzzles.progress(request.caller.id)
    await share(request, table, "result", partial(screens.shared, table, puzzle.script, progress, request.caller.name))


async def _is_gone(request: Request, game_id: int) -> bool:
    """Whether an old puzzle's table has been cleared away. If so, say that, and offer another."""
    if gone := not await request.services.tables.readable([game_id]):
        await request.reply.replace(screens.closed(request.say))
    return gone
