"""A screen, and the pieces that screens are made of."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

import discord
from discord import ui

from bot.tables.table import Place
from cogs.screens.common import fitting

GREEN: Final = 0x186648
GOLD: Final = 0xFFBE1E
GREY: Final = 0x80848E
#: Discord allows five buttons a row, but a phone fits four and drops the fifth onto a line of its own.
ROW_WIDTH: Final = 4

MOST_OPTIONS: Final = 25
MEDALS: Final = {1: "🥇", 2: "🥈", 3: "🥉"}

Control = (
    ui.Button[Any]
    | ui.Select[Any]
    | ui.MentionableSelect[Any]
    | ui.ChannelSelect[Any]
    | ui.UserSelect[Any]
    | ui.RoleSelect[Any]
)


class Attachment(NamedTuple):
    name: str
    #: Called when the message is sent: off the event loop, unless it is `quick`.
    make: Callable[[], bytes]
    description: str | None = None
    #: Making the file takes less time than handing the job to a thread would.
    quick: bool = False

    @property
    def url(self) -> str:
        return f"attachment://{self.name}"


@dataclass(frozen=True, slots=True)
class Screen:
    """One message, cut to Discord's limits. With a LayoutView it is Components V2, and has no content or embed."""

    content: str | None = None
    embed: discord.Embed | None = None
    view: ui.View | ui.LayoutView | None = None
    attachment: Attachment | None = None
    #: The person, any further people, and the roles that this message may ping.
    pings: int | None = None
    also_pings: tuple[int, ...] = ()
    pings_roles: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if self.content:
            object.__setattr__(self, "content", fitting.fitted(self.content, fitting.CONTENT))
        if self.embed:
            fitting.fit_embed(self.embed)
        if self.view:
            fitting.fit_view(self.view)

    @property
    def is_layout(self) -> bool:
        return isinstance(self.view, ui.LayoutView)


def menu(
    placeholder: str, options: Iterable[discord.SelectOption], custom_id: str, state: object = None
) -> ui.Select[Any]:
    """A select menu. A client may remember the choice by the menu's numeric id, so that id changes with `state`."""
    number = zlib.crc32(f"{custom_id} {state}".encode()) >> 1
    return ui.Select(custom_id=custom_id, placeholder=placeholder, options=list(options), id=number)


def controls(*rows: Sequence[Control]) -> ui.View:
    """Rows of controls for a message that does not use Components V2."""
    view = ui.View(timeout=None)
    for number, row in enumerate(filter(None, rows)):
        for control in row:
            control.row = number
            view.add_item(control)
    # discord.py keeps every live view in memory. Clicks go through one router instead.
    view.stop()
    return view


def layout(text: str, *rows: Sequence[Control], picture: Attachment | None = None) -> Screen:
    """A Components V2 message. A row that is too long wraps."""
    view = ui.LayoutView(timeout=None)
    view.add_item(ui.TextDisplay(text))
    if picture:
        view.add_item(ui.MediaGallery(discord.MediaGalleryItem(picture.url, description=picture.description)))
    for row in rows:
        for start in range(0, len(row), ROW_WIDTH):
            view.add_item(ui.ActionRow(*row[start : start + ROW_WIDTH]))
    view.stop()
    return Screen(view=view, attachment=picture)


def paragraphs(*blocks: str | Iterable[str | None] | None) -> str:
    """Join blocks of lines with blank lines between them, leaving out whatever is empty."""
    texts = (block if isinstance(block, str) else "\n".join(filter(None, block or ())) for block in blocks)
    return "\n\n".join(filter(None, texts))


def dotted(*items: str | None) -> str:
    return " · ".join(filter(None, items))


def small(text: str | None) -> str | None:
    return f"-# {text}" if text else None


def link(place: Place, message_id: int) -> str:
    server = place.guild_id if place.guild_id > 0 else "@me"
    return f"https://discord.com/channels/{server}/{place.channel_id}/{message_id}"
