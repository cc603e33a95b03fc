"""The answer to a mention or a direct message."""

import discord

from tests.support.club import private_answer, text


def answers(club, channel=None):
    return [message for message in club.messages(channel) if "Tap below" in text(message)]


async def mention(club, person, channel=None):
    await person.send(channel or club.channel, f"{club.env.bot.user.mention} how do I play?")


async def test_a_mention_and_a_direct_message_lead_to_the_home_card(club):
    await mention(club, club.ann)
    (answer,) = answers(club)
    assert answer._message.ping_user_ids == []
    assert "### Fan-Tan" in private_answer(await club.bob.click(answer, label="Home"))
    await club.bob.user.send_dm("hello")
    assert len(answers(club, club.bob.user.dm_channel)) == 1


async def test_answers_are_limited_for_each_person_and_each_channel(club):
    other = club.guild.create_text_channel("other")
    for channel in club.channel, club.channel, other:
        await mention(club, club.ann, channel)
    assert (len(answers(club)), len(answers(club, other))) == (1, 0)
    for number in range(4):
        await mention(club, club.member(f"P{number}"))
    assert len(answers(club)) == 3
    await club.env.advance_time(61)
    await mention(club, club.ann)
    assert len(answers(club)) == 4


async def test_chat_a_bot_and_a_mere_reply_get_no_answer(club):
    board = (await club.slash(club.ann, "start")).response
    await club.ann.send(club.channel, f"{club.bob.mention} look")
    await club.ann.send(club.channel, "nice", reply_to=board)
    await mention(club, club.guild.add_member(club.env.create_user("robot", bot=True)))
    assert answers(club) == []


async def test_no_answer_is_tried_where_the_bot_may_not_post(club):
    overwrites = {club.env.bot.user: discord.PermissionOverwrite(send_messages=False)}
    muted, before = club.guild.create_text_channel("muted", overwrites=overwrites), len(club.env.http_requests)
    await mention(club, club.ann, muted)
    assert len(club.env.http_requests) == before
