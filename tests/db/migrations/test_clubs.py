from dataclasses import replace
from datetime import date

from alembic import command
from sqlalchemy import text

from bot.stats import streaks
from bot.tables import leaving
from bot.tables.events import Opened
from bot.tables.occasions import Daily
from db.storage.migrate import alembic_config, migrate
from tests.support.services import ANN, pair, rows


async def test_the_upgrade_finds_each_channels_last_table_and_takes_back_a_stopped_deals_win(process):
    services = process()
    stopped, latest = await pair(services), await pair(services)
    await services.tables.change(stopped.id, leaving.stop)
    await services.new_games.host(ANN, {})  # never dealt
    async with services.tables.events.transaction() as change:
        connection = change.connection
        await streaks.daily_opened(change, Opened(replace(stopped, occasion=Daily(date(2027, 1, 15)))))
        await connection.execute(text("UPDATE dailies SET won = true"))
        await connection.execute(text("UPDATE standings SET days_won = 2"))
        await connection.run_sync(lambda sync: command.downgrade(alembic_config(sync), "0007"))
    await migrate(services.database.url)
    services = process()
    assert await rows(services, "SELECT channel_id, game_id FROM last_tables") == [(ANN.channel_id, latest.id)]
    assert await rows(services, "SELECT won FROM dailies") == [(False,)]
    assert await rows(services, "SELECT days_won FROM standings") == [(1,), (1,)]
