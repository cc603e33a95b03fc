"""What the features ask of the Discord side, which they may not import."""

from bot.errors import Reason
from bot.game.packs import Pack
from bot.tables.table import Table


class Front:
    """This one does nothing, as suits the command line. `cogs.front.DiscordFront` is the running bot's."""

    def show_game(self, table: Table) -> None: ...

    def show_pause(self, game_id: int, reason: Reason) -> None: ...

    def revise_game(self, game_id: int) -> None: ...

    def count_ending(self, table: Table) -> None: ...

    def run_tournament(self, tournament_id: int) -> None: ...

    def check_server(self, guild_id: int) -> None: ...

    def watch_deadline(self, due_at: float | None) -> None: ...

    def languages(self) -> dict[str, str]:
        """Each language's name, by its locale."""
        return {}

    def lacks_emojis(self, pack: Pack) -> bool:
        return False

    def is_deleted(self, guild_id: int, channel_id: int) -> bool:
        return False
