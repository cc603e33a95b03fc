"""The real bot on a real SQLite file, inside SimCord, with people to play it."""

import json
import random
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import discord
import pytest
import simcord
from simcord import actors, interactions

from bot.app import create_bot
from bot.cpu.levels import Level, choose
from bot.game import round as round_module
from bot.game.records import from_record
from bot.render.emojis import EMOJIS
from bot.tables import cpu_turns, lobby, play
from bot.tournaments import transitions
from tests.support import payloads


def text(message):
    message = getattr(message, "_message", message)
    return payloads.words(message.content, message.embeds, message.components)


def private_answer(result):
    assert result.response.ephemeral
    return text(result.response)


class Club:
    def __init__(self, env, path):
        self.env, self.path = env, path
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("cards")
        self.ann, self.bob = self.member("Ann"), self.member("Bob")

    def member(self, name, **permissions):
        roles = [self.guild.create_role("staff", permissions=discord.Permissions(**permissions))] if permissions else []
        return self.guild.add_member(self.env.create_user("someone", global_name=name), roles=roles)

    async def slash(self, person, name, channel=None, **options):
        return await person.slash(channel or self.channel, f"fantan {name}", **options)

    async def restart(self):
        old = self.env.bot
        await self.env.restart_bot(create_bot())
        await old.services.close()

    def sql(self, query, *values):
        with closing(sqlite3.connect(self.path)) as connection, connection:
            return connection.execute(query, values).fetchall()

    def games(self):
        """Everything that a refused request must leave alone."""
        columns = "id, version, record, options, ending, due_at"
        return [self.sql(f"SELECT {columns} FROM games"), self.sql("SELECT * FROM seats"), self.results()]

    def results(self):
        return self.sql("SELECT user_id, place FROM results ORDER BY game_id, user_id")

    def game(self, column, game_id=None):
        return self.sql(f"SELECT {column} FROM games WHERE id = coalesce(?, (SELECT max(id) FROM games))", game_id)[0][
            0
        ]

    def round(self, game_id=None):
        return from_record(json.loads(self.game("record", game_id)))

    def messages(self, channel=None):
        stored = self.env.backend.messages.get((channel or self.channel).id, {})
        return [simcord.ResponseMessage(self.env, message) for message in stored.values()]

    def boards(self, channel=None):
        return [message for message in self.messages(channel) if message.embeds and not message.ephemeral]

    def board(self):
        return next(message for message in self.messages() if message.id == self.game("board_id"))

    def pings(self):
        return [message for message in self.messages() if message._message.ping_user_ids]

    def hand(self, person, channel=None):
        """The person's newest private V2 message."""
        mine = [message for message in self.messages(channel) if message._message.visible_to(person.id)]
        return [message for message in mine if message.ephemeral and message.flags.components_v2][-1]

    async def tap(self, person, move, hand=None):
        hand = hand or self.hand(person)
        for menu in payloads.walk(hand.components):
            if any(option["value"] == str(move) for option in menu.get("options", ())):
                return await person.select(hand, [str(move)], custom_id=menu["custom_id"])
        return await person.click(hand, custom_id=payloads.move_buttons(hand.components)[str(move)]["custom_id"])

    async def click(self, person, message, action):
        """Press the button for an action, whatever language its label is in."""
        found = (
            part["custom_id"]
            for part in payloads.walk(message.components)
            if not part.get("disabled", False) and "custom_id" in part
        )
        return await person.click(message, custom_id=next(one for one in found if one.split(":")[1] == action))

    async def press(self, person, message, custom_id, values=None):
        """A click as a client with an out-of-date or altered message would send it."""
        data = {"custom_id": custom_id, "component_type": 3 if values else 2} | ({"values": values} if values else {})
        return await actors._component_interaction(person, message._message, data)

    async def pick(self, person, message, action, value):
        """Choose from the menu whose custom id has `action` as one of its parts."""
        menu = next(p for p in payloads.walk(message.components) if action in p.get("custom_id", "").split(":"))
        return await person.select(message, [value], custom_id=menu["custom_id"])

    async def table(self, *people, cpus=(), deal=True, **options):
        host = people[0]
        opened = (await self.slash(host, "host", **options)).response
        for person in people[1:]:
            await self.click(person, opened, "join")
        for level in cpus:
            await self.pick(host, opened, "cpu", level)
        if deal:
            await self.click(host, opened, "deal")
        return opened

    def to_move(self, *people):
        seats = dict(self.sql("SELECT seat, user_id FROM seats WHERE game_id = ?", self.game("id")))
        return next(person for person in people if person.id == seats[self.round().turn])

    async def turn(self, *people, level=Level.HARD, channel=None):
        """Whoever is to move in the newest game taps the card that `level` would choose."""
        person = self.to_move(*people)
        move = choose(level, self.round().view(), random.Random(0))
        return await self.tap(person, move, self.hand(person, channel))

    async def finish_round(self, *people, **how):
        while self.round().turn is not None and not self.game("ending"):
            await self.turn(*people, **how)

    async def finish(self, *people, **how):
        await self.finish_round(*people, **how)
        while not self.game("ending"):
            for person in people:
                await self.click(person, self.hand(person), "next")
            await self.finish_round(*people, **how)

    async def finish_without_passing(self, person):
        """Play a solo match out, in which Pass must never be offered."""
        while not self.game("ending"):
            if self.round().turn is None:
                await person.click(self.hand(person), label="Next round")
            else:
                assert "pass" not in payloads.enabled_moves(self.hand(person).components)
                await self.turn(person)

    async def prefer(self, person, **choices):
        editor = (await self.slash(person, "preferences")).response
        for name, value in choices.items():
            await self.pick(person, editor, name, str(value).lower() if isinstance(value, bool) else value)
        self.env.backend.messages[self.channel.id].pop(editor.id)

    async def pair(self, **options):
        """A table for two. Returns whoever moves first, and the other."""
        await self.table(self.ann, self.bob, **options)
        first = self.to_move(self.ann, self.bob)
        return first, self.bob if first is self.ann else self.ann

    async def play_game(self, game_id, people, level=Level.HARD):
        """Play one game out, in whichever channel it is, each person opening their hand for each move."""
        channel = next(
            one for one in (self.channel, *self.channel.threads) if one.id == self.game("channel_id", game_id)
        )
        seats = dict(self.sql("SELECT seat, user_id FROM seats WHERE game_id = ?", game_id))
        while not self.game("ending", game_id):
            round_ = self.round(game_id)
            person = next(one for one in people if one.id == seats[round_.turn])
            move, source = choose(level, round_.view(), random.Random(0)), self.messages(channel)[-1]
            await self.press(person, source, f"ft:move:{game_id}:{round_.turn}:1:{len(round_.history)}:{move}")

    async def chat(self, lines):
        for line in range(lines):
            await self.bob.send(self.channel, f"chat {line}")

    def file(self, message):
        return self.env.backend.cdn.get(message.attachments[0].url)


