"""Having each tournament's steps taken, and calling off those whose channel or server is gone."""

from bot.errors import Refused
from bot.tournaments.director import Director
from cogs.context import BotContext
from cogs.delivery.announcer import DiscordAnnouncer
from cogs.delivery.failures import CallFailed, Failure


class TournamentJobs:
    def __init__(self, context: BotContext) -> None:
        self._bot, self._services, self._worker = context.bot, context.services, context.worker
        announcer = DiscordAnnouncer(context.bot, context.calls, context.departed, context.role)
        self._director = Director(self._services.tables, self._services.tournaments, announcer)

    async def run(self, tournament_id: int) -> float | None:
        try:
            # No table is dealt while people cannot reach the bot. All are run again once it is back online.
            return await self._director.run(tournament_id) if self._bot.connected else None
        except Refused as refusal:
            if refusal.reason not in ("no_such_tournament", "newer_release"):
                raise
        except CallFailed as failed:
            if failed.kind is not Failure.CHANNEL_GONE:
                raise
            await self._director.abandon(tournament_id)
        return None

    async def run_those_in(self, guild_id: int) -> None:
        for tournament_id in await self._services.tournaments.live_in("guild_id", guild_id):
            self._worker.want(self.run, tournament_id)

    async def run_all(self) -> None:
        for tournament_id in await self._services.tournaments.unattended():
            self._worker.want(self.run, tournament_id)

    async def call_off(self, place: str, place_id: int) -> None:
        await self._services.schedules.stop_all(place, place_id)
        for tournament_id in await self._services.tournaments.live_in(place, place_id):
            await self._director.abandon(tournament_id)
