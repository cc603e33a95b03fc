"""Totals through farming, voiding and seasons, on SQLite and on PostgreSQL."""

import pytest

from bot.community import moderation
from bot.tables import leaving
from db.community import marks
from db.models import standings
from tests.support.services import ANN, BOB, CY, GUILD, act, claim, pair, rows

BOSS = CY._replace(moderator=True, manager=True)


async def beat(services, winner, loser):
    table = await act(services, await pair(services), loser, leaving.leave)
    return (await claim(services, table, winner)).seats[table.find(winner.id)]


@pytest.mark.slow
async def test_throwing_a_game_now_and_then_does_not_make_a_second_account_pay_again(process):
    services, highest = process(), 0
    for _ in range(30):
        seat = await beat(services, ANN, BOB)
        highest = max(highest, seat.rating.rating)
        if seat.rating_note == "repeat":
            assert (await beat(services, BOB, ANN)).rating.change > 0
    assert 1200 <= highest < 1260


async def test_a_void_can_be_undone_however_many_actions_came_after_it(process):
    services = process()
    await beat(services, ANN, BOB)
    before = await rows(services, "SELECT period, user_id, games, wins, rating_order FROM standings ORDER BY 1, 2")
    await services.moderation.do(BOSS, "void", 1, None)
    assert await rows(services, "SELECT max(games) FROM standings") == [(0,)]
    for stranger in range(1, 31):
        await services.moderation.do(BOSS, "hide", stranger, None)
    (void,) = (await services.moderation.dossier(BOSS, BOB.id)).voided
    await services.moderation.do(BOSS, "undo", void["id"], None)
    assert (
        await rows(services, "SELECT period, user_id, games, wins, rating_order FROM standings ORDER BY 1, 2") == before
    )


async def test_an_undone_season_gives_its_games_back_even_if_the_process_was_killed_halfway(process):
    services = process()
    for number in 1, 2:
        await services.moderation.do(BOSS, "season", number, None)
        await beat(services, ANN, BOB)
    async with services.tables.events.transaction() as change:
        await moderation._undo(change, BOSS, 2)
    assert (await moderation.Moderation(process().tables).overview(BOSS)).season == 1
    totals = "SELECT period, sum(games), sum(wins) FROM standings WHERE period LIKE 's_ *' GROUP BY 1 ORDER BY 1"
    assert await rows(services, totals) == [("s1 *", 4, 2), ("s2 *", 0, 0)]


async def test_the_pages_of_a_board_join_up_around_those_who_are_off_it(process):
    services = process()
    async with services.database.write() as connection:
        totals = [
            {"guild_id": GUILD, "period": "all *", "user_id": n, "games": 9 - n % 2, "wins": n % 7}
            for n in range(1, 48)
        ]
        await connection.execute(standings.insert(), totals)
        for user_id, mark in (3, "hide"), (3, "left"), (20, "left"), (42, "hide"), (5, "bar"), (99, "left"):
            await marks.put(connection, GUILD, user_id, mark, True)
    listed = [one for one in totals if one["user_id"] not in (3, 20, 42)]
    listed.sort(key=lambda one: (-one["wins"], one["games"], one["user_id"]))
    pages = [await services.stats.leaderboard(ANN, "wins", "all", page) for page in range(1, 6)]
    assert [(entry.user_id, entry.place) for page in pages for entry in page.entries] == [
        (one["user_id"], 1 + sum(other["wins"] > one["wins"] for other in listed)) for one in listed
    ]
    assert pages[0].pages == 5


async def test_a_loser_who_erases_their_data_every_third_game_does_not_pay_again(process, time):
    services = process()
    for number in range(1, 16):
        time.now += 60
        seat = await beat(services, ANN, BOB)
        if number % 3 == 0:
            await services.privacy.erase(BOB)
    assert 1200 <= seat.rating.rating < 1260
    assert seat.rating_note == "repeat"
