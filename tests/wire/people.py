"""People at the stand-in: they type commands, click, and know only what is on their screens."""

import asyncio
import time

from tests.support import payloads
from tests.wire.gateway import BOT
from tests.wire.standin import EPHEMERAL, LAYOUT, Interaction

_OPTION_TYPES = {str: 3, int: 4, bool: 5}
_GRANTED = str(1 << 10 | 1 << 11 | 1 << 14 | 1 << 15 | 1 << 38)


def text(message):
    return payloads.words(message["content"], message["embeds"], message["components"])


def custom_id(message, label):
    return next(part["custom_id"] for part in payloads.walk(message["components"]) if part.get("label") == label)


async def until(condition, seconds=30):
    """Wait for `condition()` to be true, and return it."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came true"
        await asyncio.sleep(0.02)
    return value


class Channel:
    def __init__(self, discord, guild):
        self.discord, self.guild, self.id = discord, guild, discord.snowflake()
        discord.guild_of[self.id] = guild
        self.messages = discord.channels[self.id]

    def boards(self):
        return [message for message in self.messages.values() if message["embeds"] and not message["flags"] & EPHEMERAL]

    def person(self, name="Ann"):
        return Person(self, name)

    async def lobby(self, people, **options):
        lobby = await (await people[0].slash("host", **options)).answer
        for person in people[1:]:
            await (await person.click(lobby, custom_id(lobby, "Join"))).answer
        return lobby

    async def table(self, people, **options):
        board = await self.lobby(people, **options)
        await people[0].click(board, custom_id(board, "Deal"))
        await until(lambda: all(person.hand() for person in people))
        return board


class Person:
    def __init__(self, channel, name):
        self.channel, self.discord, self.name = channel, channel.discord, name
        self.id = self.discord.snowflake()

    def hand(self):
        mine = (m for m in reversed(self.channel.messages.values()) if m["for"] == self.id and m["flags"] & LAYOUT)
        return next(mine, None)

    def moves(self):
        """The custom ids of the enabled move buttons."""
        buttons = payloads.move_buttons(hand["components"]) if (hand := self.hand()) else {}
        return [button["custom_id"] for button in buttons.values() if not button.get("disabled")]

    async def start(self, **options):
        board = await (await self.slash("start", **options)).answer
        await until(self.hand)
        return board

    async def play(self):
        """Tap the first enabled card, and return the answer."""
        return await asyncio.wait_for((await self.click(self.hand(), (await until(self.moves))[0])).answer, 30)

    async def slash(self, name, **options):
        given = [{"name": key, "type": _OPTION_TYPES[type(value)], "value": value} for key, value in options.items()]
        data = {"id": "1", "name": "fantan", "type": 1, "options": [{"name": name, "type": 1, "options": given}]}
        return await self._interact(2, data, None)

    async def click(self, message, custom_id):
        return await self._interact(3, {"custom_id": custom_id, "component_type": 2}, message)

    async def _interact(self, kind, data, message):
        channel = self.channel
        interaction = Interaction(self.discord.snowflake(), self.id, channel.guild, channel.id, message)
        self.discord.interactions[interaction.token] = interaction
        user = {"id": str(self.id), "username": self.name, "discriminator": "0", "avatar": None}
        payload = {
            "id": str(interaction.id), "application_id": BOT["id"], "type": kind, "token": interaction.token,
            "version": 1, "data": data, "guild_id": str(channel.guild), "channel_id": str(channel.id),
            "channel": {"id": str(channel.id), "type": 0, "name": "cards", "position": 0},
            "member": {"user": user, "roles": [], "flags": 0, "permissions": _GRANTED},
            "app_permissions": _GRANTED, "attachment_size_limit": 10 << 20, "context": 0,
        }  # fmt: skip
        await self.discord.gateway.send(
            channel.guild, "INTERACTION_CREATE", payload | ({"message": message} if message else {})
        )
        return interaction
