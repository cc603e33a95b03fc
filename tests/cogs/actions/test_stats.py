import json

import pytest

from tests.support.club import private_answer, text
from tests.support.tournaments import claim


async def resign(club, person, **options):
    await club.slash(person, "start", **options)
    await club.slash(person, "leave")


async def test_an_empty_board_invites_the_first_game(club):
    for ranking in "wins", "rating", "chips", "daily", "today":
        assert "`/fantan " in text((await club.slash(club.ann, "stats", by=ranking)).response)
    assert "has not finished a game" in text((await club.slash(club.ann, "stats", player=club.bob)).response)


@pytest.mark.slow
async def test_the_leaderboard_pages_and_shows_each_caller_their_own_place(club):
    await club.slash(club.ann, "start", level="easy")
    await club.finish(club.ann)
    others = [club.member(f"P{number}") for number in range(11)]
    for person in others:
        await resign(club, person)

    board = (await club.slash(others[-1], "stats")).response
    assert text(board).splitlines()[1].startswith("🥇 **Ann** · 1 win")
    assert "Your place**\n`2` **P10**" in text(board)
    assert "P9" not in text(board)
    await others[-1].click(board, label="Next")
    assert "`2` **P9**" in text(board)
    assert "page 2 of 2" in text(board)
    assert "🥇 **Ann** · 1 win (100%) ◂" in private_answer(await club.ann.click(board, label="Back"))
    assert "page 2 of 2" in text(board)
    await club.pick(others[-1], board, "rank", "rating")
    assert "? is provisional" in text(board)


@pytest.mark.slow
async def test_this_month_starts_afresh(club):
    await resign(club, club.ann)
    await club.env.advance_time(32 * 24 * 3600)
    await resign(club, club.bob)
    board = (await club.slash(club.bob, "stats", period="month")).response
    assert "Ann" not in text(board)
    await club.bob.click(board, label="All time")
    assert "Ann" in text(board)


async def test_one_server_never_sees_anothers_people(club):
    await resign(club, club.ann)
    other = club.env.create_guild("Other")
    there, ann_there = other.create_text_channel("there"), other.add_member(club.ann.user)
    assert "Nobody" in text((await club.slash(ann_there, "stats", channel=there)).response)
    assert "has not finished" in text((await club.slash(ann_there, "stats", channel=there, player=ann_there)).response)


async def test_a_rating_changes_with_the_game_and_shows_on_the_players_page(club):
    await club.table(club.ann, club.bob)
    await club.finish(club.ann, club.bob)
    rows = club.sql("SELECT rating, rating_change FROM results ORDER BY place")
    change = rows[0][1]
    assert change > 0
    assert rows == [(1000 + change, change), (1000 - change, -change)]

    page = (await club.slash(club.bob, "stats", player=club.ann)).response
    ahead = int(club.round().winner == 0)
    figures = private_answer(await club.bob.click(page, label="All figures"))
    assert f"In 1 game, they came ahead in {ahead} and you in {1 - ahead}" in figures
    assert f"best {ahead}" in figures
    assert f"rating **{1000 + change if ahead else 1000 - change}** (provisional)" in text(page)
    assert "of 2 against people" in figures
    assert club.file(page).startswith(b"\x89PNG")


async def test_only_presets_are_rated_whatever_the_matchs_length(club):
    await resign(club, club.ann, ace="low")
    await resign(club, club.ann, preset="chips", rounds=4)
    assert club.sql("SELECT rating IS NOT NULL FROM results ORDER BY game_id") == [(0,), (1,)]


async def test_a_rating_is_provisional_for_ten_games_and_ranks_below_established_ones(club):
    for _ in range(10):
        await resign(club, club.ann)
    await resign(club, club.bob, level="hard")
    first, second = text((await club.slash(club.ann, "stats", by="rating")).response).splitlines()[1:3]
    assert "Ann" in first
    assert "?" not in first
    assert "Bob" in second
    assert "?" in second


