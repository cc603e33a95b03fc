"""No moderator judges their own case, and every figure agrees after one acts."""

import re

import discord
import pytest

from tests.support.club import private_answer, text
from tests.support.payloads import walk
from tests.support.tournaments import beat, moderate, win_by_claim


@pytest.fixture
def mod(club):
    return club.member("Mod", manage_messages=True)


@pytest.fixture
def boss(club):
    return club.member("Boss", manage_guild=True)


async def test_a_moderators_end_names_the_game_and_waits_for_a_yes(club, mod):
    await club.pair()
    question = (await club.slash(mod, "end")).response
    assert "End game 1, of **Ann** and **Bob**?" in text(question)
    assert club.game("ending") is None
    await mod.click(question, label="Yes")
    assert club.sql("SELECT action, subject FROM moderations") == [("end", 1)]


async def test_a_moderator_can_neither_lift_their_own_bar_nor_bar_a_manager(club, mod, boss):
    await moderate(club, boss, "bar", mod)
    assert "That action is about you" in private_answer(await moderate(club, mod, "undo", 1))
    assert "Only someone with Manage Server" in private_answer(await moderate(club, mod, "bar", boss))
    assert club.sql("SELECT user_id, mark FROM marks") == [(mod.id, "bar")]


async def test_manage_messages_in_one_channel_reaches_only_that_channels_games(club):
    local = club.member("Local")
    await club.pair()
    own = club.guild.create_text_channel("own", overwrites={local: discord.PermissionOverwrite(manage_messages=True)})
    refusal = await club.slash(local, "moderate", channel=own)
    assert "only in this channel" in private_answer(refusal)
    for custom_id in "ft:moderate:end:1:True", f"ft:moderate:bar:{club.ann.id}:True":
        assert "only in this channel" in private_answer(await club.press(local, refusal.response, custom_id))
    await club.slash(club.ann, "host", channel=own)
    await local.click((await club.slash(local, "end", channel=own)).response, label="Yes")
    assert club.sql("SELECT id FROM games WHERE ending IS NULL") == [(1,)]


@pytest.mark.slow
async def test_after_a_void_the_personal_page_shows_one_rating(club, mod):
    for _ in range(2):
        await beat(club, club.ann, club.bob)
    await moderate(club, mod, "void", 1)
    ((change,),) = club.sql("SELECT rating_change FROM results WHERE game_id = 2 AND user_id = ?", club.ann.id)
    page = text((await club.slash(club.bob, "stats", player=club.ann)).response)
    assert set(re.findall(r"\b1[0-9]{3}\b", page.replace(",", ""))) == {"1000", str(1000 + change)}


@pytest.mark.slow
async def test_a_restored_result_does_not_land_in_a_later_season_of_the_same_number(club, boss):
    await moderate(club, boss, "season", 1)
    await beat(club, club.ann, club.bob)
    for action, target in ("void", 1), ("undo", 1), ("season", 1), ("undo", 2):
        await club.env.advance_time(5)
        await moderate(club, boss, action, target)
    assert club.sql("SELECT DISTINCT void, season FROM results") == [(0, 0)]
    assert club.sql("SELECT 1 FROM standings WHERE period LIKE 's1%' AND games > 0") == []


async def test_undo_names_people_who_have_never_played(club, mod):
    for person in club.ann, club.bob:
        panel = (await moderate(club, mod, "bar", person)).response
    menu = next(part for part in walk(panel.components) if "undo" in part.get("custom_id", ""))
    assert [option["label"].split()[1] for option in menu["options"]] == ["Bob", "Ann"]


@pytest.mark.slow
async def test_a_void_and_its_undoing_redraw_the_boards_where_they_are(club, mod):
    boards = []
    for _ in range(3):
        await beat(club, club.ann, club.bob)
        boards.append(club.board())
    rematch = (await club.ann.click(boards[-1], label="Rematch")).response
    await club.chat(12)
    await club.env.advance_time(3)
    await club.restart()
    posted = len(club.boards())
    for action, wins in ("void", 2), ("undo", 3):
        await moderate(club, mod, action, 1)
        assert all(f"**Ann** {wins}–0 **Bob**" in text(one) for one in (boards[-1], rematch))
        assert ("voided this game" in text(boards[0])) == (action == "void")
        games = (await club.press(club.ann, rematch, "ft:mine:1:open")).response
        assert ("Voided" in str(games.components)) == (action == "void")
    assert len(club.boards()) == posted


async def test_a_void_redraws_the_result_that_a_thread_posted_in_its_channel(club, mod):
    await club.table(club.ann, club.bob, thread=True)
    await win_by_claim(club, club.ann, club.bob)
    await moderate(club, mod, "void", 1)
    assert "voided this game" in text(club.boards()[-1])
