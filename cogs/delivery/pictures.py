"""Leaving pictures out where Discord refuses uploads or is slow to accept them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Final

from cachetools import TTLCache
from discord import ui

from cogs.screens.common.parts import Screen

#: Seconds for which a channel is sent no picture, after a refusal and after a slow upload.
_AFTER_REFUSAL: Final = 3600
_AFTER_DELAY: Final = 60


def has_picture(screen: Screen) -> bool:
    """Only a PNG counts. Any other attachment is the point of its message, and cannot be left out."""
    return screen.attachment is not None and screen.attachment.name.endswith(".png")


def without_picture(screen: Screen) -> Screen:
    if not has_picture(screen):
        return screen
    if isinstance(screen.view, ui.LayoutView):
        for item in list(screen.view.walk_children()):
            if isinstance(item, ui.MediaGallery):
                (item.parent or screen.view).remove_item(item)  # type: ignore[union-attr]
    embed = screen.embed and screen.embed.copy().set_image(url=None).set_thumbnail(url=None)
    return replace(screen, embed=embed, attachment=None)


class Uploads:
    """The channels where an upload has lately gone wrong."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._refused = TTLCache[int, bool](10_000, _AFTER_REFUSAL, now)
        self._slow = TTLCache[int, bool](10_000, _AFTER_DELAY, now)

    def work_in(self, channel_id: int) -> bool:
        return channel_id not in self._refused and channel_id not in self._slow

    def refused(self, channel_id: int) -> None:
        self._refused[channel_id] = True

    def slow(self, channel_id: int) -> None:
        self._slow[channel_id] = True
