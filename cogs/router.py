"""The one listener for every button, menu and form."""

from typing import Final

import discord
from discord.ext import commands

from cogs import buttons

# Importing an action's module registers the handlers of its buttons.
from cogs.actions import coaching, downloads, home, puzzles, schedules, stats, tournaments  # noqa: F401
from cogs.actions.community import moderation, privacy, settings  # noqa: F401
from cogs.actions.tables import alerts, daily, invitations, leaving, lobby, open_games, play, rules, solo, start  # noqa: F401
from cogs.requests.handler import RequestHandler
from cogs.requests.request import Request

ACTIONS: Final = {name: button.handler for name, button in buttons.ALL.items() if button.handler}


class ButtonRouter(commands.Cog):
    def __init__(self, handler: RequestHandler) -> None:
        self._handler = handler

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            await self._handler.serve(interaction, _route)


async def _route(request: Request) -> None:
    button, arguments = buttons.read_id(str(dict(request.interaction.data or {}).get("custom_id")))
    await ACTIONS[button.name](request, *arguments)