@pytest.fixture
def locales(monkeypatch):
    """SimCord has no locales. Give this a person's or a server's id, with the locale that Discord would send."""
    chosen, payload_for = {}, interactions.base_payload

    def with_locales(*args, **kwargs):
        record, payload = payload_for(*args, **kwargs)
        for field, whose in ("locale", "user_id"), ("guild_locale", "guild_id"):
            if kwargs[whose] in chosen:
                payload[field] = chosen[kwargs[whose]]
        return record, {field: value for field, value in payload.items() if value is not None}

    monkeypatch.setattr(interactions, "base_payload", with_locales)
    return chosen


@pytest.fixture
def seeded(monkeypatch):
    """Replace the operating system's randomness, so that deals and CPU moves repeat."""
    rng = random.Random(2)
    for module in round_module, cpu_turns, play, transitions:
        monkeypatch.setattr(module, "random", SimpleNamespace(SystemRandom=lambda: rng, Random=random.Random))
    monkeypatch.setattr(lobby, "secrets", SimpleNamespace(randbelow=rng.randrange))
    return rng


@pytest.fixture
async def club(tmp_path, seeded, compiled):
    # Not `simcord.run`: a fixture is set up and torn down in different contexts, which that forbids.
    env = simcord.Env(create_bot(), settle_timeout=30)
    for name in EMOJIS:  # as after the bot's first start
        env.backend.create_application_emoji(name)
    await env.start()
    club = Club(env, tmp_path / "fantan.db")
    await env.settle()
    yield club
    await env.shutdown()
    await env.bot.services.close()
    env.raise_errors()
    payloads.assert_requests_within_limits(env.http_requests)
