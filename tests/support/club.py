"""The real bot on a real SQLite file, inside SimCord, with people to play it."""

import asyncio
import json
import random
import shutil
import sqlite3
from contextlib import closing
from functools import lru_cache, partial
from types import SimpleNamespace
from unittest.mock import patch

import discord
import pytest
import simcord
from simcord import actors, interactions

from bot.coaching.puzzles import service as puzzle_service
from bot.cpu.levels import Level, choose
from bot.game import round as round_module
from bot.game.records import from_record
from bot.render.emojis import EMOJIS
from bot.tables import lobby, occasions, play
from bot.tables.mistakes import read_mistakes
from bot.tables.table import Caller
from bot.tournaments import transitions
from cogs import buttons
from cogs.delivery import pacing
from db.storage import ids
from tests.support import payloads
from tests.support.quick_start import QuickEnv, quick_bot

DAY = 24 * 3600
#: Rules under which a table makes no pass by itself, so that every turn waits for its clock.
NO_FORCED_PASS = {"game": "shichi_narabe"}
#: Once a hand is down to this many cards, every move is made by a tap.
_TAPPED_CARDS = 2
#: The buttons behind which rarer controls are kept.
_DOORS = (*buttons.RULE_PAGES, *buttons.PREFERENCE_PAGES[1:], "arrange", "tally", "extras", "more")


def _control(message, action):
    """The id of the first enabled control whose name is `action`, or else that has it as an argument."""
    found = [
        part["custom_id"]
        for part in payloads.walk(message.components)
        if "custom_id" in part and not part.get("disabled")
    ]
    named = (one for one in found if one.split(":")[1] == action)
    return next(named, next((one for one in found if action in one.split(":")[2:]), None))


def text(message):
    message = getattr(message, "_message", message)
    return payloads.words(message.content, message.embeds, message.components)


def private_answer(result):
    assert result.response.ephemeral
    return text(result.response)


@lru_cache(maxsize=16)
def _replayed(record):
    return from_record(json.loads(record))


def _choice(level, round_, tried=()):
    """What `level` would choose, or another card if that one has been taken back in a daily deal."""
    chosen = choose(level, round_.view(), random.Random(0))
    return next(move for move in (chosen, *round_.legal_moves()) if move not in tried)


def _own_move(level, table):
    """The table after the person to move has played the card that `level` would choose."""
    seat = table.seats[table.turn]
    caller = Caller(seat.user_id, seat.name, table.place.guild_id, table.place.channel_id)
    return play.move(table, caller, table.turn, table.position, _choice(level, table.round, table.play.tried), False)


def _far_from_the_end(round_):
    """With runs, or in a regional game, a hand's size does not tell how soon the round can end."""
    one_card_a_turn = round_.rules.game == "fan_tan" and not round_.rules.runs
    return one_card_a_turn and min(round_.cards_left) > _TAPPED_CARDS


