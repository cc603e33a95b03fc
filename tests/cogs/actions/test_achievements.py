"""Achievements and the ladder, as a player meets them."""

import json
import re

import discord
import pytest

from bot.achievements import service
from bot.cpu.levels import Level
from bot.cpu.rivals import LADDER
from tests.support.club import DAY, private_answer, text
from tests.support.daily import play_daily
from tests.support.payloads import labels
from tests.support.tournaments import beat, moderate


async def home(club, person):
    return (await club.slash(person, "help")).response


async def page(club, person):
    return private_answer(await club.press(person, await home(club, person), "ft:goals:open"))


async def beat_pip(club, hint=False):
    """Play the lowest rival until a game is won. Returns its result."""
    while True:
        await club.press(club.ann, await home(club, club.ann), "ft:climb:Pip")
        while hint and not club.game("hinted"):
            if len(club.round().legal_moves()) > 1:
                await club.click(club.ann, club.hand(club.ann), "hint")
            await club.turn(club.ann)
        await club.finish(club.ann, level=Level.EXPERT)
        if club.round().winner == 0:
            return club.hand(club.ann)


@pytest.mark.slow
async def test_a_rung_is_announced_once_and_the_next_rival_is_offered(club):
    first = await beat_pip(club)
    assert "**Achievements earned**\n✅ 🎉 Win a game\n" in text(first)
    assert text(first).endswith("🪜 Beat 🐥 Pip (very easy)")
    assert "Play 🐰 Clover (easy)" in labels((await home(club, club.ann)).components)
    assert "🐥 Pip (very easy)" in text((await club.ann.click(first, label="Rematch")).response)
    await club.restart()
    question = (await club.click(club.ann, first, "climb")).response
    await club.click(club.ann, question, "anew")
    assert "🐰 Clover (easy)" in text(club.board())
    await club.slash(club.ann, "leave")
    again = text(await beat_pip(club))
    assert "Win a game" not in again
    assert "Beat" not in again


async def test_a_win_offers_the_next_rival_above_and_the_last_rung_is_marked(club):
    await beat_pip(club)
    club.sql("DELETE FROM feats")
    club.sql("UPDATE seats SET level = 'normal', rival = 'Biscuit' WHERE level IS NOT NULL")
    await club.restart()
    reopen = f"ft:hand:{club.game('id')}"
    result = (await club.press(club.ann, club.board(), reopen)).response
    assert "Play 🐱 Velvet (normal+)" in labels(result.components)
    assert "whole ladder" not in text(result)
    club.sql("UPDATE feats SET names = ? WHERE names LIKE '%beat%'", " ".join(f"beat:{one}" for one in LADDER))
    assert "whole ladder" in text((await club.press(club.ann, club.board(), reopen)).response)


@pytest.mark.slow
async def test_what_was_earned_while_a_person_was_away_is_announced_on_their_next_result_and_no_other(club):
    await club.table(club.ann, club.bob, clock=DAY)
    await club.make_moves(1, lambda table: min(table.round.cards_left) > 1)
    while not club.game("ending"):
        await club.env.advance_time(20 * 60)  # too long for the other hand to be edited
        last = club.to_move(club.ann, club.bob)
        await club.press(last, club.boards()[-1], "ft:hand:1")
        await club.turn(last)
    assert "✅ 🤝" in text(club.hand(last))
    away = club.bob if last is club.ann else club.ann
    for person, announced in (last, False), (away, True), (away, False):
        await club.resign(person)
        assert bool(re.search(r"Earned in earlier games\*\*\n✅ 🤝", text(club.hand(person)))) == announced


async def test_a_hidden_persons_page_shows_others_no_achievements(club):
    await beat(club, club.bob, club.ann)
    assert "Achievements" in text((await club.slash(club.ann, "stats", player=club.bob)).response)
    await moderate(club, club.member("Mod", manage_messages=True), "hide", club.bob)
    assert "Achievements" not in text((await club.slash(club.ann, "stats", player=club.bob)).response)


@pytest.mark.slow
async def test_a_hinted_game_and_a_practice_earn_nothing(club):
    assert text(await beat_pip(club, hint=True)).endswith("earns no achievement, and no step on the ladder.")
    await club.slash(club.ann, "daily")
    await club.slash(club.ann, "leave")
    await club.click(club.ann, club.hand(club.ann), "practise")
    await club.finish(club.ann, level=Level.EXPERT)
    assert "You won" in text(club.hand(club.ann))
    assert "Achievements: 0 of 31" in await page(club, club.ann)


