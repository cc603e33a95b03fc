"""Reading a running bot's database from outside."""

import json
import sqlite3
from contextlib import closing

from bot.game.cards import Suit
from bot.game.records import from_record
from tests.wire.people import text


def sql(query, *values, path="fantan.db"):
    with closing(sqlite3.connect(path, timeout=10)) as connection, connection:
        return connection.execute(query, values).fetchall()


def stored_round(channel):
    """The round of the channel's newest game."""
    ((record,),) = sql("SELECT record FROM games WHERE channel_id = ? ORDER BY id DESC LIMIT 1", channel.id)
    return record and from_record(json.loads(record))


def shows(message, round_):
    rows = [(suit.name.lower(), " ".join(card.face for card in round_.layout.laid(suit))) for suit in Suit]
    return "\n".join(f"{suit} {cards or '*waits for its 7*'}" for suit, cards in rows) + "\n" in text(message)


def board_is_current(channel):
    return bool(channel.boards()) and shows(channel.boards()[-1], stored_round(channel))
