"""Where every command and click is received: admitted or turned away, carried out, and always answered."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Concatenate, Final, ParamSpec

import discord

from bot.app import PERMISSIONS, FanTanBot
from bot.tables import limits
from bot.tables.errors import Refused, StorageUnavailable
from bot.tables.table import DIRECT_MESSAGES, Caller, Table
from cogs.delivery.background import Work
from cogs.delivery.calls import CallFailed, Calls, Failure
from cogs.delivery.chatter import Chatter
from cogs.delivery.publisher import Publisher
from cogs.delivery.reply import Reply
from cogs.delivery.stage import Props
from cogs.screens.cards import Suits
from cogs.wording import say

log = logging.getLogger(__name__)
_P = ParamSpec("_P")

#: Requests being handled at once. Past this, new ones are told to try again rather than left to time out.
MOST_REQUESTS: Final = 100


class Desk:
    def __init__(self, bot: FanTanBot) -> None:
        self.bot = bot
        self.services = bot.services
        self.suits = Suits()
        self.calls = Calls(bot, self.suits)
        self.chatter = Chatter()
        self.work = Work()
        self.publisher = Publisher(Props(self.services, self.calls, self.suits, self.chatter), self.work)
        self.allowance = limits.Allowance(*limits.REQUESTS)
        self._capacity = limits.Capacity(MOST_REQUESTS)
        bot.metrics.in_flight.set_function(self.work.__len__)

    async def serve(
        self,
        interaction: discord.Interaction,
        action: Callable[["Ask"], Awaitable[None]],
        *,
        public: bool = False,
    ) -> None:
        """`public` says whether the answer is expected to be, in case it must be deferred."""
        began = time.perf_counter()
        ask = Ask(self, interaction, Reply(interaction, self.calls, self.services.now(), public=public))
        self.work.add(asyncio.current_task())
        try:
            outcome = await self._attempt(ask, action)
        finally:
            ask.reply.close()
            # Only now, so that the messages which the answer itself updated are not drawn twice.
            for table in ask.touched.values():
                self.publisher.publish(table)
        self.bot.metrics.requests.labels(outcome).inc()
        self.bot.metrics.seconds.observe(time.perf_counter() - began)

    async def _attempt(self, ask: "Ask", action: Callable[["Ask"], Awaitable[None]]) -> str:
        try:
            if self.work.stopping:
                raise Refused("restarting")
            with self._capacity.taken():
                self.allowance.spend(ask.caller.id)
                await self.services.profiles.refresh_name(ask.caller)
                await action(ask)
        except Refused as refusal:
            outcome, text = "busy" if refusal.reason == "busy" else "refused", explain(refusal)
        except StorageUnavailable as error:
            log.warning("%s: the database is unavailable (%s)", ask.subject, error)
            outcome, text = "storage", say("refused.storage")
        except Exception as error:
            if isinstance(error, CallFailed) and error.kind is not Failure.REJECTED:
                log.warning("%s: Discord did not take the answer (%s)", ask.subject, error)
                if error.kind in (Failure.EXPIRED, Failure.CHANNEL_GONE):
                    return "undelivered"
                outcome, text = "undelivered", say("refused.undelivered")
            else:
                reference = secrets.token_hex(4)
                log.exception("%s: unexpected error, reference %s", ask.subject, reference)
                outcome, text = "error", say("refused.error", reference=reference)
        else:
            return "done"
        with suppress(CallFailed):
            await ask.reply.private(text)
        return outcome


def explain(refusal: Refused) -> str:
    return say(f"refused.{refusal.reason}", **refusal.details)


class Ask:
    """One request, with all that is needed to carry it out."""

    def __init__(self, desk: Desk, interaction: discord.Interaction, reply: Reply) -> None:
        self.desk = desk
        self.services = desk.services
        self.suits = desk.suits
        self.interaction = interaction
        self.reply = reply
        #: Tables whose other messages are brought up to date once the answer is out.
        self.touched: dict[int, Table] = {}
        self._game_id: int | None = None
        allowed = interaction.permissions
        manager = allowed.manage_guild or allowed.administrator
        self.caller = Caller(
            interaction.user.id,
            interaction.user.display_name,
            interaction.guild_id or DIRECT_MESSAGES,
            interaction.channel_id or 0,
            moderator=manager or allowed.manage_messages,
            manager=manager,
        )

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

    def touch(self, table: Table) -> Table:
        self._game_id, self.touched[table.id] = table.id, table
        return table

    async def act(
        self,
        game_id: int,
        action: Callable[Concatenate[Table, Caller, _P], Table],
        *args: _P.args,
        **kwargs: _P.kwargs,
    ) -> Table:
        """Apply a function from `bot.tables.lobby` or `bot.tables.play` to a game, as the caller."""
        self._game_id, caller, found = game_id, self.caller, list[int]()

        def apply(table: Table) -> Table:
            found.append(table.version)
            return action(table, caller, *args, **kwargs)

        table = await self.services.tables.change(game_id, apply, caller)
        return self.touch(table) if table.version != found[-1] else table

    def missing_permissions(self) -> list[str]:
        if self.interaction.guild_id is None:
            return []
        unneeded = (
            "send_messages" if isinstance(self.interaction.channel, discord.Thread) else "send_messages_in_threads"
        )
        granted = self.interaction.app_permissions
        needed = [name for name, wanted in PERMISSIONS if wanted and name not in (unneeded, "read_messages")]
        missing = [name for name in ("view_channel", *needed) if not getattr(granted, name)]
        return [] if granted.administrator else missing

    def require_permissions(self) -> None:
        if missing := self.missing_permissions():
            raise Refused("permissions", missing=", ".join(f"**{say(f'permission.{name}')}**" for name in missing))
