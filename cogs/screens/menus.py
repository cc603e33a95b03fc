"""Menus of worded choices."""

from collections.abc import Iterable
from typing import NamedTuple

import discord

from cogs.screens.common.parts import Control, menu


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
