"""Where every command and click is received: admitted or turned away, carried out, and always answered."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Concatenate, Final, ParamSpec

import discord

from bot import limits
from bot.app import FanTanBot
from bot.errors import Refused
from bot.internals import interactions
from bot.tables.table import Caller, Table
from cogs.daily_jobs import DailyJobs
from cogs.delivery.background import Work
from cogs.delivery.calls import Calls
from cogs.delivery.chatter import Chatter
from cogs.delivery.door import Door
from cogs.delivery.failures import CallFailed, Failure
from cogs.delivery.place import Place
from cogs.delivery.publisher import Publisher
from cogs.delivery.readers import own_locale, server_words
from cogs.delivery.reply import Reply
from cogs.delivery.roll_call import RollCall
from cogs.delivery.room import Props
from cogs.screens.cards import Suits
from cogs.wording import ENGLISH, Words, words
from db.errors import StorageUnavailable, WritesQueued

log = logging.getLogger(__name__)
_P = ParamSpec("_P")

#: Requests being handled at once. Past this, new ones are told to try again rather than left to time out.
MOST_REQUESTS: Final = 100
#: In a crowd an answer queues on its way out too, so a slow one is deferred this many seconds sooner.
_WAY_OUT_IN_A_CROWD: Final = 0.7


class Desk:
    def __init__(self, bot: FanTanBot) -> None:
        self.bot = bot
        self.services = bot.services
        self.suits = Suits()
        self.calls = Calls(bot, self.suits)
        self.chatter = Chatter()
        self.roll_call = RollCall(bot, self.calls)
        self.work = Work()
        self.daily_jobs = DailyJobs(self.work)
        self.props = Props(self.services, self.calls, self.suits, self.chatter)
        self.publisher = Publisher(self.props, self.work)
        #: Called when a person could not play through no fault of their own, so that no clock runs against them.
        self.outage_watchers: list[Callable[[], None]] = []
        #: Called with the server of each request, which shows that people can play there.
        self.server_watchers: list[Callable[[int], None]] = []
        self.allowance = limits.Allowance(*limits.REQUESTS)
        self._capacity = limits.Capacity(MOST_REQUESTS)
        self._door = Door(bot, self.calls, self.chatter, self.work)
        self._door.guard(lambda: self._capacity.in_use, MOST_REQUESTS, self._turned_away)
        bot.metrics.in_flight.set_function(self.work.__len__)

    def _turned_away(self, user_id: int, locale: str) -> str:
        """What to tell someone for whom there is no room."""
        self.services.clock.note_turned_away(user_id)
        return words(own_locale(self.services.profiles.known_language(user_id), locale))("refused.busy")

    async def serve(
        self,
        interaction: discord.Interaction,
        action: Callable[["Ask"], Awaitable[None]],
        *,
        public: bool = False,
    ) -> None:
        """`public` says whether the answer is expected to be, in case it must be deferred."""
        began, place = time.perf_counter(), Place.of(interaction)
        late = self._door.lateness(interaction.id) + (_WAY_OUT_IN_A_CROWD if self._door.crowded else 0)
        reply = Reply(interaction, self.calls, self.services.now(), public=public, late=late, pictures=place.can_upload)
        ask = Ask(self, interaction, reply, place)
        self.work.add(asyncio.current_task())
        self.calls.emojis.in_use()
        for watcher in self.server_watchers:
            watcher(place.guild_id)
        try:
            outcome = await self._attempt(ask, action)
        except asyncio.CancelledError:
            if self.work.stopping and not reply.shown:
                with suppress(CallFailed):
                    await reply.private(ask.say("refused.undelivered" if ask.touched else "refused.restarting"))
            raise
        finally:
            ask.reply.close()
            # Only now, so that the messages which the answer itself updated are not drawn twice.
            for table in ask.touched.values():
                self.publisher.visited(table, place, reply.line() if reply.shown else None)
        self.bot.metrics.requests.labels(outcome).inc()
        self.bot.metrics.seconds.observe(time.perf_counter() - began)

    async def _attempt(self, ask: "Ask", action: Callable[["Ask"], Awaitable[None]]) -> str:
        try:
            if self.work.stopping:
                raise Refused("restarting")
            with self._capacity.taken():
                self.allowance.spend(ask.caller.id)
                if ask.preferred is None:
                    ask.reads(await self.services.profiles.language(ask.caller.id))
                await self.services.profiles.refresh_name(ask.caller)
                await action(ask)
        except Refused as refusal:
            outcome, text = "busy" if refusal.reason == "busy" else "refused", explain(refusal, ask.say)
        except StorageUnavailable as error:
            if isinstance(error, WritesQueued) and self._door.crowded:
                outcome, text = "busy", self._turned_away(ask.caller.id, ask.interaction.locale.value)
            else:
                log.warning("%s: the database is unavailable (%s)", ask.subject, error)
                outcome, text = "storage", ask.say("refused.storage")
                self._note_outage()
            self._door.narrow()
        except Exception as error:
            if isinstance(error, CallFailed) and error.kind is not Failure.REJECTED:
                log.warning("%s: Discord did not take the answer (%s)", ask.subject, error)
                if error.kind is Failure.PASSING:
                    self._note_outage()
                if error.kind in (Failure.EXPIRED, Failure.CHANNEL_GONE):
                    return "undelivered"
                outcome, text = "undelivered", ask.say("refused.undelivered")
            else:
                reference = secrets.token_hex(4)
                log.exception("%s: unexpected error, reference %s", ask.subject, reference)
                outcome, text = "error", ask.say("refused.error", reference=reference)
        else:
            return "done"
        with suppress(CallFailed):
            await ask.reply.private(text)
        return outcome

    def _note_outage(self) -> None:
        for watcher in self.outage_watchers:
            watcher()


def explain(refusal: Refused, say: Words = ENGLISH) -> str:
    details = dict(refusal.details)
    if "game" in details:
        details["game"] = say(f"game.{details['game']}.name")
    if "cause" in details:
        details["why"] = say(f"no_expert.{details['cause']}")
    return say(f"refused.{refusal.reason}", **details)


class Ask:
    """One request, with all that is needed to carry it out."""

    def __init__(self, desk: Desk, interaction: discord.Interaction, reply: Reply, place: Place | None = None) -> None:
        self.desk = desk
        self.services = desk.services
        self.suits = desk.suits
        self.interaction = interaction
        self.reply = reply
        self.place = place or Place.of(interaction)
        #: Tables whose other messages are brought up to date once the answer is out.
        self.touched: dict[int, Table] = {}
        self._game_id: int | None = None
        allowed = interaction.permissions
        manager = allowed.manage_guild or allowed.administrator
        user, channel = interaction.user, interaction.channel
        self.caller = Caller(
            user.id,
            user.display_name,
            self.place.guild_id,
            self.place.channel_id,
            moderator=manager or allowed.manage_messages,
            manager=manager,
            tokens_only=self.place.tokens_only,
            parent_id=channel.parent_id if isinstance(channel, discord.Thread) else None,
            roles=interactions.role_ids(interaction),
        )
        self.reads(desk.services.profiles.known_language(user.id))

    def reads(self, preferred: str | None) -> None:
        """Take up the language in the caller's preferences, which is None until they have been read."""
        self.preferred, locale = preferred, own_locale(preferred, self.interaction.locale)
        #: For what only the caller sees.
        self.say = words(locale)
        self.caller = self.caller._replace(language=str(self.interaction.guild_locale or locale))

    async def public_words(self) -> Words:
        """For what everyone here sees, and no game or tournament has a language for."""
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

    async def open_thread(self, message_id: int, name: str) -> int:
        """Start a thread from a public message in this channel. Returns its id, or raises CallFailed."""
        if not self.place.can_open_thread:
            raise CallFailed(Failure.FORBIDDEN, "no thread can be opened here")
        return await self.desk.calls.open_thread(self.place.channel_id, message_id, name)

    def missing_permissions(self) -> list[str]:
        return list(self.place.missing)

    def require_permissions(self) -> None:
        if missing := self.missing_permissions():
            raise Refused(
                "permissions", missing=self.say.commas(f"**{self.say(f'permission.{name}')}**" for name in missing)
            )
