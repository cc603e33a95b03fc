"""Starting a game, and making moves in it."""

from collections.abc import Mapping
from datetime import date

from bot.cpu.levels import Level
from bot.game.cards import Move
from bot.game.rules import Value
from bot.tables import lobby, play
from bot.tables.errors import AlreadyOpen, Refused
from bot.tables.table import Kind, Position
from cogs.actions.showing import post_board, show_hand
from cogs.desk import Ask, explain
from cogs.screens.hand import daily_outcome
from cogs.screens.names import bold
from cogs.screens.parts import Screen
from cogs.screens.questions import carry_on_or_resign
from cogs.wording import say


async def start(ask: Ask, level: Level, cpus: int, changes: Mapping[str, Value]) -> None:
    ask.require_permissions()
    try:
        await post_board(ask, await ask.services.opening.solo(ask.caller, level, cpus, changes))
    except AlreadyOpen as playing:
        await ask.reply.private(carry_on_or_resign(playing.game_id))


async def rematch(ask: Ask, game_id: int) -> None:
    ask.require_permissions()
    try:
        await post_board(ask, await ask.services.opening.rematch(game_id, ask.caller))
    except AlreadyOpen as existing:
        if (await ask.services.tables.get(existing.game_id)).kind is Kind.SOLO:
            await ask.reply.private(carry_on_or_resign(existing.game_id))
        else:
            table = await ask.act(existing.game_id, lobby.join)
            await ask.reply.private(say("lobby.joined"))
            ask.desk.publisher.hand_sent(table, ask.caller.id, ask.reply.line())


async def daily(ask: Ask) -> None:
    table = await ask.services.opening.daily(ask.caller)
    first = await ask.services.stats.daily_result(ask.caller.id, table.day) if table.day else None
    await show_hand(ask, table, fresh=True, notice=first and say("daily.result", **daily_outcome(first)))


async def share(ask: Ask, day: date) -> None:
    result = await ask.services.stats.daily_result(ask.caller.id, day)
    if result is None:
        raise Refused("nothing_to_share")
    await ask.reply.public(Screen(say("daily.shared", day=day, name=bold(ask.caller.name), **daily_outcome(result))))


async def move(
    ask: Ask, game_id: int, seat: int, round_number: int, moves: int, chosen: Move, foul_agreed: bool = False
) -> None:
    try:
        table = await ask.act(game_id, play.move, seat, Position(round_number, moves), chosen, foul_agreed)
    except Refused as refusal:
        if refusal.reason in ("not_your_hand", "busy"):
            raise
        await _refuse_with_hand(ask, game_id, refusal)
    else:
        ask.desk.allowance.refund(ask.caller.id)
        await show_hand(ask, table)


async def foul(ask: Ask, game_id: int, seat: int, round_number: int, moves: int, chosen: Move) -> None:
    await move(ask, game_id, seat, round_number, moves, chosen, foul_agreed=True)


async def _refuse_with_hand(ask: Ask, game_id: int, refusal: Refused) -> None:
    table = await ask.act(game_id, play.return_if_minded)
    if refusal.reason == "confirm_foul":
        await show_hand(ask, table, confirm_foul=table.turn == table.find(ask.caller.id))
    else:
        await show_hand(ask, table, notice=explain(refusal))


async def my_hand(ask: Ask, game_id: int) -> None:
    await show_hand(ask, await ask.act(game_id, play.return_if_minded))


async def take_seat_back(ask: Ask, game_id: int) -> None:
    await show_hand(ask, await ask.act(game_id, play.come_back))


async def next_round(ask: Ask, game_id: int, finished: int) -> None:
    await show_hand(ask, await ask.act(game_id, play.next_round, finished))


async def hint(ask: Ask, game_id: int) -> None:
    table = await ask.act(game_id, play.take_hint)
    await show_hand(ask, table, hint=await ask.services.coaching.hint(table, ask.caller))
