import pytest
from sqlalchemy import func, select

from bot.cpu.levels import Level
from bot.errors import Refused
from bot.stats.rankings import RANKINGS
from cogs.screens.stats import leaderboards
from db.stats.leaderboards import Days
from tests.support.english import say
from tests.support.puzzles import answered
from tests.support.services import ANN, BOB, finish, pair, rows, solo


async def test_an_unknown_ranking_is_refused(process):
    with pytest.raises(Refused, match="bad_option"):
        await process().stats.leaderboard(ANN, "ratng", "all", 1)


def test_every_ranking_has_words_for_its_figures():
    assert leaderboards._FIGURES.keys() == RANKINGS.keys()


@pytest.mark.slow
async def test_every_ranking_can_be_drawn_empty_and_with_someone_on_it(process, compiled):
    services = process()

    async def drawn(ranking, period):
        board = await services.stats.leaderboard(ANN, ranking, period, 1)
        return leaderboards.leaderboard(board, BOB.id, say).embed.description

    boards = [(ranking, period) for ranking in RANKINGS for period in ("all", "month")]
    assert [board for board in boards if "Ann" in await drawn(*board)] == []
    await finish(services, await solo(services, ANN, Level.EASY, 1, {"preset": "chips"}))
    await finish(services, await pair(services))
    await finish(services, await services.new_games.daily(ANN))
    await answered(services, await services.puzzles.next(ANN))
    assert [board for board in boards if "Ann" not in await drawn(*board)] == []


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("name", ["wins", "rating", "chips", "daily", "puzzles"])
async def test_a_leaderboard_is_counted_from_its_index_without_reading_the_rows(process, name):
    board = RANKINGS[name].query(1, "all", Days(740_000, 739_999, 739_998))
    query = select(func.count()).where(board.members, board.figure > 3)
    sql = query.compile(compile_kwargs={"literal_binds": True})

    [(*_, plan)] = await rows(process(), f"EXPLAIN QUERY PLAN {sql}")

    assert f"USING COVERING INDEX ix_standings_{name}" in plan
