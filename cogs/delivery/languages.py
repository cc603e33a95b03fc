"""Which language a person, or a server, reads."""

from bot.community.servers import Servers
from bot.tables.preferences import ANY
from bot.tables.table import Table
from cogs.delivery.calls import MessageHandle
from cogs.wording import Words, words


def own_locale(preferred: str | None, discords: object) -> str:
    """The language in a person's preferences, or else the locale of their Discord client (`discords`)."""
    return str(discords) if preferred in (None, ANY) else str(preferred)


def words_for(table: Table, user_id: int, handle: MessageHandle) -> Words:
    """A person's language, for a private message sent in the background. `handle` supplies their Discord locale."""
    seat = table.find(user_id)
    preferred = None if seat is None else table.seats[seat].preferences.language
    return words(own_locale(preferred, handle.interaction.locale if handle.interaction else table.place.language))


async def server_words(servers: Servers, guild_id: int, otherwise: object) -> Words:
    """The language that a server's managers chose, or else the language of the locale `otherwise`."""
    return words(await servers.language(guild_id) or str(otherwise))
