import pytest
from alembic import command

from bot.coaching.puzzles.progress import Progress
from db.storage.migrate import alembic_config, migrate
from tests.support.club import DAY
from tests.support.puzzles import answered
from tests.support.services import ANN, rows


@pytest.mark.slow
async def test_going_down_and_up_drops_the_puzzles_and_keeps_games_and_streaks(process, time, compiled):
    services = process()
    await answered(services, await services.puzzles.next(ANN))
    await services.puzzles.next(ANN)
    await services.new_games.daily(ANN)
    async with services.database.write() as connection:
        await connection.run_sync(lambda sync: command.downgrade(alembic_config(sync), "0006"))
    await migrate(services.database.url)

    services = process()
    assert await rows(services, "SELECT kind FROM games") == [("daily",)]
    assert await services.puzzles.progress(ANN.id) == Progress()
    time.now += 2 * DAY
    await services.new_games.daily(ANN)
    assert (await services.stats.player(ANN, ANN.id, "all")).daily_streak == 2
