"""The released home of `bot.internals.demo_page`."""

from bot.internals.demo_page import LivePage, show_pictures_quickly

__all__ = ["LivePage", "show_pictures_quickly"]
