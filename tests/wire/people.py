"""People at the stand-in: they type commands, click, and know only what is on their screens."""

import asyncio
import math
import time

from tests.support import payloads
from tests.wire.gateway import BOT
from tests.wire.messages import EPHEMERAL, LAYOUT
from tests.wire.standin import Interaction, thread_payload

_OPTION_TYPES = {str: 3, int: 4, bool: 5}
ATTACH_FILES, EMBED_LINKS, MENTION_EVERYONE = 1 << 15, 1 << 14, 1 << 17
CREATE_THREADS, USE_EXTERNAL_APPS = 1 << 35, 1 << 50
GRANTED = 1 << 10 | 1 << 11 | EMBED_LINKS | ATTACH_FILES | 1 << 38 | CREATE_THREADS | USE_EXTERNAL_APPS
#: A server that the bot is not a member of.
STRANGE_GUILD = (2**40 + 2 << 22) + 5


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
    """A server's channel that the bot is in, unless made by one of the class methods."""

    def __init__(self, discord, guild, channel_id=None):
        self.discord, self.guild, self.id = discord, guild, channel_id or discord.snowflake()
        discord.guild_of[self.id] = guild
        self.messages = discord.channels[self.id]
        self.payload = {"id": str(self.id), "type": 0, "name": "cards", "position": 0}
        self.context, self.owners = 0, {"0": str(guild)}
        self.app_permissions = self.permissions = GRANTED

    @classmethod
    def without_bot_scope(cls, discord):
        discord.closed_to_bot.add((channel := cls(discord, STRANGE_GUILD)).id)
        return channel

    @classmethod
    def user_install(cls, discord, *, external_apps=True):
        """A channel in a server that has not added the app. The person who installed it is not among the players."""
        channel = cls.without_bot_scope(discord)
        channel.owners = {"1": str(discord.snowflake())}
        channel.permissions &= ~0 if external_apps else ~USE_EXTERNAL_APPS
        return channel

    @classmethod
    def group_dm(cls, discord):
        discord.closed_to_bot.add((channel := cls(discord, 0)).id)
        channel.context, channel.owners = 2, {"1": str(discord.snowflake())}
        channel.payload = {"id": str(channel.id), "type": 3, "name": "Friends", "owner_id": "1", "icon": None}
        channel.app_permissions = ATTACH_FILES | EMBED_LINKS | MENTION_EVERYONE
        return channel

    @classmethod
    def bot_dm(cls, discord):
        channel = cls(discord, 0)
        channel.context, channel.payload = 1, {"id": str(channel.id), "type": 1}
        channel.app_permissions = ATTACH_FILES | EMBED_LINKS | MENTION_EVERYONE
        return channel

    def thread(self, thread_id=None):
        """A public thread in this channel, such as one that the bot has started."""
        thread = Channel(self.discord, self.guild, thread_id)
        thread.payload = thread_payload(thread.id, self.guild, self.id)
        return thread

    def private_thread(self):
        """A private thread that the bot has not joined."""
        self.discord.closed_to_bot.add((thread := self.thread()).id)
        thread.payload = thread_payload(thread.id, self.guild, self.id, private=True)
        return thread

    def public(self):
        return [message for message in self.messages.values() if not message["flags"] & EPHEMERAL]

    def boards(self):
        return [message for message in self.public() if message["embeds"]]

    def pings(self):
        return [message for message in self.public() if message["notified"] and not message["embeds"]]

    def person(self, name="Ann"):
        return Person(self, name)

    async def chat(self, lines):
        for _ in range(lines):
            await self.discord.say(self.id, 1)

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
        self.id, self.roles = self.discord.snowflake(), []
        #: Changes the payload of each of this person's interactions.
        self.alter = lambda payload: payload

    def hands(self):
        return [m for m in self.channel.messages.values() if m["for"] == self.id and m["flags"] & LAYOUT]

    def hand(self):
        """The hand message that this person is looking at."""
        return max(self.hands(), key=lambda message: message["looked"], default=None)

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

    @property
    def user(self):
        return {"id": str(self.id), "username": self.name, "discriminator": "0", "avatar": None}

    async def slash(self, name, **options):
        """An option's value may be a Person."""
        people = [value for value in options.values() if isinstance(value, Person)]
        given = [
            {"name": key, "type": 6, "value": str(value.id)}
            if value in people
            else {"name": key, "type": _OPTION_TYPES[type(value)], "value": value}
            for key, value in options.items()
        ]
        data = {"id": "1", "name": "fantan", "type": 1, "options": [{"name": name, "type": 1, "options": given}]}
        return await self._interact(2, data | self._resolved(people), None)

    async def click(self, message, custom_id):
        return await self._interact(3, {"custom_id": custom_id, "component_type": 2}, message)

    async def pick(self, message, action, *values):
        """Choose texts, or people, from the menu whose custom id is `action`, or has it as one of its parts."""
        menu = next(p for p in payloads.walk(message["components"]) if f":{action}:" in f":{p.get('custom_id')}:")
        people = [value for value in values if isinstance(value, Person)]
        picked = [str(value.id) if value in people else value for value in values]
        assert people or set(picked) <= {option["value"] for option in menu["options"]}
        data = {"custom_id": menu["custom_id"], "component_type": menu["type"], "values": picked}
        return await self._interact(3, data | self._resolved(people), message)

    def _resolved(self, people):
        members = {str(one.id): one._member() for one in people} if self.channel.guild else {}
        return {"resolved": {"users": {str(one.id): one.user for one in people}, "members": members}} if people else {}

    def _member(self):
        return {"roles": list(map(str, self.roles)), "flags": 0, "permissions": str(self.channel.permissions)}

    async def _interact(self, kind, data, message):
        channel = self.channel
        interaction = Interaction(self.discord.snowflake(), self.id, channel.guild, channel.id, message)
        user_install = channel.owners.keys() == {"1"}
        interaction.follow_ups_left = 5 if user_install else math.inf
        interaction.forced_private = (
            user_install and bool(channel.guild) and not channel.permissions & USE_EXTERNAL_APPS
        )
        self.discord.interactions[interaction.token] = interaction
        payload = {
            "id": str(interaction.id), "application_id": BOT["id"], "type": kind, "token": interaction.token,
            "version": 1, "data": data, "channel_id": str(channel.id), "channel": channel.payload,
            "app_permissions": str(channel.app_permissions), "attachment_size_limit": 10 << 20,
            "context": channel.context, "authorizing_integration_owners": channel.owners,
        }  # fmt: skip
        if channel.guild:
            payload |= {"guild_id": str(channel.guild), "member": self._member() | {"user": self.user}}
        else:
            payload["user"] = self.user
        await self.discord.gateway.send(
            channel.guild, "INTERACTION_CREATE", self.alter(payload | ({"message": message} if message else {}))
        )
        return interaction
