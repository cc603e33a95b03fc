"""Turning the commands that a message names into mentions, which can be tapped."""

import re
from dataclasses import replace
from typing import Final

from discord import ui

from cogs.screens.common.parts import Screen

#: A command with options stays as it is, since a mention cannot carry any. Backticks in people's names are escaped.
_COMMAND: Final = re.compile(r"`(/fantan \w+)`")


def with_mentions(screen: Screen, command_id: int | None) -> Screen:
    """The screen with a mention for each command in its text. Its embed and view are changed in place."""
    texts = [item for item in screen.view.children if isinstance(item, ui.TextDisplay)] if screen.view else []
    description = screen.embed.description if screen.embed else None
    everything = (screen.content, description, *(text.content for text in texts))
    if command_id is None or not any(text and "`/" in text for text in everything):
        return screen

    def mention(text: str) -> str:
        return _COMMAND.sub(rf"<\1:{command_id}>", text)

    for text in texts:
        text.content = mention(text.content)
    if screen.embed and description:
        screen.embed.description = mention(description)
    return replace(screen, content=screen.content and mention(screen.content))  # this fits it to the limits again
