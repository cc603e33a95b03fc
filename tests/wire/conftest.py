import pytest

from tests.wire.people import Channel
from tests.wire.process import GUILD, Process
from tests.wire.standin import StandIn


@pytest.fixture
async def discord():
    async with StandIn() as standin:
        yield standin
    assert standin.violations == []


@pytest.fixture
async def process(discord, tmp_path, compiled):
    """Makes processes. Each is killed at the end, and must have logged no error."""
    made = []

    def make(**settings):
        made.append(Process(discord, tmp_path, **settings))
        return made[-1]

    yield make
    for one in made:
        await one.kill()
        assert not one.errors, one.log


@pytest.fixture
async def bot(process):
    return await process().start()


@pytest.fixture
def channel(discord):
    return Channel(discord, GUILD)
