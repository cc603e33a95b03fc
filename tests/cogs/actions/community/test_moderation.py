"""Seasons, the boards, the daily post and `/fantan moderate`."""

import pytest

from bot.cpu.levels import Level
from tests.support.club import DAY, private_answer, text
from tests.support.payloads import labels
from tests.support.tournaments import beat


async def board(club, **options):
    return text((await club.slash(club.member("Visitor"), "stats", **options)).response)


@pytest.fixture
def mod(club):
    return club.member("Mod", manage_messages=True)


async def panel_for(club, mod, person=None):
    panel = (await club.slash(mod, "moderate")).response
    if person:
        await mod.select(panel, [person], custom_id="ft:dossier")
    return panel


async def undo_latest(club, mod):
    panel = await panel_for(club, mod)
    await club.pick(mod, panel, "undo", str(club.sql("SELECT max(id) FROM moderations WHERE NOT undone")[0][0]))
    await mod.click(panel, label="Yes")
    return panel


@pytest.mark.slow
async def test_past_months_stay_viewable_each_with_its_champion(club):
    await beat(club, club.ann, club.bob)
    await club.env.advance_time(32 * DAY)
    await beat(club, club.bob, club.ann)
    shown = (await club.slash(club.ann, "stats", period="month")).response
    assert "Champion" not in text(shown)
    await club.click(club.ann, shown, "earlier")
    assert "Champion of January 2026, with most wins: **Ann**" in text(shown)
    assert "Earlier" not in labels(shown.components)
    assert "Later" in labels(shown.components)
    assert "Champion of January 2026" in await board(club, player=club.ann)
    assert "Champion" not in await board(club, player=club.bob)


@pytest.mark.slow
async def test_beating_one_person_over_and_over_soon_stops_paying(club):
    await club.slash(club.ann, "start")
    await club.slash(club.ann, "leave")
    for _ in range(7):
        await beat(club, club.bob, club.ann)
    gains = [
        gain
        for (gain,) in club.sql("SELECT rating_change FROM results WHERE user_id = ? ORDER BY game_id", club.bob.id)
    ]
    assert gains[0] > gains[1] > gains[3]
    assert gains[3] > 0
    assert gains[4:] == [0] * 3
    assert club.sql("SELECT rated_games FROM standings WHERE period = 'all' AND user_id = ?", club.bob.id) == [(4,)]
    assert "**Ann** · 0 wins (0%)" in await board(club, by="people")
    assert "**Bob** · 4 wins" in await board(club, by="people")
    club.establish(club.bob)
    await beat(club, club.bob, club.ann)
    assert "too one-sided to count" in text(club.hand(club.bob))


async def test_members_who_have_left_drop_off_the_boards_and_return(club):
    await beat(club, club.ann, club.bob)
    club.env.backend.get_guild(club.guild.id).members.pop(club.ann.id)
    assert "**Ann**" not in (shown := await board(club))
    assert "`1` **Bob**" in shown
    club.guild.add_member(club.ann.user)
    await club.env.advance_time(DAY)
    assert "🥇 **Ann**" in await board(club)


@pytest.mark.slow
async def test_hiding_and_barring_ask_first_are_recorded_and_can_be_undone(club, mod):
    await beat(club, club.ann, club.bob)
    assert "for moderators" in private_answer(await club.slash(club.ann, "moderate"))
    for label in "Hide from the boards", "Bar from tables":
        panel = await panel_for(club, mod, club.ann)
        before = club.sql("SELECT * FROM marks")
        await mod.click(panel, label=label)
        assert club.sql("SELECT * FROM marks") == before
        await mod.click(panel, label="Yes")
    assert "**Mod** · barred **Ann** from tables" in text(panel)
    assert "for moderators" in private_answer(await club.press(club.ann, club.board(), "ft:moderate:undo:1:True"))
    assert "**Ann**" not in await board(club)
    for command in "host", "challenge", "tournament":
        assert "has barred you" in private_answer(await club.slash(club.ann, command))
    assert "has barred you" in private_answer(
        await club.ann.click(await club.table(club.bob, deal=False), label="Join")
    )

    await undo_latest(club, mod)
    assert "undone by **Mod**" in text(await undo_latest(club, mod))
    assert "🥇 **Ann**" in await board(club)
    assert not (await club.slash(club.ann, "host")).response.ephemeral


