"""Download, on a leaderboard and on a tournament's standings."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from bot import limits
from bot.errors import Refused
from bot.tables.table import DIRECT_MESSAGES
from cogs import buttons
from cogs.delivery.languages import own_locale
from cogs.requests.request import Request
from cogs.screens.common.spreadsheets import spreadsheet
from cogs.screens.stats.downloads import leaderboard_rows, standings_rows


@buttons.download_board.route
async def download_board(
    request: Request, ranking: str, period: str, game: str | None = None, day: date | None = None
) -> None:
    if request.caller.guild_id == DIRECT_MESSAGES:
        raise Refused("needs_server")
    request.context.downloads.spend(request.caller.id)
    board = await request.services.stats.leaderboard(
        request.caller, ranking, period, 1, day, game=game, page_size=limits.DOWNLOAD_ROWS
    )
    notice = request.say("stats.download_cut", rows=limits.DOWNLOAD_ROWS) if board.pages > 1 else None
    await _send(request, f"fantan-{ranking}.csv", leaderboard_rows(board, request.say), notice)


@buttons.download_standings.route
async def download_standings(request: Request, tournament_id: int) -> None:
    request.context.downloads.spend(request.caller.id)
    tournament = await request.services.tournaments.get(tournament_id, request.caller)
    await _send(request, f"fantan-tournament-{tournament_id}.csv", standings_rows(tournament, request.say))


async def _send(request: Request, filename: str, rows: list[Sequence[object]], notice: str | None = None) -> None:
    file = spreadsheet(filename, rows, own_locale(request.preferred, request.interaction.locale))
    await request.reply.private(replace(file, content=notice))
