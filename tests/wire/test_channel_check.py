"""`fantan check --channel`."""

import json
import re

import pytest

from bot.render.emojis import EMOJIS
from tests.support import payloads
from tests.wire.process import FANTAN


@pytest.fixture
def check(process, channel):
    """Runs the check, and returns its exit status and its line about each kind of message."""

    async def check(channel_id=channel.id):
        run = process(command=(FANTAN, "check", "--channel", str(channel_id)))
        await run.launch()
        status = await run.exit_status()
        return status, dict(re.findall(r"(?m)^(Emojis|Board|Hand|Thread): (.*?)\r?$", run.log))

    return check


def failures(lines):
    return [subject for subject, line in lines.items() if "FAILED" in line]


async def test_each_kind_is_posted_edited_and_deleted_beside_a_running_bot(discord, bot, channel, check):
    seen = []
    discord.watchers.append(lambda message: seen.append(json.loads(json.dumps(message))))
    status, lines = await check()
    assert status == 0
    assert [line.split(",")[0] for line in lines.values()] == ["fine"] * 4
    board, hand = (next(one for one in seen if one[part]) for part in ("embeds", "flags"))
    assert board["files"] == ["board.png"]
    assert len(payloads.move_buttons(hand["components"])) == 27
    assert json.dumps(hand).count("<:") >= 52
    assert discord.count(method="PATCH", area="channels", status=200) == 4  # the fourth archives the thread
    assert not any(discord.channels.values())
    assert [thread["thread_metadata"]["archived"] for thread in discord.threads.values()] == [True]

    await channel.person().start()
    assert len(discord.gateway.sessions) == 1
    assert discord.count(method="PUT") == 1


@pytest.mark.parametrize(
    ("fault", "failing", "words"),
    [
        (("POST", "channels/*", 403, 50001), ["Board", "Hand", "Thread"], "invite link"),
        (("POST", "channels/*", 400, 50008), ["Board", "Hand", "Thread"], "id of a text channel"),
        (("POST", "*/threads", 403, 50013), ["Thread"], "give the bot Create Public Threads"),
        (("POST", "*/threads", 400, 160006), ["Thread"], "Close some of the server's threads"),
        (("PATCH", "channels/*/messages/*", 400, 200000), ["Board", "Hand", "Thread"], "AutoMod"),
        (("POST", "channels/*", 400, 50035), ["Board", "Hand", "Thread"], "Please report"),
    ],
)
async def test_a_refusal_is_given_in_discords_words_with_the_remedy(discord, check, fault, failing, words):
    discord.fail(*fault, times=99, message="Discord says no")
    status, lines = await check()
    assert status == 1
    assert failures(lines) == failing
    assert f"(error code: {fault[3]}): Discord says no" in lines[failing[0]]
    assert words in lines[failing[0]]
    assert not any(discord.channels.values())


async def test_a_picture_that_is_refused_is_not_quietly_left_out(discord, check):
    discord.fail("*", "channels/*", 400, 400001, uploads=True, times=99)
    _, lines = await check()
    assert failures(lines) == ["Board"]
    assert "limited this server's uploads" in lines["Board"]


async def test_a_wrong_id_is_named(check):
    status, lines = await check(12345)
    assert status == 1
    assert "Copy Channel ID" in lines["Board"]


async def test_a_channel_that_holds_no_threads_is_no_failure(discord, check):
    discord.fail("POST", "*/threads", 400, 50024)
    status, lines = await check()
    assert status == 0
    assert lines["Thread"].startswith("not needed")


async def test_a_new_application_is_told_how_far_its_emojis_have_got(discord, check):
    discord.emojis.clear()
    discord.buckets["emojis"] = (50, 3600.0)
    status, lines = await check()
    assert status == 0
    assert lines["Emojis"].startswith(f"50 of {len(EMOJIS)} so far")
    assert "in text" in lines["Hand"]
