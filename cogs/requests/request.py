"""One command or click, with all that an action needs to carry it out."""

from collections.abc import Callable, Iterable
from typing import Any, Concatenate, ParamSpec, TypeVar

import discord

from bot.errors import Refused
from bot.events import Committed, Question
from bot.game.rules import Value
from bot.internals import interactions
from bot.tables.table import Caller, Table
from cogs import buttons
from cogs.context import BotContext
from cogs.delivery.channel_access import ChannelAccess
from cogs.delivery.failures import CallFailed, Failure
from cogs.delivery.languages import own_locale, server_words
from cogs.delivery.reply import Reply
from cogs.screens.tables.options import key, read_choice, setting
from cogs.wording import Words, words

_P = ParamSpec("_P")
_Value = TypeVar("_Value", bound=Value)


def explain(refusal: Refused, say: Words) -> str:
    details = dict(refusal.details)
    if "game" in details:
        details["game"] = say(f"game.{details['game']}.name")
    if isinstance(pair := details.get("pair"), dict):
        details["one"], details["other"] = (setting(name, value, say) for name, value in pair.items())
    if "cause" in details:
        details["why"] = say(f"no_expert.{details['cause']}")
    return say(f"refused.{refusal.reason}", **details)


def _moderates_whole_server(interaction: discord.Interaction) -> bool:
    """False where the bot is not a member, since it then cannot see the server's roles."""
    user = interaction.user
    if not isinstance(user, discord.Member) or interaction.client.get_guild(user.guild.id) is None:
        return False
    return user.guild_permissions.manage_messages


class Request:
    def __init__(
        self, context: BotContext, interaction: discord.Interaction, reply: Reply, access: ChannelAccess
    ) -> None:
        self.context = context
        self.services = context.services
        self.suits = context.suits
        self.publisher = context.publisher
        self.interaction = interaction
        self.reply = reply
        self.access = access
        self._game_id: int | None = None
        allowed = interaction.permissions
        manager = allowed.manage_guild or allowed.administrator
        user, channel = interaction.user, interaction.channel
        self.caller = Caller(
            user.id,
            user.display_name,
            self.access.guild_id,
            self.access.channel_id,
            moderator=manager or allowed.manage_messages,
            manager=manager,
            tokens_only=self.access.tokens_only,
            parent_id=channel.parent_id if isinstance(channel, discord.Thread) else None,
            roles=interactions.role_ids(interaction),
            channel_only=allowed.manage_messages and not manager and not _moderates_whole_server(interaction),
        )
        self.reads(context.services.profiles.known_language(user.id))

    def reads(self, preferred: str | None) -> None:
        """Set the caller's language. `preferred` comes from their preferences, and is None until those are loaded."""
        self.preferred, locale = preferred, own_locale(preferred, self.interaction.locale)
        #: The language of messages that only the caller sees.
        self.say = words(locale)
        self.caller = self.caller._replace(language=str(self.interaction.guild_locale or locale))

    async def public_words(self) -> Words:
        """The language of a public message that belongs to no game or tournament, which have their own."""
        return await server_words(self.services.servers, self.caller.guild_id, self.caller.language)

    @property
    def subject(self) -> str:
        return "A request" if self._game_id is None else f"Game {self._game_id}"

    @property
    def choice(self) -> str:
        """What was picked from a menu."""
        values = dict(self.interaction.data or {}).get("values")
        if not isinstance(values, list) or len(values) != 1:
            raise Refused("bad_button")
        return str(values[0])

    def pick(self, values: Iterable[_Value]) -> _Value:
        """Which of these values was picked from a menu."""
        for value in values:
            if key(value) == self.choice:
                return value
        raise Refused("bad_option")

    def rule_change(self, name: str) -> dict[str, Value]:
        """The change that a click in an editor of house rules asks for. Turning to a page asks for none."""
        return {} if name in buttons.RULE_PAGES else {name: read_choice(name, self.choice)}

    async def filled_in(self, form: discord.ui.Modal) -> dict[str, str] | None:
        """For a click, show a form and return None. The form has the button's id, so its answers come here too."""
        if self.interaction.type is not discord.InteractionType.modal_submit:
            await self.reply.form(form)
            return None
        data: Any = self.interaction.data
        fields = (part["component"] for part in data["components"] if "component" in part)
        return {field["custom_id"]: field.get("value") or "".join(field.get("values") or ()) for field in fields}

    def picked_number(self) -> int:
        if not self.choice.isdecimal() or int(self.choice) >= 2**63:
            raise Refused("bad_option")
        return int(self.choice)

    @property
    def clicked_in_private(self) -> bool:
        return bool(self.interaction.message and self.interaction.message.flags.ephemeral)

    async def act(
        self,
        game_id: int,
        action: Callable[Concatenate[Table, Caller, _P], Table],
        *args: _P.args,
        **kwargs: _P.kwargs,
    ) -> Table:
        """Apply a function from `bot.tables`, such as `lobby.join`, to a game as the caller, and commit the result."""
        return (await self.attempt(game_id, lambda table, caller: action(table, caller, *args, **kwargs))).state

    async def attempt(self, game_id: int, action: Callable[[Table, Caller], Table | Question]) -> Committed[Table]:
        """As `act`, for a function that may ask a question instead."""
        self._game_id = game_id
        return await self.services.tables.change(game_id, lambda table: action(table, self.caller), self.caller)

    async def open_thread(self, message_id: int, name: str) -> int:
        """Start a thread from a public message in this channel. Returns its id, or raises CallFailed."""
        if not self.access.can_open_thread:
            raise CallFailed(Failure.FORBIDDEN, "no thread can be opened here")
        return await self.context.calls.open_thread(self.access.channel_id, message_id, name)

    def require_permissions(self) -> None:
        if missing := [f"**{self.say(f'permission.{name}')}**" for name in self.access.missing]:
            raise Refused("permissions", missing=self.say.commas(missing))
