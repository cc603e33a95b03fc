"""Share, which posts something from a private message where the server allows it, and only once."""

from collections.abc import Callable

from bot.errors import Refused
from bot.tables.table import Table
from cogs.requests.request import Request
from cogs.screens.common.parts import Screen
from cogs.wording import Words


async def share(
    request: Request, table: Table, part: str, screen: Callable[[Words], Screen], *, shows_cards: bool = True
) -> None:
    """Post a `part` of a game, in the channel's language."""
    if request.access.private_only:
        raise Refused("cannot_share")
    policy = await request.services.servers.policy(request.caller.guild_id)
    if table.occasion.personal and policy.private:
        raise Refused("shares_nothing")
    if not policy.allows(request.caller):
        raise Refused("shares_elsewhere", channels=policy.mentions())
    if shows_cards:
        await request.services.sharing.require_no_secret(table, request.caller)
    say = await request.public_words()
    async with request.services.sharing.once(table.id, request.caller.channel_id, part):
        await request.reply.public(screen(say))
