"""Games in the states that many tests start from."""

from tests.support.club import NO_FORCED_PASS
from tests.support.english import say
from tests.wire.books import sql
from tests.wire.people import Channel, custom_id, until
from tests.wire.process import GUILD

QUICK_PINGS = "from cogs.delivery.tables import ping; ping.QUIET_BEFORE_PING = 0.2"


def turns_last(seconds):
    """A line for `altered`: timed turns are this short."""
    return (
        "from bot.tables import clock, table; clock._BEAT = (1.0, 7200.0); usual = table.Table.allowance.fget; "
        f"table.Table.allowance = property(lambda t: {seconds} if t.clocked and t.turn is not None else usual(t))"
    )


async def solo(discord, guild=GUILD):
    channel = Channel(discord, guild)
    ann = channel.person()
    board = await ann.start()
    await until(lambda: sql("SELECT 1 FROM games WHERE board_id = ?", int(board["id"])))
    return channel, ann, board


async def pair(channel, **options):
    """A table for two, at which every turn waits for its person. Returns its board, who moves first, and the other."""
    people = [channel.person("Ann"), channel.person("Bob")]
    board = await channel.table(people, **NO_FORCED_PASS | options)
    return board, *sorted(people, key=lambda person: not person.moves())


async def to_move(people):
    return await until(lambda: next((person for person in people if person.moves()), None))


async def play_out(person):
    while person.moves():
        await person.play()


async def press(person, message, label):
    return await (await person.click(message, custom_id(message, say(f"button.{label}")))).answer


async def resign(person, board):
    await press(person, await press(person, board, "exit"), "resign")


def timeouts():
    return sql("SELECT coalesce(sum(timeouts + away), 0) FROM seats")[0][0]


async def all_quiet():
    """Wait until the bot holds that every board is up to date."""
    await until(lambda: not sql("SELECT id FROM games WHERE stale"), 60)
