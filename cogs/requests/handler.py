"""Where every command and click is received: admitted or turned away, carried out, and always answered."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Final

import discord

from bot import limits
from bot.errors import Refused
from cogs.context import BotContext
from cogs.delivery.channel_access import ChannelAccess
from cogs.delivery.failures import CallFailed, Failure
from cogs.delivery.languages import own_locale
from cogs.delivery.reply import Reply
from cogs.jobs.timekeeper import Timekeeper
from cogs.requests.admission import Admission
from cogs.requests.request import Request, explain
from cogs.wording import words
from db.errors import StorageUnavailable, WritesQueued

log = logging.getLogger(__name__)
#: The most requests handled at once. Further ones are told to try again rather than left to time out.
MOST_REQUESTS: Final = 100
#: Under overload, outgoing answers queue too, so a slow request is deferred this many seconds sooner.
_WAY_OUT_IN_A_CROWD: Final = 0.7


class RequestHandler:
    def __init__(self, context: BotContext, timekeeper: Timekeeper) -> None:
        self._timekeeper = timekeeper
        self.bot = context.bot
        self._context = context
        self._capacity = limits.Capacity(MOST_REQUESTS)
        self._admission = Admission(context, self._capacity, MOST_REQUESTS, self._turned_away)

    def _turned_away(self, user_id: int, locale: str) -> str:
        """Note for the turn clock that a person was turned away, and return the "busy" text in their language."""
        self._context.services.clock.note_turned_away(user_id)
        return words(own_locale(self._context.services.profiles.known_language(user_id), locale))("refused.busy")

    async def serve(
        self,
        interaction: discord.Interaction,
        action: Callable[[Request], Awaitable[None]],
        *,
        public: bool = False,
    ) -> None:
        """Run `action`, and answer even if it fails. `public` is whether a deferral should expect a public answer."""
        began, access = time.perf_counter(), ChannelAccess.of(interaction)
        late = self._admission.lateness(interaction.id) + (_WAY_OUT_IN_A_CROWD if self._admission.crowded else 0)
        calls, now = self._context.calls, self._context.services.now()
        reply = Reply(interaction, calls, now, public=public, late=late, can_upload=access.can_upload)
        request = Request(self._context, interaction, reply, access)
        self._context.work.add(asyncio.current_task())
        calls.emojis.in_use()
        self._timekeeper.note_server_is_up(access.guild_id)  # a request from a server proves that it is
        with self._context.publisher.answering(reply, access) as touched:
            try:
                outcome = await self._attempt(request, action)
            except asyncio.CancelledError:
                if self._context.work.stopping and not reply.shown:
                    with suppress(CallFailed):
                        await reply.private(request.say("refused.undelivered" if touched else "refused.restarting"))
                raise
            finally:
                reply.close()
        self.bot.metrics.requests.labels(outcome).inc()
        self.bot.metrics.seconds.observe(time.perf_counter() - began)

    async def _attempt(self, request: Request, action: Callable[[Request], Awaitable[None]]) -> str:
        try:
            if self._context.work.stopping:
                raise Refused("restarting")
            with self._capacity.taken():
                self._context.allowance.spend(request.caller.id)
                if request.preferred is None:
                    request.reads(await self._context.services.profiles.language(request.caller.id))
                await self._context.services.profiles.refresh_name(request.caller)
                await action(request)
        except Refused as refusal:
            outcome, text = "busy" if refusal.reason == "busy" else "refused", explain(refusal, request.say)
        except StorageUnavailable as error:
            if isinstance(error, WritesQueued) and self._admission.crowded:
                outcome, text = "busy", self._turned_away(request.caller.id, request.interaction.locale.value)
            else:
                log.warning("%s: the database is unavailable (%s)", request.subject, error)
                outcome, text = "storage", request.say("refused.storage")
                self._timekeeper.note_outage()
            self._admission.narrow()
        except Exception as error:
            if isinstance(error, CallFailed) and error.kind is not Failure.REJECTED:
                log.warning("%s: Discord did not take the answer (%s)", request.subject, error)
                if error.kind is Failure.TRANSIENT:
                    self._timekeeper.note_outage()
                if error.kind in (Failure.EXPIRED, Failure.CHANNEL_GONE):
                    return "undelivered"
                outcome, text = "undelivered", request.say("refused.undelivered")
            else:
                reference = secrets.token_hex(4)
                log.exception("%s: unexpected error, reference %s", request.subject, reference)
                outcome, text = "error", request.say("refused.error", reference=reference)
        else:
            return "done"
        with suppress(CallFailed):
            await request.reply.private(text)
        return outcome
