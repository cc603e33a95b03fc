"""A server's rules on where its games are played."""

import json
from dataclasses import asdict, dataclass
from typing import Final

from bot.errors import Refused
from bot.tables.table import Caller, Place

#: The choices that are on or off.
SWITCHES: Final = ("private", "thread")
MOST_CHANNELS: Final = 25


@dataclass(frozen=True, slots=True)
class Policy:
    #: Every solo game is private.
    private: bool = False
    #: Tables get a thread, unless their host says otherwise.
    thread: bool = False
    #: The only channels, with their threads, where public games are allowed. Empty allows every channel.
    channels: tuple[int, ...] = ()

    def allows(self, where: Caller | Place) -> bool:
        return not self.channels or where.channel_id in self.channels or where.parent_id in self.channels

    def require_allowed(self, caller: Caller) -> None:
        if not self.allows(caller):
            raise Refused("wrong_channel", channels=self.mentions())

    def mentions(self) -> str:
        return " ".join(f"<#{channel}>" for channel in self.channels)

    def dumps(self) -> str:
        return json.dumps(asdict(self))


def loads(text: str | None) -> Policy:
    stored = json.loads(text or "{}")
    return Policy(stored.get("private", False), stored.get("thread", False), tuple(stored.get("channels", ())))
