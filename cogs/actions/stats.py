"""Leaderboards and players' pages."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import date
from functools import partial
from typing import Final

import discord

from bot.errors import Refused
from bot.stats.service import PERIODS, Leaderboard, PlayerPage
from bot.tables.options import FORMS
from bot.tables.table import DIRECT_MESSAGES, Caller
from cogs import buttons
from cogs.delivery.calls import MessageHandle
from cogs.delivery.failures import CallFailed
from cogs.requests.request import Request
from cogs.screens.common.parts import Screen
from cogs.screens.stats.leaderboards import EVERY_GAME, leaderboard
from cogs.screens.stats.players import player_card, player_figures
from cogs.wording import Words
from db.errors import StorageUnavailable

#: The tags of the buttons that keep a leaderboard's rarer controls in view.
_WITH_MORE: Final = ("more", "earlier", "later", "season")


async def stats(
    request: Request, player: discord.abc.User | None, ranking: str, period: str | None, game: str | None
) -> None:
    caller, answer = request.caller, request.reply.public if request.access.shows_board else request.reply.private
    say = await request.public_words() if request.access.shows_board else request.say
    if caller.guild_id == DIRECT_MESSAGES:  # games in the bot's DM count only on the player's own page
        if player and player.id != caller.id:
            raise Refused("needs_server")
        player = request.interaction.user
    if player:
        await answer(await page_of(request, player, period or "all", game, say))
    else:
        await _show_leaderboard(
            request, partial(request.services.stats.leaderboard, caller, ranking, period, 1, game=game), answer, say
        )


async def page_of(request: Request, player: discord.abc.User, period: str, game: str | None, say: Words) -> Screen:
    caller = request.caller
    # Someone who has left the server comes without the name that they had in it.
    if isinstance(player, discord.Member) or not caller.in_server:
        await request.services.profiles.refresh_name(caller._replace(id=player.id, name=player.display_name))
    page = await request.services.stats.player(caller, player.id, period, game, called=player.display_name)
    record = await request.services.achievements.record_if_quick(player.id) if _shows_all(page, caller) else None
    face = None if page.who.hidden else player.display_avatar.url
    return player_card(page, player.id, face, record, say, is_caller=player.id == caller.id)


@buttons.figures.route
async def figures(request: Request, user_id: int, period: str, game: str | None = None) -> None:
    caller, services = request.caller, request.services
    if period not in PERIODS or (caller.guild_id == DIRECT_MESSAGES and user_id != caller.id):
        raise Refused("bad_button")
    page = await services.stats.player(caller, user_id, period, game, called=caller.name * (user_id == caller.id))
    puzzles = await services.puzzles.progress(user_id) if _shows_all(page, caller) else None
    await request.reply.private(player_figures(page, puzzles, request.say, is_caller=user_id == caller.id))


def _shows_all(page: PlayerPage, caller: Caller) -> bool:
    """Puzzles and achievements follow a person to every chat, so others see them only where they play unhidden."""
    is_caller = page.who.user_id == caller.id
    return (is_caller or page.known_here) and not page.who.hidden and page.period == "all" and not page.game


async def _show_leaderboard(
    request: Request,
    look_up: Callable[[], Awaitable[Leaderboard]],
    answer: Callable[[Screen], Awaitable[MessageHandle]],
    say: Words,
    *,
    more: bool = False,
) -> None:
    """Answer at once, then check who has left or rejoined the server, and redraw the leaderboard if anyone has."""
    caller = request.caller
    if caller.id in await request.services.moderation.departed(caller.guild_id):
        await request.services.moderation.set_departed(caller.guild_id, caller.id, False)
    board = await look_up()
    shown = await answer(leaderboard(board, caller.id, say, more=more))
    with suppress(CallFailed, StorageUnavailable):
        while await request.context.departed.refresh(
            caller.guild_id, [one.user_id for one in board.entries if one.user_id != caller.id]
        ):
            board = await look_up()
            await request.context.calls.edit_by_token(
                request.interaction, shown, leaderboard(board, caller.id, say, more=more)
            )


@buttons.stats.route
async def turn_page(
    request: Request,
    owner: int,
    ranking: str,
    period: str,
    page: int,
    tag: str = "on",
    game: str | None = None,
    day: date | None = None,
) -> None:
    """Turn a leaderboard's page. Anyone but the message's owner gets a private copy that shows their own rank."""
    if request.caller.guild_id == DIRECT_MESSAGES:
        raise Refused("needs_server")
    look_up = partial(request.services.stats.leaderboard, request.caller, ranking, period, page, day, game=game)
    in_place, source = owner == request.caller.id and tag != "open", request.interaction.message
    say = await request.public_words() if in_place and source and not source.flags.ephemeral else request.say
    answer, more = request.reply.update if in_place else request.reply.private, tag in _WITH_MORE
    await _show_leaderboard(request, look_up, answer, say, more=more)


@buttons.rank.route
async def rank_by(request: Request, owner: int, period: str, game: str | None = None) -> None:
    await turn_page(request, owner, request.choice, period, 1, "on", game, None)


@buttons.filter_games.route
async def filter_games(request: Request, owner: int, ranking: str, period: str) -> None:
    game = request.pick((*FORMS, EVERY_GAME))
    await turn_page(request, owner, ranking, period, 1, "more", game if game in FORMS else None, None)