async def test_a_void_takes_an_achievement_back_and_undoing_it_returns_it(club):
    mod = club.member("Mod", manage_messages=True)
    await beat(club, club.ann, club.bob)
    for action, held in ("void", False), ("undo", True):
        await moderate(club, mod, action, 1)
        assert ("✅ 🎉 Win a game" in await page(club, club.ann)) == held
        assert [one.filename for one in club.board().attachments] == ["win.png"] * held
        assert ("🏆" in text(club.board())) == held
        assert ("🏆" in text((await club.press(club.ann, club.board(), "ft:hand:1")).response)) == held


@pytest.mark.slow
async def test_the_home_card_knows_a_regular(club):
    for _ in range(3):
        assert "Achievements" not in labels((await home(club, club.ann)).components)
        await club.resign(club.ann)
    card = await home(club, club.ann)
    assert text(card) == "### Fan-Tan\n☀️ Today's deal: ready to play\n🎯 Next: Win a game `0/1`"
    await club.slash(club.ann, "daily")
    assert "**1 day**\n☀️ Today's deal: in progress" in text(await home(club, club.ann))
    await play_daily(club, club.ann, 1)
    assert text(await home(club, club.ann)).splitlines()[1:] == [
        "🔥 Daily streak: **1 day**",
        "☀️ Today's deal: won ❤️❤️🤍",
        "🎯 Next: Reach a daily streak of 7 days `1/7`",
    ]


async def test_achievements_are_in_the_download_and_go_with_erasure(club):
    await play_daily(club, club.ann, 0)
    club.sql("DELETE FROM feats")  # as for a game that an older release stored
    privacy = (await club.slash(club.ann, "privacy")).response
    data = json.loads(club.file((await club.click(club.ann, privacy, "export")).response))
    assert {"wins:1", "dailies:1", "flawless:1"} <= {one["name"] for one in data["achievements"]}
    await club.press(club.ann, privacy, f"ft:erase:{club.ann.id}")
    assert "Achievements: 0 of" in await page(club, club.ann)
    assert club.sql("SELECT * FROM feats") == []


@pytest.mark.slow
async def test_a_long_history_is_gone_over_a_batch_at_a_time_and_announces_nothing_again(club, monkeypatch):
    for _ in range(3):
        await beat(club, club.ann, club.bob)
    club.sql("UPDATE feats SET edition = 0, names = ''")  # as after the list has changed
    monkeypatch.setattr(service, "BATCH", 1)
    assert "🎯" not in text(await home(club, club.ann))
    await beat(club, club.ann, club.bob)
    assert "✅" not in text(club.hand(club.ann))
    assert "Win 10 games `4/10`" in await page(club, club.ann)


@pytest.mark.slow
async def test_a_damaged_game_holds_up_no_other_and_counts_once_it_can_be_read(club, logged_errors):
    for _ in range(2):
        await beat(club, club.ann, club.bob)
    record = club.game("record", 1)
    club.sql("DELETE FROM feats")
    club.sql("UPDATE games SET record = '{' WHERE id = 1")
    assert "Win 10 games `1/10`" in await page(club, club.ann)
    assert len(logged_errors) == 1
    logged_errors.clear()
    club.sql("UPDATE games SET record = ? WHERE id = 1", record)
    await club.restart()
    assert "Win 10 games `2/10`" in await page(club, club.ann)


@pytest.mark.slow
async def test_only_a_persons_win_has_a_trophy_and_without_attach_files_it_is_text(club):
    await beat_pip(club)
    assert (club.board().attachments[0].filename, club.board().embeds[0].colour.value) == ("win.png", 0xFFBE1E)
    await club.slash(club.ann, "start", level="expert")
    await club.finish(club.ann, level=Level.EASY)
    assert "**🦉 Hoot (expert)** wins!" in text(club.board())
    assert "🏆" not in text(club.board()) + text(club.hand(club.ann))
    assert (club.board().attachments, club.board().embeds[0].colour.value) == ([], 0x80848E)

    club.channel = club.guild.create_text_channel(
        "plain", overwrites={club.env.bot.user: discord.PermissionOverwrite(attach_files=False)}
    )
    await beat_pip(club)
    assert "🏆 **Ann** wins!" in text(club.board())
    assert (club.board().attachments, club.board().embeds[0].image.url) == ([], None)
