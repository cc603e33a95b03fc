"""Making moves in a game."""

from bot.errors import Refused
from bot.game.cards import PASS, MalformedMove, Move, parse_card
from bot.tables import leaving, play
from bot.tables.table import Position
from cogs import buttons
from cogs.actions.showing import show_hand
from cogs.desk import Ask, explain


@buttons.move.route
async def move(
    ask: Ask, game_id: int, seat: int, round_number: int, moves: int, chosen: Move, foul_agreed: bool = False
) -> None:
    await _move(ask, game_id, seat, Position(round_number, moves), chosen, foul_agreed)


@buttons.foul.route
async def foul(ask: Ask, game_id: int, seat: int, round_number: int, moves: int, chosen: Move) -> None:
    await _move(ask, game_id, seat, Position(round_number, moves), chosen, True)


@buttons.pick_card.route
async def pick_card(ask: Ask, game_id: int, seat: int, round_number: int, moves: int, _menu: int) -> None:
    try:
        card = parse_card(ask.choice)
    except MalformedMove:
        raise Refused("bad_option") from None
    await _move(ask, game_id, seat, Position(round_number, moves), card, False)


@buttons.always_pass.route
async def always_pass(ask: Ask, game_id: int, seat: int, round_number: int, moves: int) -> None:
    await ask.services.profiles.set_preferences(ask.caller.id, {"auto_pass": True})
    await _move(ask, game_id, seat, Position(round_number, moves), PASS, False, ask.say("hand.will_pass"))


async def _move(
    ask: Ask, game_id: int, seat: int, position: Position, chosen: Move, foul_agreed: bool, notice: str | None = None
) -> None:
    try:
        table = await ask.act(game_id, play.move, seat, position, chosen, foul_agreed)
    except Refused as refusal:
        if refusal.reason in ("not_your_hand", "busy"):
            raise
        await _refuse_with_hand(ask, game_id, refusal)
    else:
        ask.desk.allowance.refund(ask.caller.id)
        await show_hand(ask, table, notice=notice)


async def _refuse_with_hand(ask: Ask, game_id: int, refusal: Refused) -> None:
    table = await ask.act(game_id, leaving.return_if_away)
    if refusal.reason == "confirm_foul":
        await show_hand(ask, table, confirm_foul=table.turn == table.find(ask.caller.id))
    else:
        await show_hand(ask, table, notice=explain(refusal, ask.say))


@buttons.my_hand.route
async def my_hand(ask: Ask, game_id: int) -> None:
    await show_hand(ask, await ask.act(game_id, leaving.return_if_away))


@buttons.take_back.route
async def take_seat_back(ask: Ask, game_id: int) -> None:
    await ask.services.tournaments.require_still_in(await ask.services.tables.get(game_id, ask.caller), ask.caller)
    await show_hand(ask, await ask.act(game_id, leaving.come_back))


@buttons.next_round.route
async def next_round(ask: Ask, game_id: int, finished: int) -> None:
    await show_hand(ask, await ask.act(game_id, play.next_round, finished))


@buttons.hint.route
async def hint(ask: Ask, game_id: int, moves: int | None = None) -> None:
    try:
        table = await ask.act(game_id, play.take_hint, moves)
    except Refused as refusal:
        if refusal.reason != "stale":
            raise
        await _refuse_with_hand(ask, game_id, refusal)
    else:
        await show_hand(ask, table, hint=await ask.services.coaching.hint(table, ask.caller))
