"""The ways in which a call to Discord fails, sorted by what can be done about them."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Final

import discord

from cogs.background.worker import TryAgain


class Failure(StrEnum):
    #: The interaction is too old to answer or edit, or has no follow-ups left.
    EXPIRED = "expired"
    ANSWERED = "answered"
    MESSAGE_GONE = "message_gone"
    CHANNEL_GONE = "channel_gone"
    #: The message can no longer be edited, though a new one could be sent.
    FROZEN = "frozen"
    FORBIDDEN = "forbidden"
    AUTOMOD = "automod"
    NO_UPLOADS = "no_uploads"
    #: An emoji in the message has been deleted.
    BAD_EMOJI = "bad_emoji"
    THREAD_EXISTS = "thread_exists"
    THREAD_LIMIT = "thread_limit"
    #: A temporary failure, worth retrying later. The call may still have taken effect.
    TRANSIENT = "transient"
    #: Discord rejected the request as invalid.
    REJECTED = "rejected"


_CODES: Final = {
    Failure.EXPIRED: (10015, 10062, 40094, 50027),
    Failure.ANSWERED: (40060,),
    Failure.MESSAGE_GONE: (10008,),
    Failure.CHANNEL_GONE: (10003,),
    # Too many edits of an announcement or of an old message; another application's message, as after a change of
    # bot token; a type of message that cannot be edited; an archived thread.
    Failure.FROZEN: (20022, 30046, 50005, 50021, 50068, 50083),
    # No such server; sending is off; no access, DMs or permission; a channel that takes no messages; a locked thread.
    Failure.FORBIDDEN: (10004, 40004, 40058, 50001, 50007, 50008, 50009, 50013, 50278, 160005),
    Failure.AUTOMOD: (200000, 200001, 240000),
    Failure.NO_UPLOADS: (400001,),
    Failure.BAD_EMOJI: (10014, 50151),
    Failure.THREAD_EXISTS: (160004,),
    Failure.THREAD_LIMIT: (160006, 160007),
    # Slow mode, and the limits on writes to a channel, a server or a service.
    Failure.TRANSIENT: (20016, 20028, 20029, 40062),
}
_BY_CODE: Final = {code: kind for kind, codes in _CODES.items() for code in codes}


class CallFailed(TryAgain):
    def __init__(
        self, kind: Failure, detail: object, *, timed_out: bool = False, retry_after: float = 0, code: int = 0
    ) -> None:
        super().__init__(f"{kind}: {detail}")
        self.kind = kind
        self.lasting = kind not in (Failure.TRANSIENT, Failure.BAD_EMOJI)
        self.detail = detail
        #: Discord's JSON error code, or 0 if it gave none.
        self.code = code
        self.timed_out = timed_out
        #: Seconds until a rate limit ends, if it was too long to wait for. Otherwise 0.
        self.retry_after = retry_after


@contextmanager
def tolerating(*kinds: Failure) -> Iterator[None]:
    """Leave the block, and carry on after it, if a call fails in one of these ways."""
    try:
        yield
    except CallFailed as failed:
        if failed.kind not in kinds:
            raise


def classify(error: Exception) -> CallFailed:
    if isinstance(error, discord.HTTPException):
        # Cloudflare's errors are whole web pages.
        return CallFailed(_kind(error), str(error)[:500], code=error.code)
    if isinstance(error, discord.InteractionResponded):
        return CallFailed(Failure.ANSWERED, error)
    wait = error.retry_after if isinstance(error, discord.RateLimited) else 0
    return CallFailed(
        Failure.TRANSIENT, type(error).__name__, timed_out=isinstance(error, TimeoutError), retry_after=wait
    )


def _kind(error: discord.HTTPException) -> Failure:
    if error.code in _BY_CODE:
        return _BY_CODE[error.code]
    if error.status == 429 or error.status >= 500:
        return Failure.TRANSIENT
    if "invalid emoji" in error.text.lower():
        return Failure.BAD_EMOJI
    return Failure.FORBIDDEN if error.status in (401, 403) else Failure.REJECTED
