"""Replies that discord.py cannot read, as from a server that is only nearly Discord."""

import traceback


def is_unreadable_reply(error: BaseException) -> bool:
    """Whether an error is discord.py's failure to parse the reply to a call, which may well have taken effect."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__))
    in_the_library = any(module.startswith(("discord.", "bot.internals.")) for module in modules)
    return in_the_library and isinstance(error, LookupError | TypeError | ValueError | AttributeError)
