"""Released functions that the bot no longer uses. Only `compat.toml` leads here."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, Final

import discord
from discord import ui

from bot.app import FanTanBot
from bot.game.cards import Suit
from bot.game.layout import Layout
from bot.internals import unparsed
from bot.render.emojis import suit_name
from bot.tables.table import Table
from cogs import buttons
from cogs.background.work import Work
from cogs.buttons import PLAIN
from cogs.context import BotContext
from cogs.delivery.calls import DiscordCalls
from cogs.requests.admission import Admission
from cogs.requests.handler import RequestHandler
from cogs.requests.request import Request
from cogs.screens.common import cards
from cogs.screens.common.cards import Suits
from cogs.screens.common.parts import menu
from cogs.screens.tables import scoresheet
from cogs.wording import ENGLISH, Words


def button(
    label: str,
    action: str,
    *arguments: object,
    style: discord.ButtonStyle = PLAIN,
    enabled: bool = True,
    say: Words = ENGLISH,
) -> ui.Button[Any]:
    """A button whose label is the catalogue's `button.<label>`, for an action given by name."""
    custom_id = buttons.write_id(action, *arguments)
    return ui.Button(label=say(f"button.{label}"), custom_id=custom_id, style=style, disabled=not enabled)


def select(
    placeholder: str, options: Iterable[discord.SelectOption], action: str, *arguments: object, state: object = None
) -> ui.Select[Any]:
    """A menu, for an action given by name."""
    return menu(placeholder, options, buttons.write_id(action, *arguments), state)


def winners(table: Table, names: Sequence[str]) -> list[str]:
    return [names[seat] for seat in table.sheet.winners]


def running_total(table: Table, index: int, say: Words = ENGLISH) -> str | None:
    return scoresheet.total_so_far(table, table.sheet, index, say)


def listed(items: Iterable[str], word: str = "and", *, say: Words = ENGLISH) -> str:
    """`a, b and c`."""
    return say.listed(items, "or" if word == "or" else "and")


ARGUMENTS: Final = {name: button.readers for name, button in buttons.ALL.items()}


def make(action: str, *arguments: object) -> str:
    return buttons.write_id(action, *arguments)


def parse(custom_id: str) -> tuple[str, list[object]]:
    """The action and its arguments, or raise Refused."""
    button, arguments = buttons.read_id(custom_id)
    return button.name, arguments


async def edit_original(interaction: discord.Interaction, parts: dict[str, Any], *, picture: bool) -> int:
    return await unparsed.edit_original(interaction, parts)


class Desk(BotContext):
    """It was both the context and the request handler."""

    def __init__(self, bot: FanTanBot) -> None:
        super().__init__(bot)
        self._handler = RequestHandler(self)

    async def serve(
        self, interaction: discord.Interaction, action: Callable[[Request], Awaitable[None]], *, public: bool = False
    ) -> None:
        await self._handler.serve(interaction, action, public=public)


class Door(Admission):
    def __init__(self, bot: FanTanBot, calls: DiscordCalls, chatter: object, work: Work) -> None:
        super().__init__(bot, calls, work)


def missing_permissions(self: Request) -> list[str]:
    return list(self.access.missing)


def row_ends(self: Suits, layout: Layout, say: Words = ENGLISH) -> list[str]:
    return [f"{self.icon(suit)} {cards.row_ends(layout, suit, say, '**')}" for suit in Suit]


def _suit_emojis(self: Suits) -> dict[Suit, discord.PartialEmoji]:
    names = {suit: suit_name(suit, self.two_colours) for suit in Suit}
    return {suit: self.known[name] for suit, name in names.items()} if self.known.keys() >= {*names.values()} else {}


def _set_suit_emojis(self: Suits, emojis: dict[Suit, discord.PartialEmoji]) -> None:
    self.known = {suit_name(suit): emoji for suit, emoji in emojis.items()}


suit_emojis = property(_suit_emojis, _set_suit_emojis)
