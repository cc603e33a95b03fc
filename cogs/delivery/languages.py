"""Which language a person, or a server, reads."""

from bot.community.servers import Servers
from bot.tables.preferences import ANY
from bot.tables.table import Table
from cogs.delivery.calls import MessageHandle
from cogs.wording import Words, words


def own_locale(preferred: str | None, discords: object) -> str:
    """Their choice in their preferences, or else their Discord's."""
    return str(discords) if preferred in (None, ANY) else str(preferred)


def words_for(table: Table, user_id: int, handle: MessageHandle) -> Words:
    """For a private message that answers nothing. The click that it is sent through knows their Discord's."""
    seat = table.find(user_id)
    preferred = None if seat is None else table.seats[seat].preferences.language
    return words(own_locale(preferred, handle.interaction.locale if handle.interaction else table.language))


async def server_words(servers: Servers, guild_id: int, otherwise: object) -> Words:
    """The language that a server's managers chose, or else that of this locale, if there is one."""
    return words(await servers.language(guild_id) or str(otherwise))