class Club:
    def __init__(self, env, path):
        self.env, self.path = env, path
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("cards")
        self.ann, self.bob = self.member("Ann"), self.member("Bob")

    def member(self, name, **permissions):
        roles = [self.guild.create_role("staff", permissions=discord.Permissions(**permissions))] if permissions else []
        return self.guild.add_member(self.env.create_user("someone", global_name=name), roles=roles)

    async def slash(self, person, name, /, channel=None, **options):
        return await person.slash(channel or self.channel, f"fantan {name}", **options)

    async def restart(self):
        old = self.env.bot
        with quick_bot() as bot:
            await self.env.restart_bot(bot)
        await old.services.close()

    def now(self):
        with self.env._bot_scope():  # outside it, the clock is the real one
            return self.env.bot.services.now()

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
        """One column of a game, which is the newest unless `game_id` is given."""
        query = f"SELECT {column} FROM games WHERE id = coalesce(?, (SELECT max(id) FROM games))"
        return self.sql(query, game_id)[0][0]

    def round(self, game_id=None):
        return _replayed(self.game("record", game_id))

    def finished_rounds(self):
        return [_replayed(record) for (record,) in self.sql("SELECT record FROM rounds ORDER BY game_id, number")]

    def dump(self):
        """Every row of every table, as one text."""
        tables = [name for (name,) in self.sql("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return repr([self.sql(f"SELECT * FROM {table}") for table in tables])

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
        components = hand.components
        for menu in payloads.walk(components):
            if any(option["value"] == str(move) for option in menu.get("options", ())):
                return await person.select(hand, [str(move)], custom_id=menu["custom_id"])
        return await person.click(hand, custom_id=payloads.move_buttons(components)[str(move)]["custom_id"])

    async def reach(self, person, message, action):
        """A message with the control for an action, and that control's id. It is looked for up to a tap away."""
        for door in () if _control(message, action) else _DOORS:
            if custom_id := _control(message, door):
                answer = await person.click(message, custom_id=custom_id)
                found = answer.response or message
                if _control(found, action):
                    return found, _control(found, action)
                if door.startswith("of_"):
                    await person.click(message, custom_id=_control(message, "front"))
        assert _control(message, action), f"no {action} on or behind {payloads.labels(message.components)}"
        return message, _control(message, action)

    async def click(self, person, message, action):
        """Press the button for an action, whatever language its label is in."""
        message, custom_id = await self.reach(person, message, action)
        return await person.click(message, custom_id=custom_id)

    async def press(self, person, message, custom_id, values=None):
        """A click as a client with an out-of-date or altered message would send it."""
        data = {"custom_id": custom_id, "component_type": 3 if values else 2} | ({"values": values} if values else {})
        return await actors._component_interaction(person, message._message, data)

    async def pick(self, person, message, action, value):
        """Choose from the menu whose custom id has `action` as one of its parts."""
        message, custom_id = await self.reach(person, message, action)
        return await person.select(message, [value], custom_id=custom_id)

    def dismiss(self, message):
        self.env.backend.messages[message._message.channel_id].pop(message.id)

    async def table(self, *people, cpus=(), deal=True, **options):
        host = people[0]
        opened = (await self.slash(host, "host", **options)).response
        for person in people[1:]:
            await self.click(person, opened, "join")
        if cpus:
            set_up = (await self.click(host, opened, "arrange")).response
            for level in cpus:
                await self.pick(host, set_up, "cpu", level)
            self.dismiss(set_up)
        if deal:
            await self.click(host, opened, "deal")
        return opened

    def _position(self, people, game_id=None):
        """A game's round, and the one of `people` who is to move in it."""
        seats = self.sql(
            "SELECT record, user_id FROM games JOIN seats ON game_id = id"
            " WHERE id = coalesce(?, (SELECT max(id) FROM games)) ORDER BY seat",
            game_id,
        )
        round_ = _replayed(seats[0][0])
        return round_, next(person for person in people if person.id == seats[round_.turn][1])

    def to_move(self, *people):
        return self._position(people)[1]

    async def turn(self, *people, level=Level.HARD, channel=None):
        """Whoever is to move in the newest game taps the card that `level` would choose."""
        round_, person = self._position(people)
        tried = [one.move for one in read_mistakes(self.game("mistakes") or "") if one.at == len(round_.history)]
        return await self.tap(person, _choice(level, round_, tried), self.hand(person, channel))

    async def make_moves(self, game_id, more, level=Level.HARD):
        """Make the moves that `turn` would while `more(table)`, through the bot's services and database.

        No message is drawn meanwhile, which saves most of a move's time.
        """

        async def make():
            tables = self.env.bot.services.tables
            table = await tables.get(game_id)
            with patch.object(self.env.bot.services.front, "show_game"):
                while more(table):
                    table = (await tables.change(game_id, partial(_own_move, level))).state
            assert table.turn is not None, "automatic moves ended the round before any tap: pass every_tap=True"

        with self.env._bot_scope():  # so that any timer which the moves set is on the simulated clock
            moves = asyncio.create_task(make())
        await self.env.settle()
        await moves

    async def _skip_ahead(self, game_id, level):
        """Go on to a round's last few moves. Returns whether any move was made."""
        if self.game("ending", game_id) or not _far_from_the_end(self.round(game_id)):
            return False
        # A daily deal's last life can go at any move.
        await self.make_moves(game_id, lambda table: _far_from_the_end(table.round) and table.play.lives > 1, level)
        return True

    async def finish_round(self, *people, level=Level.HARD, channel=None, every_tap=False):
        """Play the newest game's round out. Only the last few moves are taps, unless `every_tap` is set."""
        game_id = self.game("id")
        if not every_tap and await self._skip_ahead(game_id, level):
            person = self.to_move(*people)
            await self.press(person, self.hand(person, channel), f"ft:hand:{game_id}")
        while self.round().turn is not None and not self.game("ending"):
            await self.turn(*people, level=level, channel=channel)

    async def finish(self, *people, **how):
        """Play the newest game out, each round as `finish_round` does."""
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
        self.dismiss(editor)

    async def pair(self, **options):
        """Deal a table for Ann and Bob. Returns whoever moves first, then the other."""
        await self.table(self.ann, self.bob, **options)
        first = self.to_move(self.ann, self.bob)
        return first, self.bob if first is self.ann else self.ann

    async def play_game(self, game_id, people, level=Level.HARD, every_tap=False):
        """Play out a game of one round, in whichever channel it is. The taps need no open hand."""
        channel = next(
            one for one in (self.channel, *self.channel.threads) if one.id == self.game("channel_id", game_id)
        )
        if not every_tap:
            await self._skip_ahead(game_id, level)
        while not self.game("ending", game_id):
            round_, person = self._position(people, game_id)
            click = f"ft:move:{game_id}:{round_.turn}:1:{len(round_.history)}:{_choice(level, round_)}"
            await self.press(person, self.messages(channel)[-1], click)

    async def chat(self, lines):
        for line in range(lines):
            await self.bob.send(self.channel, f"chat {line}")

    async def resign(self, person, **options):
        """Start a game against CPUs, make one move, and give it up."""
        await self.slash(person, "start", **options)
        await self.turn(person)
        await self.slash(person, "leave")

    def establish(self, person):
        """Make a person's rating in Fan-Tan, which they must have played, no longer provisional."""
        self.sql("UPDATE standings SET rated_games = 10 WHERE period = 'all' AND user_id = ?", person.id)

    async def record(self, person):
        """The newest game's record, by way of Review."""
        review = (await person.click(self.board(), label="Review")).response
        return self.file((await self.click(person, review, "record")).response)

    async def figures(self, reader, player, **options):
        """The text of the page behind a player's card."""
        card = (await self.slash(reader, "stats", player=player, **options)).response
        return private_answer(await self.click(reader, card, "figures"))

    def file(self, message):
        return self.env.backend.cdn.get(message.attachments[0].url)


@pytest.fixture
def locales(monkeypatch):
    """A dict from a person's or a server's id to the locale that Discord would send, since SimCord has no locales."""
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
    """Replace the operating system's randomness and the time in ids, so that deals, CPU moves and ids repeat."""
    monkeypatch.setattr(ids, "lowest_new_id", lambda: 1)
    rng = random.Random(2)
    for module in round_module, occasions, play, transitions, puzzle_service:
        monkeypatch.setattr(module, "random", SimpleNamespace(SystemRandom=lambda: rng, Random=random.Random))
    monkeypatch.setattr(lobby, "secrets", SimpleNamespace(randbelow=rng.randrange))
    return rng


@pytest.fixture
async def club(tmp_path, seeded, compiled, migrated_file, quick_copies, monkeypatch):
    """A running bot that has been started before, so its database and emojis exist."""
    path = shutil.copy(migrated_file, tmp_path / "fantan.db")
    monkeypatch.setenv("BACKUP_DAYS", "0")  # tests that skip through weeks would make a copy for each day
    # SimCord has no global limit, and tests make calls far faster than people do.
    monkeypatch.setattr(pacing, "PLACES", dict.fromkeys(pacing.PLACES, 10_000))
    with quick_bot() as bot:
        # `simcord.run` must be entered and left in one context, and a fixture's set-up and teardown have two.
        env = QuickEnv(bot, settle_timeout=30)
        for name in EMOJIS:
            env.backend.create_application_emoji(name)
        await env.start()
    club = Club(env, path)
    await env.settle()
    yield club
    await env.shutdown()
    await env.bot.services.close()
    env.raise_errors()
    payloads.assert_requests_within_limits(env.http_requests)
