import asyncio
import json
import time
from contextlib import suppress

import asyncpg
import pytest
from sqlalchemy import make_url

from tests.support.club import NO_FORCED_PASS
from tests.wire.people import Channel, text, until
from tests.wire.process import GUILD, OTHER_GUILD


@pytest.fixture
async def server(postgres_url):
    connection = await asyncpg.connect(postgres_url)
    yield connection
    await connection.close()


async def test_two_processes_share_a_server_and_each_runs_only_its_own_clocks(discord, process, postgres_url, server):
    first, second = (process(database_url=postgres_url, shard_count=2, shard_ids=shard) for shard in (0, 1))
    await asyncio.gather(first.start(GUILD), second.start(OTHER_GUILD))
    assert discord.count(method="PUT") == 1
    assert {"spades", "hearts", "diamonds", "clubs"} <= {emoji["name"] for emoji in discord.emojis}
    channels = [Channel(discord, guild) for guild in (GUILD, OTHER_GUILD)]
    parties = [[channel.person("Ann"), channel.person("Bob")] for channel in channels]
    for channel, people in zip(channels, parties, strict=True):
        await channel.table(people, clock=3600, **NO_FORCED_PASS)

    async def moves_made():
        return [len(json.loads(row[0])["moves"]) for row in await server.fetch("SELECT record FROM games ORDER BY id")]

    await first.kill()
    await second.kill()
    await server.execute("UPDATE games SET due_at = $1, clock_from = $2", time.time() - 3000, time.time() - 6600)
    await second.start(OTHER_GUILD)
    await until(lambda: "missed a turn" in text(channels[1].boards()[0]))
    assert await moves_made() == [0, 1]

    await first.start(GUILD)
    await until(lambda: "missed a turn" in text(channels[0].boards()[0]))
    assert await moves_made() == [1, 1]

    await first.kill()
    survivor = Channel(discord, OTHER_GUILD).person()
    await survivor.start()
    while survivor.moves():
        await survivor.play()
    assert await server.fetchval("SELECT count(*) FROM results") == 1


class Link:
    """A loopback relay to the server, which can go down or go silent."""

    def __init__(self, url):
        self.url, self.state, self.writers = make_url(url), "up", []

    async def relay(self, reader, writer):
        upstream = await asyncio.open_connection(self.url.host, self.url.port or 5432)
        self.writers += [writer, upstream[1]]
        await asyncio.gather(self._pump(reader, upstream[1]), self._pump(upstream[0], writer))

    async def _pump(self, reader, writer):
        with suppress(ConnectionError):
            while self.state != "down" and (data := await reader.read(65536)):
                if self.state == "up":
                    writer.write(data)
        writer.close()

    def set(self, state):
        self.state = state
        if state != "silent":
            for writer in self.writers:
                writer.close()


@pytest.mark.parametrize("trouble", ["down", "silent"])
async def test_an_unreachable_server_is_reported_in_time_and_play_resumes(
    process, channel, postgres_url, server, trouble
):
    link = Link(postgres_url)
    async with await asyncio.start_server(link.relay, "127.0.0.1") as relay:
        url = link.url.set(host="127.0.0.1", port=relay.sockets[0].getsockname()[1])
        bot = await process(database_url=url.render_as_string(hide_password=False)).start()
        ann = channel.person()
        await ann.start()
        link.set(trouble)
        click = await ann.click(ann.hand(), ann.moves()[0])
        assert "no move was made" in text(await click.answer)
        assert time.monotonic() - click.sent_at < 3  # Discord's deadline, which a deferral must not hide
        link.set("up")
        assert (await server.fetchval("SELECT version FROM games")) == 0
        for _ in range(5):  # the pool may take a moment to drop its dead connections
            if "no move was made" not in text(await ann.play()):
                break
        assert (await server.fetchval("SELECT version FROM games")) == 1
        link.set(trouble)
        bot.child.terminate()
        assert await bot.exit_status() == 0
        link.set("down")
