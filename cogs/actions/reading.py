"""Looking things up: the rules, stats, reviews and records."""

import discord

from bot.tables.errors import Refused
from bot.tables.stats import RANKINGS
from bot.tables.table import DIRECT_MESSAGES
from cogs.desk import Ask
from cogs.screens.guide import guide
from cogs.screens.parts import Attachment, Screen
from cogs.screens.review import review_step
from cogs.screens.stats import leaderboard, player_page
from cogs.wording import say


async def rules(ask: Ask) -> None:
    await ask.reply.private(guide())


async def stats(ask: Ask, player: discord.abc.User | None, ranking: str, period: str) -> None:
    caller = ask.caller
    if caller.guild_id == DIRECT_MESSAGES:  # games here count only on the player's own page
        if player and player.id != caller.id:
            raise Refused("needs_server")
        player = ask.interaction.user
    if player:
        page = await ask.services.stats.player(caller, player.id, period)
        screen = player_page(page, page.name or player.display_name, is_caller=player.id == caller.id)
    else:
        screen = leaderboard(await ask.services.stats.leaderboard(caller, ranking, period, 1), caller.id)
    await (ask.reply.private(screen) if ask.missing_permissions() else ask.reply.public(screen))


async def turn_page(ask: Ask, owner: int, ranking: str, period: str, page: int, tag: str = "on") -> None:
    """Anyone but the message's owner gets a private copy, with their own place on it."""
    if ask.caller.guild_id == DIRECT_MESSAGES:
        raise Refused("needs_server")
    screen = leaderboard(await ask.services.stats.leaderboard(ask.caller, ranking, period, page), ask.caller.id)
    await (ask.reply.update(screen) if owner == ask.caller.id and tag != "open" else ask.reply.private(screen))


async def rank_by(ask: Ask, owner: int, period: str) -> None:
    if ask.choice not in RANKINGS:
        raise Refused("bad_option")
    await turn_page(ask, owner, ask.choice, period, 1)


async def review(ask: Ask, game_id: int, number: int, step: int, tag: str) -> None:
    table, found, rounds = await ask.services.coaching.review(game_id, ask.caller, number)
    screen = review_step(table, found, number, rounds, step, ask.suits)
    await (ask.reply.private(screen) if tag == "open" else ask.reply.replace(screen))


async def record(ask: Ask, game_id: int) -> None:
    _, records = await ask.services.coaching.records(game_id, ask.caller)
    file = Attachment(f"fantan-{game_id}.jsonl", "".join(f"{line}\n" for line in records).encode)
    await ask.reply.private(Screen(say("done.record"), attachment=file))
