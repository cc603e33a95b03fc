"""How to play."""

from bot.tables.preferences import ANY
from cogs import buttons
from cogs.requests.request import Request
from cogs.screens.tables.rules import guide


async def rules(request: Request, game_id: int | None = None, game: str | None = None) -> None:
    """Show the rules of table `game_id`, or else of the caller's newest game here, or of what `start` would deal."""
    services, caller = request.services, request.caller
    tables = [await services.tables.get(game_id, caller)] if game_id else await services.tables.games_of(caller)
    options = tables[-1].options if tables else await services.setups.defaults(caller.guild_id)
    wishes = await services.profiles.preferences(caller.id)
    game = game or (None if tables or wishes.game == ANY else wishes.game)
    if game not in (None, options.rules.game):
        options, tables = options.changed({"game": game or ""}), []
    table = tables[-1] if tables else None
    playing = table.id if table and table.turn is not None and table.find(caller.id) is not None else None
    seats = max(2, len(table.seats)) if table else 4
    await request.reply.private(guide(options, seats, wishes.deck, playing=playing, say=request.say))


buttons.rules.route(rules)
