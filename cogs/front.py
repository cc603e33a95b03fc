"""The Discord side, as the features see it. `bot/listeners.py` says when each method is called."""

from bot.errors import Reason
from bot.front import Front
from bot.game.packs import Pack
from bot.tables.table import Table
from cogs.context import BotContext
from cogs.jobs.servers import ServerJobs
from cogs.jobs.timekeeper import Timekeeper
from cogs.jobs.tournaments import TournamentJobs
from cogs.wording import language_names


class DiscordFront(Front):
    def __init__(self, context: BotContext) -> None:
        self._context = context
        self.servers = ServerJobs(context)
        self.tournaments = TournamentJobs(context)
        self.timekeeper = Timekeeper(context, self.servers)

    def show_game(self, table: Table) -> None:
        self._context.publisher.publish(table)

    def show_pause(self, game_id: int, reason: Reason) -> None:
        self._context.publisher.show_pause(game_id, reason)

    def revise_game(self, game_id: int) -> None:
        self._context.pages.forget_score(game_id)
        self._context.worker.want(self._context.publisher.revise, game_id)

    def count_ending(self, table: Table) -> None:
        if table.occasion.is_game:
            self._context.bot.metrics.games.labels(table.ending).inc()

    def run_tournament(self, tournament_id: int) -> None:
        self._context.worker.want(self.tournaments.run, tournament_id)

    def check_server(self, guild_id: int) -> None:
        self.servers.check(guild_id)
        self._context.worker.want(self.tournaments.run_those_in, guild_id)

    def watch_deadline(self, due_at: float | None) -> None:
        if due_at is not None:
            self.timekeeper.watch(due_at)

    def languages(self) -> dict[str, str]:
        return language_names()

    def lacks_emojis(self, pack: Pack) -> bool:
        return self._context.calls.emojis.missing(pack) > 0

    def is_deleted(self, guild_id: int, channel_id: int) -> bool:
        guild = self._context.bot.get_guild(guild_id)
        return guild is not None and not guild.unavailable and guild.get_channel(channel_id) is None
