"""The bot's services on a real database with no Discord, and people to play games through them."""

import random
import shutil
from functools import partial

import pytest
from sqlalchemy import text

from bot.cpu.levels import Level, choose
from bot.services import Services
from bot.tables import leaving, lobby, play
from bot.tables.table import Caller
from bot.tournaments.director import Director
from db.shards import Shards
from db.storage.engine import Database
from db.storage.migrate import migrate
from db.storage.urls import parse_url, sqlite_path
from tests.support.quick_start import quicken

GUILD = 2**63 - 1
ANN, BOB, CY = (Caller(2**62 + n, name, GUILD, 2**63 - 2) for n, name in enumerate(["Ann", "Bob'); --", "Cy 😀"]))


class Time:
    now = 1_800_000_000.0

    def __call__(self):
        return self.now


@pytest.fixture
def time():
    return Time()


@pytest.fixture
async def process(database_url, migrated_file, time, seeded):
    """Makes the services of one bot process, as many times as a test needs, on SQLite and on PostgreSQL."""
    url, made = parse_url(database_url), []
    if path := sqlite_path(url):
        shutil.copy(migrated_file, path)
    else:
        await migrate(url)

    def make(shards=None):
        made.append(Services(quicken(Database(url, patience=10)), shards or Shards(), time))
        return made[-1]

    yield make
    for services in made:
        await services.close()


async def change(services, table, action, caller=None):
    return (await services.tables.change(table.id, action, caller)).state


async def act(services, table, caller, action, *args):
    return await change(services, table, lambda latest: action(latest, caller, *args), caller)


def a_move(table, level=Level.HARD):
    caller = next(one for one in (ANN, BOB, CY) if one.id == table.seats[table.turn].user_id)
    chosen = choose(level, table.round.view(), random.Random(0))
    chosen = next(move for move in (chosen, *table.round.legal_moves()) if move not in table.play.tried)
    return partial(play.move, caller=caller, seat=table.turn, position=table.position, move=chosen, foul_agreed=True)


async def claim(services, table, winner):
    """Claim a game that the other has left, after the few moves that that needs."""

    def claimed(table):
        while not table.has_played(table.find(winner.id)):
            table = (
                a_move(table)(table)
                if table.seats[table.turn].present
                else play.stand_in(table, first_legal_move(table))
            )
        return leaving.claim(table, winner)

    return await change(services, table, claimed)


async def finish(services, table, level=Level.HARD):
    while not table.ending:
        table = await change(services, table, play.expire if table.turn is None else a_move(table, level))
    return table


def first_legal_move(table):
    return next(move for move in table.round.legal_moves() if move not in table.play.tried)


async def play_out(services, table, pick=first_legal_move):
    """Play a game to its end, whoever is seated, with the moves that `pick(table)` gives."""

    def step(latest):
        return play.expire(latest) if latest.turn is None else play.after(latest, pick(latest))

    while not table.ending:
        table = await change(services, table, step)
    return table


async def solo(services, caller, level, cpus, changes):
    return await services.new_games.begin_solo(caller, await services.setups.solo(caller, level, cpus, changes, False))


async def pair(services, host=ANN, **options):
    table = await services.new_games.host(host, options)
    await act(services, table, BOB._replace(guild_id=host.guild_id), lobby.join)
    return await act(services, table, host, lobby.deal)


async def rows(services, query):
    async with services.database.read() as connection:
        return (await connection.execute(text(query))).all()


class Unheard:
    """A tournament's announcer, with no Discord to tell."""

    async def departed(self, tournament, people):
        return set()

    async def open_thread(self, tournament, bout, summons_id):
        return tournament.place.channel_id

    async def summon(self, *_):
        return 0

    show_notice = remind = name_winners = summon


async def direct(services, tournament_id):
    """Take a tournament's steps that are due. Returns whether it goes on."""
    return await Director(services.tables, services.tournaments, Unheard()).run(tournament_id) is not None