@pytest.mark.slow
async def test_a_month_with_no_game_says_only_that_and_keeps_the_rating(club):
    await resign(club, club.ann)
    await club.env.advance_time(32 * 24 * 3600)
    page = text((await club.slash(club.ann, "stats", player=club.ann, period="month")).response)
    assert "here this month" in page
    assert "yet" not in page
    assert "(provisional)" in page
    assert "this month. Be the first" in text((await club.slash(club.ann, "stats", period="month")).response)


async def test_a_players_page_uses_the_name_that_the_command_carries(club):
    await resign(club, club.ann)
    club.env.backend.get_guild(club.guild.id).members[club.ann.id].nick = "Renamed"
    page = text((await club.slash(club.bob, "stats", player=club.ann)).response)
    assert page.startswith("Renamed\n")
    assert "· rating -" in await club.figures(club.bob, club.ann)


async def test_each_game_has_its_own_rating_and_wins_add_up_over_all(club):
    await resign(club, club.ann)
    await resign(club, club.ann, game="sjuan", level="hard")
    board = (await club.slash(club.ann, "stats")).response
    assert "0 wins (0%)" in text(board)
    await club.pick(club.ann, board, "filter", "sjuan")
    assert "Sjuan · Wins\n`1` **Ann** · 0 wins (0%)" in text(board)
    ratings = dict(club.sql("SELECT game, rating FROM results WHERE rating - rating_change = 1000"))
    await club.pick(club.ann, board, "rank", "rating")
    assert f"{ratings['sjuan']}?" in text(board)
    page = await club.figures(club.ann, club.ann)
    assert f"Fan-Tan rating **{ratings['fan_tan']}** (provisional)\nSjuan rating **{ratings['sjuan']}**" in page
    assert "a game of Pai Qi" in text((await club.slash(club.ann, "stats", player=club.ann, game="pai_qi")).response)


async def test_the_rating_board_opens_on_the_servers_own_game(club):
    await club.slash(club.member("Boss", manage_guild=True), "settings", game="shichi_narabe")
    await resign(club, club.ann)
    assert "Shichi Narabe · Rating\n`1` **Ann**" in text((await club.slash(club.ann, "stats", by="rating")).response)
    assert "Fan-Tan · Rating\nNobody" in text(
        (await club.slash(club.ann, "stats", by="rating", game="fan_tan")).response
    )
    board = (await club.slash(club.ann, "stats")).response
    await club.pick(club.ann, board, "rank", "rating")
    assert "Shichi Narabe · Rating" in text(board)


async def test_wins_between_people_are_ranked_for_one_game_or_for_all(club):
    for winner, loser, game in (club.ann, club.bob, "fan_tan"), (club.bob, club.ann, "badam_satti"):
        await club.table(winner, loser, game=game)
        await club.slash(loser, "leave")
        await claim(club, winner)
    await resign(club, club.bob, game="badam_satti")
    board = (await club.slash(club.ann, "stats", by="people", game="badam_satti")).response
    assert "Badam Satti · Wins between people\n🥇 **Bob** · 1 win (100%)" in text(board)
    for game, expected in [
        ("fan_tan", "🥇 **Ann** · 1 win (100%)"),
        ("sjuan", "Nobody has finished a game of Sjuan with no CPU"),
        ("all", "**Bob** · 1 win (50%)"),
    ]:
        await club.pick(club.ann, board, "filter", game)
        assert expected in text(board)


async def test_the_personal_page_shows_how_the_share_of_right_choices_has_moved(club):
    for _ in range(3):
        await resign(club, club.ann)
    assert "Right choices" not in await club.figures(club.ann, club.ann)
    for game, marks in enumerate(["rwww", "r-rrw", "wwww"], 1):
        report = {"winnable": True, "marks": marks, "turning_point": None, "own_slip": False}
        club.sql("UPDATE seats SET report = ? WHERE game_id = ? AND seat = 0", json.dumps(report), game)
    club.sql("UPDATE results SET hinted = 1 WHERE game_id = 3")
    page = await club.figures(club.ann, club.ann)
    assert "Right choices: 75% lately, 25% before" in page
