"""Events and replies that discord.py cannot parse, as Discord or a server like it may send."""

from tests.support.english import say
from tests.wire.books import board_is_current, hand_is_current, sql
from tests.wire.people import Channel, text, until
from tests.wire.process import GUILD
from tests.wire.scenes import solo


def take_errors(bot):
    """The errors logged so far, which then do not fail the test."""
    errors, bot.lines[:] = bot.errors, [line for line in bot.lines if line not in bot.errors]
    return "".join(errors)


async def test_a_click_on_a_message_with_a_null_thread_is_served(discord, bot):
    _, ann, _ = await solo(discord)
    ann.alter = lambda payload: payload | {"message": payload["message"] | {"thread": None}}
    before = ann.moves()
    assert await ann.play() is ann.hand()
    assert ann.moves() != before


async def test_an_event_that_cannot_be_parsed_is_logged_and_play_goes_on(discord, bot):
    channel, ann, _ = await solo(discord)
    for event, data in ("CHANNEL_CREATE", {}), ("MESSAGE_CREATE", {"channel_id": str(channel.id)}):
        await discord.gateway.send(GUILD, event, data)
    odd = channel.person("Odd")
    odd.alter = lambda payload: payload | {"entitlements": None}
    apology = text(await (await odd.slash("start")).answer)
    await ann.play()
    assert hand_is_current(ann)

    reference = apology.split("`")[-2]
    assert apology == say("refused.error", reference=reference)
    await until(lambda: bot.log.count("Traceback") == 3)
    logged = take_errors(bot)
    assert all(word in logged for word in ("CHANNEL_CREATE", "MESSAGE_CREATE", reference))


async def test_an_interaction_with_no_channel_is_filed_under_its_channel_id(discord, bot):
    channels = [Channel(discord, GUILD), Channel.bot_dm(discord), Channel.group_dm(discord)]
    for channel in channels:
        ann = channel.person()
        ann.alter = lambda payload: {name: value for name, value in payload.items() if name != "channel"}
        await ann.start()
        await ann.play()
        await until(lambda: board_is_current(channel))  # noqa: B023 - awaited at once
    assert sql("SELECT channel_id FROM games ORDER BY id") == [(channel.id,) for channel in channels]


async def test_a_sync_whose_reply_has_no_id_does_not_stop_the_start(discord, process, channel):
    discord.fail("PUT", "applications/*/commands", reply=[{"name": "fantan"}])
    bot = await process().start()
    await channel.person().start()
    assert "reply to the sync of the commands could not be read" in bot.log
    assert discord.count(method="PUT") == 1


async def test_a_game_starts_with_one_board_though_no_reply_to_an_answer_can_be_read(discord, bot, channel):
    discord.fail("POST", "interactions/*", reply={}, times=99)
    ann = channel.person()
    board = await ann.start()
    await ann.play()
    await until(lambda: board_is_current(channel))
    assert channel.public() == [board]
    assert text(await (await channel.person("Bob").slash("leave")).answer) == say("refused.no_game_here")
    assert "reply to a call could not be read" in bot.log
