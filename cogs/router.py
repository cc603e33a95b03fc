"""The one listener for every button and menu."""

from collections.abc import Awaitable, Callable
from typing import Final

import discord
from discord.ext import commands

from cogs import ids
from cogs.actions import finding, hosting, playing, privacy, reading
from cogs.desk import Ask, Desk

#: Each is called with the request, and then the arguments that `ids.ARGUMENTS` reads.
ACTIONS: Final[dict[str, Callable[..., Awaitable[None]]]] = {
    "move": playing.move,
    "foul": playing.foul,
    "hand": playing.my_hand,
    "hint": playing.hint,
    "back": playing.take_seat_back,
    "next": playing.next_round,
    "rematch": playing.rematch,
    "daily": playing.daily,
    "share": playing.share,
    "bring": finding.bring,
    "leave": finding.leave,
    "end": finding.end,
    "agree": finding.agree,
    "stand": hosting.stand_up,
    "join": hosting.join,
    "deal": hosting.deal,
    "cpu": hosting.add_cpu,
    "remove": hosting.remove,
    "options": hosting.open_options,
    "option": hosting.set_option,
    "default": hosting.set_default,
    "rules": reading.rules,
    "stats": reading.turn_page,
    "rank": reading.rank_by,
    "review": reading.review,
    "record": reading.record,
    "export": privacy.export,
    "forget": privacy.ask_to_erase,
    "erase": privacy.erase,
    "cancel": privacy.cancel,
}


class Router(commands.Cog):
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await self._desk.serve(interaction, _route)


async def _route(ask: Ask) -> None:
    action, arguments = ids.parse(str(dict(ask.interaction.data or {}).get("custom_id")))
    await ACTIONS[action](ask, *arguments)
