"""Recognising replies that discord.py cannot parse, such as those of a server that imitates Discord imperfectly."""

import traceback


def is_unreadable_reply(error: BaseException) -> bool:
    """Whether an error is discord.py's failure to parse the reply to a call, which may well have taken effect."""
    frames = [
        frame.f_code.co_name
        for frame, _ in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").startswith("discord.")
    ]
    # discord.py raises these for wrong arguments too, so count them only inside a constructor, which parses a reply.
    building = "__init__" in frames and isinstance(error, TypeError | ValueError | AttributeError)
    return building or (bool(frames) and isinstance(error, LookupError))
