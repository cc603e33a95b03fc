"""Hints, reviews, records, and practising a finished round."""

from functools import partial
from typing import Final

from bot.coaching import practice
from bot.cpu import expert
from bot.errors import Refused
from bot.tables import play
from cogs import buttons
from cogs.actions import sharing
from cogs.actions.answers import refuse_with_hand, show_hand
from cogs.requests.request import Request
from cogs.screens.coaching.past_games import past_games, unreviewed
from cogs.screens.coaching.review import review_step, round_extras, shared_position
from cogs.screens.common.parts import Attachment, Screen
from cogs.wording import Words

_MOST_PAGES: Final = 100_000


@buttons.review.route
async def review(request: Request, game_id: int, number: int, step: int, tag: str) -> None:
    table, found, rounds = await request.services.coaching.review(game_id, request.caller, number)
    own = table.find(request.caller.id) is not None
    screen = review_step(table, found, number, rounds, step, request.suits.at(table), request.say, own=own)
    await (request.reply.private(screen) if tag == "open" else request.reply.replace(screen))


@buttons.my_games.route
async def my_games(request: Request, page: int, tag: str) -> None:
    past = await request.services.coaching.past_games(request.caller, min(max(page, 1), _MOST_PAGES))
    screen = past_games(past, request.caller.id, request.say)
    await (request.reply.private(screen) if tag == "open" else request.reply.replace(screen))


@buttons.past_game.route
async def open_past_game(request: Request) -> None:
    table, records = await request.services.coaching.records(request.picked_number(), request.caller)
    if expert.loader.why_unavailable():
        await request.reply.private(unreviewed(table, request.suits, request.say))
    else:  # the last round in which a move was made
        await review(request, table.id, len(records) - (not table.position.moves), 0, "open")


@buttons.share_position.route
async def share_position(request: Request, game_id: int, number: int, step: int) -> None:
    table, round_ = await request.services.coaching.round(game_id, request.caller, number)
    table.seat_of(request.caller)
    if not 1 <= step <= len(round_.moves):
        raise Refused("bad_button")
    before = round_.positions()[step - 1]

    def position(say: Words) -> Screen:
        if len(before.legal_moves()) == 1:
            raise Refused("shares_no_choice")
        return shared_position(table, before, round_.moves[step - 1], request.caller.name, request.suits.at(table), say)

    await sharing.share(request, table, f"{number} {step}", position)


@buttons.round_extras.route
async def show_extras(request: Request, game_id: int, number: int) -> None:
    table, _ = await request.services.coaching.records(game_id, request.caller, number)
    own = table.find(request.caller.id) is not None and not expert.loader.why_unavailable()
    await request.reply.private(round_extras(game_id, number, request.say, own=own))


@buttons.record.route
async def record(request: Request, game_id: int) -> None:
    _, records = await request.services.coaching.records(game_id, request.caller)
    file = Attachment(f"fantan-{game_id}.jsonl", "".join(f"{line}\n" for line in records).encode)
    await request.reply.private(Screen(request.say("done.record"), attachment=file))


@buttons.hint.route
async def hint(request: Request, game_id: int, moves: int | None = None) -> None:
    try:
        table = await request.act(game_id, play.take_hint, moves)
        table, advice = await request.services.coaching.hint(table, request.caller)
    except Refused as refusal:
        if refusal.reason != "stale":
            raise
        await refuse_with_hand(request, game_id, refusal)
    else:
        await show_hand(request, table, hint=advice)


async def retry(request: Request, game_id: int, number: int, moves: int, *, swapped: bool = False) -> None:
    """Practise a round from after `moves` moves, with the caller's own hand, or `swapped` for another."""
    old, round_ = await request.services.coaching.round(game_id, request.caller, number)
    if moves >= len(round_.moves) and not swapped:
        raise Refused("bad_button")
    own = old.seat_of(request.caller)
    seat = practice.other_seat(round_, own) if swapped else own
    table = practice.practice(old, round_.positions()[moves], request.caller, seat)
    await show_hand(request, await request.services.new_games.create_instead(table), fresh=True)


buttons.retry.route(retry)
buttons.swap_hands.route(partial(retry, moves=0, swapped=True))