@pytest.mark.slow
async def test_a_void_result_counts_nowhere_until_it_is_restored_exactly(club, mod):
    await beat(club, club.ann, club.bob)
    await club.slash(club.ann, "start", preset="chips", level="easy")
    await club.finish(club.ann)
    query = (
        "SELECT period, user_id, games, wins, streak, best_streak, rounds, rounds_won, rated_games, chips, rating_order"
    )
    before = club.sql(f"{query} FROM standings ORDER BY 1, 2")
    panel = await panel_for(club, mod, club.bob)
    await club.pick(mod, panel, "void", "1")
    await mod.click(panel, label="Yes")
    assert "Bob" not in await board(club)
    ((change,),) = club.sql("SELECT rating_change FROM results WHERE game_id = 2")
    assert f"{1000 + change}?" in await board(club, by="rating")
    assert len(club.results()) == 3
    await undo_latest(club, mod)
    assert club.sql(f"{query} FROM standings ORDER BY 1, 2") == before


@pytest.mark.slow
async def test_a_new_season_starts_the_board_afresh_and_undoing_it_loses_nothing(club, mod):
    for winner, loser in (club.ann, club.bob), (club.bob, club.ann):
        panel = await panel_for(club, mod)
        await mod.click(panel, label="Begin a new season")
        await mod.click(panel, label="Yes")
        assert "Nobody is on this board this season" in await board(club)
        await beat(club, winner, loser)
    shown = (await club.slash(club.ann, "stats")).response
    assert "🥇 **Bob** · 1 win (100%)" in text(shown)
    await club.click(club.ann, shown, "earlier")
    assert "Champion of Season 1, with most wins: **Ann**" in text(shown)
    assert "Only the latest" in private_answer(await club.press(mod, shown, "ft:moderate:undo:1:True"))
    await undo_latest(club, mod)
    assert (await board(club)).count("1 win (50%)") == 2


async def test_a_moderator_ends_only_this_servers_games_and_a_manager_sees_its_use(club, mod):
    await beat(club, club.ann, club.bob)
    await club.table(club.ann, club.bob)
    other = club.env.create_guild("Other")
    await club.slash(other.add_member(club.ann.user), "start", channel=other.create_text_channel("there"))
    panel = await panel_for(club, mod)
    assert "1 game is open" in text(panel)
    assert "This month" not in text(panel)
    for action, reason in ("end", "cannot be found"), ("void", "no result in this server"):
        assert reason in private_answer(await club.press(mod, club.boards()[0], f"ft:moderate:{action}:3:True"))
    await club.pick(mod, panel, "end", "2")
    assert "cannot be undone" in text(panel)
    await mod.click(panel, label="Yes")
    assert club.sql("SELECT ending FROM games ORDER BY id") == [("claimed",), ("stopped",), (None,)]
    assert "This month: 2 people, 2 results" in text(await panel_for(club, club.member("Boss", manage_guild=True)))


@pytest.mark.slow
async def test_the_daily_post_comes_once_a_day_and_stops_when_its_channel_is_gone(club):
    boss, news = club.member("Boss", manage_guild=True), club.guild.create_text_channel("news")
    editor = (await boss.click((await club.slash(boss, "settings")).response, label="Channels and language")).response
    await boss.select(editor, [news], custom_id="ft:bulletin")
    await club.restart()
    (post,) = club.boards(news)
    await club.ann.click(post, label="Play")
    await club.finish(club.ann, level=Level.EXPERT, channel=news)
    await club.env.advance_time(DAY + 5)
    await club.restart()
    first_post, second_post = club.boards(news)
    assert "**Ann** · won" not in text(first_post)
    assert "**Ann** · won" in text(second_post)
    club.env.inject_error("POST", f"/channels/{news.id}/messages", status=404, code=10003)
    await club.env.advance_time(3 * DAY)
    assert len(club.boards(news)) == 2
    assert club.sql("SELECT daily_channel_id FROM servers") == [(None,)]


@pytest.mark.slow
async def test_a_resigner_is_not_credited_with_rounds_that_a_cpu_won_even_after_a_recount(club, mod):
    await club.table(club.ann, club.bob, rounds=2)
    await club.slash(club.bob, "leave")
    await club.finish(club.ann, level=Level.EASY, every_tap=True)
    assert 1 in [round_.winner for round_ in club.finished_rounds()]
    assert "**Bob** · 0 rounds won" in text(club.board())
    assert "0 of 2 rounds won" in await club.figures(club.bob, club.bob)
    panel = await panel_for(club, mod, club.bob)
    await club.pick(mod, panel, "void", "1")
    await mod.click(panel, label="Yes")
    await undo_latest(club, mod)
    assert "0 of 2 rounds won" in await club.figures(club.bob, club.bob)
