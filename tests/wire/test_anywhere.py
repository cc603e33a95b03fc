"""Whole flows in threads and under a user install, where friends have only buttons."""

import pytest

from tests.support import payloads
from tests.support.english import say
from tests.wire.books import board_is_current, hand_is_current, newest_table, shows, sql
from tests.wire.messages import EPHEMERAL
from tests.wire.people import Channel, text, until
from tests.wire.process import altered
from tests.wire.scenes import QUICK_PINGS, all_quiet, pair, press, resign, to_move


def told(person, key):
    private = (m for m in person.channel.messages.values() if m["for"] == person.id and m["flags"] & EPHEMERAL)
    return any(say(key) in text(message) for message in private)


async def test_a_table_keeps_to_its_thread_and_its_result_goes_back_to_the_channel_once(discord, process, channel):
    await process(command=altered(QUICK_PINGS)).start()
    lobby, first, second = await pair(channel, thread=True)
    thread = channel.thread(int(lobby["id"]))
    await first.play()
    await until(lambda: board_is_current(thread) and [ping["notified"] for ping in thread.pings()] == [[second.id]])
    assert channel.public() == [lobby]

    discord.fail("POST", f"channels/{channel.id}/messages", lose="response")
    for person in first, second:
        person.channel = thread
        await resign(person, thread.boards()[0])
    await until(lambda: newest_table(thread).ending)
    await all_quiet()
    _, result = channel.public()
    assert shows(discord, result, newest_table(thread))
    assert len(thread.public()) == 1
    assert discord.count(status=0) == 1


async def test_at_the_thread_limit_a_table_plays_in_the_channel_and_says_why(discord, bot, channel):
    discord.threads_left = 0
    board, first, second = await pair(channel, thread=True)
    await until(lambda: told(first, "thread.limit") or told(second, "thread.limit"))
    await first.play()
    await until(lambda: board_is_current(channel))
    assert channel.boards() == [board]


async def test_where_answers_are_made_private_a_lobby_says_why_it_cannot_open(discord, bot):
    ann = Channel.user_install(discord, external_apps=False).person()
    for command in "host", "challenge":
        assert text(await (await ann.slash(command)).answer) == say("refused.answers_are_private")
    assert sql("SELECT id FROM games") == []


async def test_a_private_solo_move_costs_one_call(discord, bot):
    ann = Channel.user_install(discord).person()
    await ann.start(private=True)
    before = discord.count()
    for _ in range(3):
        await ann.play()
    await (await ann.slash("rules")).answer
    await until(lambda: discord.count() >= before + 4)
    assert discord.count() == before + 4
    assert ann.channel.public() == []


@pytest.mark.parametrize("make", [Channel.user_install, Channel.group_dm])
async def test_a_friend_accepts_plays_reviews_and_asks_again_by_buttons_alone(discord, bot, make):
    place = make(discord)
    ann, friend = place.person("Ann"), place.person("Bob")
    challenge = await (await ann.slash("challenge", player=friend)).answer
    assert challenge["notified"] == [friend.id]
    await press(friend, challenge, "accept")
    while not newest_table(place).ending:
        await until(lambda: newest_table(place).ending or (hand_is_current(ann) and hand_is_current(friend)))
        if not newest_table(place).ending:
            await (await to_move([ann, friend])).play()
    await until(lambda: board_is_current(place))

    review = await press(friend, challenge, "review")
    assert review["flags"] & EPHEMERAL
    assert payloads.labels(review["components"])
    ranking = await (await ann.slash("stats")).answer
    assert all(name in text(ranking) for name in ("Ann", "Bob"))

    await press(ann, await press(friend, challenge, "rematch"), "accept")
    await until(lambda: newest_table(place).round and board_is_current(place) and hand_is_current(friend))
    await resign(friend, place.boards()[-1])
    await until(lambda: newest_table(place).seats[newest_table(place).find(friend.id)].quit)
    assert discord.count(area="channels") == 0


async def test_the_daily_deal_is_played_and_shared_under_a_user_install(discord, bot):
    ann = Channel.user_install(discord).person()
    await (await ann.slash("daily")).answer
    while not newest_table(ann.channel).ending:
        await ann.play()
    assert ann.channel.public() == []
    shared = await press(ann, ann.hand(), "share")
    assert ann.channel.public() == [shared]
