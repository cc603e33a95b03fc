"""Menus of worded choices, and the buttons between pages of them."""

from collections.abc import Iterable
from typing import NamedTuple

import discord

from cogs.buttons import FRONT, PLAIN, Face
from cogs.screens.common.parts import Control, menu
from cogs.wording import Words


class Choice(NamedTuple):
    value: object
    label: str
    note: str | None = None


def menu_row(
    placeholder: str, choices: Iterable[Choice], custom_id: str, state: object = None, *, chosen: object = None
) -> list[Control]:
    """A row with one menu, which shows the `chosen` value as picked. With no choices the row is empty."""
    options = [
        discord.SelectOption(label=label, value=str(value), description=note, default=value == chosen)
        for value, label, note in choices
    ]
    return [menu(placeholder, options, custom_id, state)] if options else []


def page_buttons(action: str, page: str, pages: Iterable[str], say: Words) -> list[Control]:
    """On an editor's front page, a button for each other page. On any other, the way back."""
    if page != FRONT:
        return [Face(say("button.previous"), f"{action}:{FRONT}", PLAIN, True)]
    return [Face(say(f"button.{one}"), f"{action}:{one}", PLAIN, True) for one in dict.fromkeys(pages) if one != FRONT]
