"""The daily post's news, and a tournament's podium."""

import discord
import pytest

from tests.support.club import DAY, private_answer, text
from tests.support.daily import play_daily
from tests.support.tournaments import beat, moderate, tournament, wait_until, win_by_claim


@pytest.fixture
def boss(club):
    return club.member("Boss", manage_guild=True)


async def post_here(club, person):
    return await club.press(person, (await club.slash(person, "help")).response, "ft:posthere")


async def next_post(club):
    await club.env.advance_time(DAY + 1)
    return text(club.boards()[-1])


async def test_one_tap_by_a_manager_begins_the_post_which_names_its_difficulty_and_draws_its_puzzle(club, boss):
    assert "Manage Server" in private_answer(await post_here(club, club.ann))
    assert club.boards() == []
    assert f"posted in <#{club.channel.id}>" in private_answer(await post_here(club, boss))
    (post,) = club.boards()
    assert text(post).startswith("Daily deal for 1 Jan 2026 · moderate\n")
    assert club.file(post).startswith(b"\x89PNG")


async def test_the_post_and_the_podium_are_text_where_files_cannot_be_attached(club, boss):
    no_files = {club.env.bot.user: discord.PermissionOverwrite(attach_files=False)}
    for pictures in 1, 0:
        await post_here(club, boss)
        await tournament(club, [club.ann, club.bob], rounds=1)
        await win_by_claim(club, club.ann, club.bob)
        await club.env.advance_time(DAY + 1)
        winner = next(one for one in club.pings() if "wins the tournament" in text(one))
        assert "🥇 **Ann**" in text(winner)
        post = next(one for one in club.boards() if "Today's deal" in text(one))
        assert [len(one.attachments) for one in (winner, post)] == [pictures] * 2
        club.channel = club.guild.create_text_channel("plain", overwrites=no_files)
        await club.env.settle()


async def test_the_podium_is_text_in_a_thread_whose_channel_takes_no_files(club):
    no_files = {club.env.bot.user: discord.PermissionOverwrite(attach_files=False)}
    parent = club.guild.create_text_channel("plain", overwrites=no_files)
    await club.env.settle()
    await club.env.bot.get_channel(parent.id).create_thread(name="side", type=discord.ChannelType.public_thread)
    await club.env.settle()
    club.channel = parent.threads[0]
    await tournament(club, [club.ann, club.bob], rounds=1)
    game = club.game("id")
    await club.press(club.bob, club.boards()[-1], f"ft:resign:{game}")
    await club.make_moves(game, lambda table: not table.has_played(table.find(club.ann.id)))
    await club.press(club.ann, club.boards()[-1], f"ft:claim:{game}")
    await club.env.advance_time(60)
    assert [one.attachments for one in club.pings() if "wins the tournament" in text(one)] == [[]]


async def test_everyone_who_reaches_a_milestone_is_named_or_counted(club, boss, monkeypatch):
    monkeypatch.setattr("cogs.screens.stats.post._MOST_NAMED", 2)
    await post_here(club, boss)
    for person in club.ann, club.bob, boss:
        await club.slash(person, "daily")
    club.sql("UPDATE dailies SET streak = CASE user_id WHEN ? THEN 30 ELSE 3 END", boss.id)
    assert "🎉 A streak of 30 days: **Boss**\n🎉 A streak of 3 days: **Ann** and 1 other\n" in await next_post(club)


@pytest.mark.slow
async def test_the_post_crowns_the_best_and_marks_streaks_but_not_a_hidden_persons(club, boss):
    await post_here(club, boss)
    await play_daily(club, club.ann, 1)
    await play_daily(club, club.bob, 0)
    post = await next_post(club)
    assert "This server's streak: 1 day\n" in post
    assert "🥇 **Bob** · won ❤️❤️❤️\n🥈 **Ann**" in post
    await moderate(club, boss, "hide", club.bob)
    for streak in 2, 3:
        for person in club.ann, club.bob:
            await club.slash(person, "daily")
            await club.turn(person)
            await club.slash(person, "leave")
        assert ("Your streak has reached" in text(club.hand(club.ann))) == (streak == 3)
        post = await next_post(club)
        assert ("🎉 A streak of 3 days: **Ann**\n" in post) == (streak == 3)
        assert f"This server's streak: {streak} days" in post
        assert "🥇" not in post  # nobody won
        assert "Bob" not in post
    assert "streak" not in await next_post(club)


@pytest.mark.slow
async def test_a_month_and_a_season_each_have_their_champion_named_once(club, boss):
    await wait_until(club, "2026-01-30T12:00")
    await post_here(club, boss)
    await moderate(club, boss, "season", 1)
    await beat(club, club.bob, club.ann)
    await moderate(club, boss, "season", 2)
    champions = [[line for line in (await next_post(club)).splitlines() if "🏆" in line] for _ in range(3)]
    assert champions == [
        ["🏆 Champion of Season 1, with most wins: **Bob**"],
        ["🏆 Champion of January 2026, with most wins: **Bob**"],
        [],
    ]
