"""Which language a person, or a server, reads."""

from bot.community.servers import Servers
from bot.tables.preferences import ANY
from cogs.wording import Words, words


def own_locale(preferred: str | None, discords: object) -> str:
    """The language in a person's preferences, or else the locale of their Discord client (`discords`)."""
    return str(discords) if preferred in (None, ANY) else str(preferred)


async def server_words(servers: Servers, guild_id: int, otherwise: object) -> Words:
    """The language that a server's managers chose, or else the language of the locale `otherwise`."""
    return words((await servers.stored(guild_id)).language or str(otherwise))
