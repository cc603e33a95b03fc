"""Reading a running bot's database from outside, and telling whether its messages say the same."""

import asyncio
import json
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from discord import PartialEmoji

from bot.game.records import from_record
from bot.services import Services
from bot.tables import running_score
from cogs.screens.common.cards import Suits
from cogs.screens.tables.board import board
from cogs.screens.tables.hand import hand
from db.shards import Shards
from db.storage.engine import Database
from db.storage.urls import parse_url
from tests.support import payloads
from tests.support.english import say
from tests.wire.people import text


def sql(query, *values, path="fantan.db"):
    with closing(sqlite3.connect(path, timeout=10)) as connection, connection:
        return connection.execute(query, values).fetchall()


def stored_round(channel):
    """The round of the channel's newest game."""
    ((record,),) = sql("SELECT record FROM games WHERE channel_id = ? ORDER BY id DESC LIMIT 1", channel.id)
    return record and from_record(json.loads(record))


def stored_table(game_id):
    return _load(Path("fantan.db").resolve(), game_id, *sql("SELECT version FROM games WHERE id = ?", game_id)[0])


def newest_table(channel):
    return stored_table(sql("SELECT max(id) FROM games WHERE channel_id = ?", channel.id)[0][0])


@lru_cache(200)
def _load(path, game_id, _version):
    return _read(path, lambda database: Services(database, Shards(), time.time).tables.get(game_id))


def _read(path, read):
    async def load():
        database = Database(parse_url(f"sqlite:///{path}"), patience=10)
        try:
            return await read(database)
        finally:
            await database.close()

    with ThreadPoolExecutor(1) as pool:  # in another thread, so that code which is not async can load a table
        return pool.submit(asyncio.run, load()).result()


def _score(table):
    if not running_score.people_scored(table):
        return None
    return _read(Path("fantan.db").resolve(), lambda database: database.fetch(running_score.at, table))


def _suits(discord):
    suits = Suits()
    suits.known.update({one["name"]: PartialEmoji(name=one["name"], id=int(one["id"])) for one in discord.emojis})
    return suits


def shows(discord, message, table):
    """Whether a message is the table's board, with or without people's names."""
    nameless = replace(table, seats=tuple(replace(seat, name=None) for seat in table.seats))
    screens = (board(one, _suits(discord), say, _score(table)) for one in (table, nameless))
    return any(text(message) == payloads.words(screen.content, [screen.embed.to_dict()], []) for screen in screens)


def board_is_current(channel):
    return bool(channel.boards()) and shows(channel.discord, channel.boards()[-1], newest_table(channel))


def hand_is_current(person, table=None):
    """Whether the hand that a person is looking at offers the right moves, for the right moment."""
    table = table or newest_table(person.channel)
    drawn = hand(table, table.find(person.id), _suits(person.discord), say).view.to_components()
    return bool(person.hand()) and _offered(person.hand()["components"]) == _offered(drawn)


def _offered(components):
    return {part["custom_id"]: part.get("disabled", False) for part in payloads.move_buttons(components).values()}
