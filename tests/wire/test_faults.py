"""Discord's errors, over real sockets. Each test tries many errors, since a process is slow to start."""

import asyncio

from tests.wire.books import board_is_current, sql, stored_round
from tests.wire.people import text, until
from tests.wire.process import GUILD, OTHER_GUILD
from tests.wire.scenes import solo


def ending(channel):
    return sql("SELECT ending FROM games WHERE channel_id = ?", channel.id)[0][0]


async def test_the_board_catches_up_after_each_error_that_leaves_a_way(discord, bot):
    async def suffer(status, code, reposted):
        channel, ann, board = await solo(discord)
        token = next(one.token for one in discord.interactions.values() if one.original is board)
        discord.fail("PATCH", f"webhooks/*/{token}/messages/@original", status, code)
        await ann.play()
        await until(lambda: board_is_current(channel) and len(channel.boards()) == 1)
        assert (channel.boards()[0] is not board) == reposted, code
        assert ("**Ann**" in text(channel.boards()[0])) == (code != 200000)
        await ann.play()
        await until(lambda: board_is_current(channel))

    passing = [(429, 0), (500, 0), (502, 0), (503, 0), (404, 10015), (401, 50027), (400, 200000)]
    frozen = [(400, 50083)]
    await asyncio.gather(*(suffer(*fault, fault in frozen) for fault in passing + frozen))


async def test_expired_tokens_deleted_boards_and_a_503_on_the_channel_are_all_survived(discord, bot):
    channel, ann, board = await solo(discord)
    discord.token_life = 0
    discord.fail("PATCH", "channels/*", 503)
    await ann.play()
    await until(lambda: board_is_current(channel))
    assert discord.count(status=503) == 1
    assert discord.count(status=401) == 1

    await discord.delete(board)
    await ann.play()
    await until(lambda: board_is_current(channel))
    await until(lambda: sql("SELECT board_id FROM games") == [(int(channel.boards()[0]["id"]),)])


async def test_what_is_forbidden_is_tried_again_only_for_the_result_and_the_game_is_finished_in_private(discord, bot):
    for status, code in (403, 50001), (403, 50013), (400, 160005):
        channel, ann, _ = await solo(discord)
        before = discord.count(status=status)
        discord.fail("PATCH", "*", status, code, times=999)
        discord.fail("POST", "channels/*", status, code, times=999)
        while ann.moves():
            await ann.play()
        await until(lambda: not sql("SELECT id FROM games WHERE stale"))
        assert ending(channel) == "played"
        assert discord.count(status=status) - before == 2
        discord.mend()


async def test_an_answer_that_fails_still_leaves_the_move_made_and_shown(discord, bot):
    for status, code in (404, 10062), (400, 40060), (500, 0):
        channel, ann, _ = await solo(discord)
        discord.fail("POST", "interactions/*", status, code)
        stale = ann.moves()
        await ann.click(ann.hand(), stale[0])
        await until(lambda ann=ann, stale=stale: ann.moves() not in ([], stale))
        await until(lambda channel=channel: board_is_current(channel))
        assert len(stored_round(channel).history) == 2


async def test_a_deleted_channel_or_thread_or_removal_from_the_server_closes_tables_without_a_result(discord, bot):
    (silent, ann, _), (thread, *_), (removed, bob, _), (spared, *_) = [
        await solo(discord, guild) for guild in (GUILD, GUILD, OTHER_GUILD, GUILD)
    ]
    discord.fail("PATCH", "*", 404, 10003)
    await ann.play()
    await until(lambda: ending(silent))
    deleted = {"id": str(thread.id), "guild_id": str(GUILD), "parent_id": "1", "type": 11}
    await discord.gateway.send(GUILD, "THREAD_DELETE", deleted)
    await discord.gateway.send(OTHER_GUILD, "GUILD_DELETE", {"id": str(OTHER_GUILD)})
    await until(lambda: ending(thread) and ending(removed))
    assert [ending(channel) for channel in (silent, thread, removed, spared)] == ["stopped"] * 3 + [None]
    assert sql("SELECT * FROM results") == []
    await until(lambda: not sql("SELECT id FROM games WHERE stale"))
    await until(lambda: not bob.moves())
    assert discord.count(method="PATCH") == 2


async def test_a_burst_of_moves_is_merged_within_the_rate_limit(discord, bot):
    channel, ann, _ = await solo(discord)
    while ann.moves():
        await ann.play()
    await until(lambda: board_is_current(channel))
    assert discord.count(status=429) == 0
    assert discord.count(area="channels") == 0


async def test_a_slow_answer_is_drawn_over_once_the_game_has_ended(discord, bot):
    channel, ann, _ = await solo(discord)
    discord.fail("POST", "interactions/*", delay=1)
    slow = await ann.click(ann.hand(), ann.moves()[0])
    await until(lambda: stored_round(channel).history)
    await asyncio.sleep(0.2)
    await ann.slash("leave")
    await slow.answer
    await until(lambda: ending(channel) and not ann.moves())
