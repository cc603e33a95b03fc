import pytest

from bot.services import Services
from db.shards import Shards
from db.storage.engine import Database
from db.storage.migrate import migrate
from db.storage.urls import parse_url


class Time:
    now = 1_800_000_000.0

    def __call__(self):
        return self.now


@pytest.fixture
def time():
    return Time()


@pytest.fixture
async def process(database_url, time, seeded):
    """Makes the services of one bot process, as many times as a test needs, on SQLite and on PostgreSQL."""
    url, made = parse_url(database_url), []
    await migrate(url)

    def make(shards=None):
        made.append(Services(Database(url, patience=10), shards or Shards(), time))
        return made[-1]

    yield make
    for services in made:
        await services.close()
