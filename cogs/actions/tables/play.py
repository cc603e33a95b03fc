"""Making moves in a game."""

from functools import partial

from bot.errors import Refused
from bot.game.cards import PASS, MalformedMove, Move, parse_card
from bot.tables import latecomers, leaving, play, preferences
from bot.tables.table import Caller, Position, Table
from cogs import buttons
from cogs.actions.answers import refuse_with_hand, show_hand
from cogs.actions.tables.invitations import confirm_seat
from cogs.requests.request import Request


@buttons.pick_card.route
async def pick_card(request: Request, game_id: int, seat: int, round_number: int, moves: int, _menu: int) -> None:
    try:
        card = parse_card(request.choice)
    except MalformedMove:
        raise Refused("bad_option") from None
    await move(request, game_id, seat, round_number, moves, card)


@buttons.always_pass.route
async def always_pass(request: Request, game_id: int, seat: int, round_number: int, moves: int) -> None:
    await request.services.profiles.set_preferences(request.caller.id, {"auto_pass": True})
    await move(request, game_id, seat, round_number, moves, PASS, notice=request.say("hand.will_pass"))


@buttons.always_play.route
async def always_play(request: Request, game_id: int, seat: int, card: Move, round_number: int, moves: int) -> None:
    await request.services.profiles.set_preferences(request.caller.id, {"auto_play": True})
    await move(request, game_id, seat, round_number, moves, card, notice=request.say("hand.will_play"))


async def move(
    request: Request,
    game_id: int,
    seat: int,
    round_number: int,
    moves: int,
    chosen: Move,
    *,
    foul_agreed: bool = False,
    notice: str | None = None,
) -> None:
    position = Position(round_number, moves)
    try:
        made = await request.attempt(
            game_id, lambda table, caller: play.move(table, caller, seat, position, chosen, foul_agreed)
        )
    except Refused as refusal:
        if refusal.reason in ("not_your_hand", "busy"):
            raise
        await refuse_with_hand(request, game_id, refusal)
    else:
        request.context.allowance.refund(request.caller.id)
        await show_hand(request, made.state, notice=notice, confirm_foul=made.question is not None)


buttons.move.route(move)
buttons.foul.route(partial(move, foul_agreed=True))


@buttons.my_hand.route
async def my_hand(request: Request, game_id: int) -> None:
    def unless_queued(table: Table, caller: Caller) -> Table:
        return table if latecomers.waits(table, caller.id) else leaving.return_if_away(table, caller)

    table = await request.act(game_id, unless_queued)
    await (show_hand if table.find(request.caller.id) is not None else confirm_seat)(request, table)


@buttons.take_back.route
async def take_seat_back(request: Request, game_id: int) -> None:
    await request.services.tournaments.require_still_in(
        await request.services.tables.get(game_id, request.caller), request.caller
    )
    await show_hand(request, await request.act(game_id, leaving.come_back))


@buttons.next_round.route
async def next_round(request: Request, game_id: int, finished: int) -> None:
    await show_hand(request, await request.act(game_id, play.next_round, finished))


@buttons.hand_look.route
async def change_look(request: Request, game_id: int, look: str) -> None:
    name = "rows" if look in preferences.CHOICES["rows"] else "hand"
    await request.services.profiles.set_preferences(request.caller.id, {name: look})
    await my_hand(request, game_id)
