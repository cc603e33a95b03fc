"""Looking things up: the rules, stats, reviews and records."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import date
from functools import partial

import discord

from bot.errors import Refused
from bot.game.games import GAMES
from bot.stats.service import Leaderboard
from bot.tables.preferences import ANY
from bot.tables.table import DIRECT_MESSAGES
from cogs import buttons
from cogs.delivery.calls import Surface
from cogs.delivery.failures import CallFailed
from cogs.desk import Ask
from cogs.screens.guide import guide
from cogs.screens.parts import Attachment, Screen
from cogs.screens.review import review_step
from cogs.screens.stats import EVERY_GAME, leaderboard, player_page
from cogs.wording import Words
from db.errors import StorageUnavailable


@buttons.rules.route
async def how_to_play(ask: Ask, game_id: int | None = None) -> None:
    await rules(ask, game_id)


async def rules(ask: Ask, game_id: int | None = None, game: str | None = None) -> None:
    """The rules of that table, or else of the caller's newest game here, or else of the one that `start` would deal."""
    services, caller = ask.services, ask.caller
    tables = [await services.tables.get(game_id, caller)] if game_id else await services.tables.games_of(caller)
    options = tables[-1].options if tables else await services.servers.defaults(caller.guild_id)
    wishes = await services.profiles.preferences(caller.id)
    game = game or (None if tables or wishes.game == ANY else wishes.game)
    if game not in (None, options.rules.game):
        options, tables = options.changed({"game": game or ""}), []
    await ask.reply.private(guide(options, max(2, len(tables[-1].seats)) if tables else 4, wishes.deck, say=ask.say))


async def stats(
    ask: Ask, player: discord.abc.User | None, ranking: str, period: str | None, game: str | None = None
) -> None:
    caller, answer = ask.caller, ask.reply.public if ask.place.shows_board else ask.reply.private
    say = await ask.public_words() if ask.place.shows_board else ask.say
    if caller.guild_id == DIRECT_MESSAGES:  # games here count only on the player's own page
        if player and player.id != caller.id:
            raise Refused("needs_server")
        player = ask.interaction.user
    if player:
        # Someone who has left the server comes without the name that they had in it.
        known_here = isinstance(player, discord.Member) or not caller.in_server
        if known_here:
            await ask.services.profiles.refresh_name(caller._replace(id=player.id, name=player.display_name))
        page = await ask.services.stats.player(caller, player.id, period or "all", game)
        screen = player_page(page, page.name or player.display_name, say, is_caller=player.id == caller.id)
        await answer(screen)
    else:
        await _show_board(
            ask, partial(ask.services.stats.leaderboard, caller, ranking, period, 1, game=game), answer, say
        )


async def _show_board(
    ask: Ask, look_up: Callable[[], Awaitable[Leaderboard]], answer: Callable[[Screen], Awaitable[Surface]], say: Words
) -> None:
    """Answer at once; then see who has left the server or come back, and draw the board again if anyone has."""
    caller = ask.caller
    if caller.id in await ask.services.moderation.departed(caller.guild_id):
        await ask.services.moderation.set_departed(caller.guild_id, caller.id, False)
    board = await look_up()
    shown = await answer(leaderboard(board, caller.id, say))
    with suppress(CallFailed, StorageUnavailable):
        while await ask.desk.roll_call.take(
            caller.guild_id, [one.user_id for one in board.entries if one.user_id != caller.id]
        ):
            board = await look_up()
            await ask.desk.calls.edit_by_token(ask.interaction, shown, leaderboard(board, caller.id, say))


@buttons.stats.route
async def turn_page(
    ask: Ask,
    owner: int,
    ranking: str,
    period: str,
    page: int,
    tag: str = "on",
    game: str | None = None,
    day: date | None = None,
) -> None:
    """Anyone but the message's owner gets a private copy, with their own place on it."""
    if ask.caller.guild_id == DIRECT_MESSAGES:
        raise Refused("needs_server")
    look_up = partial(ask.services.stats.leaderboard, ask.caller, ranking, period, page, day, game=game)
    in_place, source = owner == ask.caller.id and tag != "open", ask.interaction.message
    say = await ask.public_words() if in_place and source and not source.flags.ephemeral else ask.say
    await _show_board(ask, look_up, ask.reply.update if in_place else ask.reply.private, say)


@buttons.rank.route
async def rank_by(ask: Ask, owner: int, period: str, game: str | None = None) -> None:
    await turn_page(ask, owner, ask.choice, period, 1, "on", game, None)


@buttons.filter_games.route
async def filter_games(ask: Ask, owner: int, ranking: str, period: str) -> None:
    if ask.choice not in (*GAMES, EVERY_GAME):
        raise Refused("bad_option")
    await turn_page(ask, owner, ranking, period, 1, "on", ask.choice if ask.choice in GAMES else None, None)


@buttons.review.route
async def review(ask: Ask, game_id: int, number: int, step: int, tag: str) -> None:
    table, found, rounds = await ask.services.coaching.review(game_id, ask.caller, number)
    screen = review_step(
        table, found, number, rounds, step, ask.suits.at(table), ask.say, own=table.find(ask.caller.id) is not None
    )
    await (ask.reply.private(screen) if tag == "open" else ask.reply.replace(screen))


@buttons.record.route
async def record(ask: Ask, game_id: int) -> None:
    _, records = await ask.services.coaching.records(game_id, ask.caller)
    file = Attachment(f"fantan-{game_id}.jsonl", "".join(f"{line}\n" for line in records).encode)
    await ask.reply.private(Screen(ask.say("done.record"), attachment=file))
