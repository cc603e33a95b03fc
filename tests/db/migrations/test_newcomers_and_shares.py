from alembic import command

from bot.stats import totals
from bot.tables import leaving
from db.stats import standings
from db.storage.migrate import alembic_config, migrate
from tests.support.services import ANN, BOB, GUILD, act, claim, pair, play_out, rows

BY_GAME = "SELECT * FROM standings WHERE period LIKE '% people %' AND games > 0 ORDER BY period, user_id"


async def test_the_upgrade_counts_earlier_wins_between_people_by_game_as_play_would_have(process, time):
    services = process()

    async def won(winner, loser, game):
        table = await act(services, await pair(services, game=game), loser, leaving.leave)
        return await claim(services, table, winner)

    await play_out(services, await pair(services, game="badam_satti", rounds=2))
    await won(ANN, BOB, "fan_tan")
    void = await won(BOB, ANN, "fan_tan")
    time.now += 31 * 24 * 3600
    await services.moderation.do(ANN._replace(moderator=True, manager=True), "season", 1, None)
    await won(ANN, BOB, "fan_tan")
    await won(BOB, ANN, "fan_tan")
    async with services.database.write() as connection:
        await standings.change_results(connection, void.id, void=True)
        for person in ANN, BOB:
            await totals.recount(connection, GUILD, person.id)
    counted = await rows(services, BY_GAME)
    assert [
        (row.games, row.wins, row.streak, row.best_streak) for row in counted if row.period == "all people fan_tan"
    ] == [(3, 2, 0, 2), (3, 1, 1, 1)]
    assert {row.period.split()[0] for row in counted} == {"all", "2027-01", "2027-02", "s1"}

    async with services.database.write() as connection:
        await connection.run_sync(lambda sync: command.downgrade(alembic_config(sync), "0005"))
    assert await rows(services, BY_GAME) == []
    await migrate(services.database.url)
    assert await rows(process(), BY_GAME) == counted
