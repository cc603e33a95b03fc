import asyncio

import pytest

from bot import limits
from bot.coaching.puzzles import bank
from bot.coaching.puzzles.progress import Progress
from bot.cpu.levels import Level
from bot.errors import Refused
from bot.tables import leaving, play
from tests.support.club import DAY
from tests.support.puzzles import answered
from tests.support.services import ANN, BOB, act, rows, solo

BOSS = BOB._replace(moderator=True, manager=True)


async def try_puzzles(services, *outcomes):
    return [await answered(services, await services.puzzles.next(ANN), right=right) for right in outcomes]


def test_a_harder_puzzle_gains_more_and_loses_less():
    easy, hard = (
        [Progress().after(rating, None, solved=how).change for how in (True, False)] for rating in (800, 1200)
    )
    assert hard[0] > easy[0] > 0 > hard[1] > easy[1]


def test_the_weakest_theme_is_the_one_missed_most():
    progress = Progress()
    for theme, solved in [("gate", False), *[("far_card", False)] * 2, *[("gate", True), (None, False)] * 3]:
        progress = progress.after(900, theme, solved=solved)
    assert progress.weakest_theme == "far_card"


async def test_a_miss_ends_the_run_and_the_best_run_stays_on_the_leaderboard(process):
    services = process()
    await try_puzzles(services, True, True, False, True)
    progress = await services.puzzles.progress(ANN.id)
    assert (progress.answers, progress.run, progress.best_run) == (4, 1, 2)
    for period in "all", "month":
        board = await services.stats.leaderboard(ANN, "puzzles", period, 1)
        assert [(entry.who.stored_name, entry.figures["figure"]) for entry in board.entries] == [("Ann", 2)]


async def test_puzzles_follow_the_rating_with_their_suits_shuffled_and_never_repeat(process):
    tables = await try_puzzles(process(), *[True] * 8)
    puzzles = [bank.by_id(table.occasion.script.number) for table in tables]
    assert len({puzzle.id for puzzle in puzzles}) == 8
    assert puzzles[-1].rating > puzzles[0].rating + 150
    assert [table.occasion.script.lines for table in tables] != [puzzle.script.lines for puzzle in puzzles]


async def test_a_puzzle_that_was_shared_with_someone_is_never_one_that_counts_for_them(process, monkeypatch):
    monkeypatch.setattr(bank, "_NEAREST", 1)
    services, first = process(), (await process().puzzles.next(BOB)).occasion.script.number
    await services.puzzles.shared(ANN, first, None)
    assert (await services.puzzles.next(ANN)).occasion.script.number != first


async def test_the_open_puzzle_cannot_be_rehearsed_from_a_share(process):
    services = process()
    table = await services.puzzles.next(ANN)
    assert (await services.puzzles.shared(ANN, table.occasion.script.number, None)).id == table.id
    with pytest.raises(Refused, match="not_over"):
        await services.puzzles.again(ANN, table.id)


async def test_two_processes_open_one_puzzle_and_count_one_answer(process):
    both = process(), process()
    tables = await asyncio.gather(*(services.puzzles.next(ANN) for services in both))
    assert tables[0].id == tables[1].id
    wrong = tables[0].occasion.script.lines[1][0]
    taps = (act(one, tables[0], ANN, play.move, tables[0].turn, tables[0].position, wrong, False) for one in both)
    await asyncio.gather(*taps, return_exceptions=True)
    assert (await both[0].puzzles.progress(ANN.id)).answers == 1


@pytest.mark.parametrize("way_out", [leaving.leave, leaving.end])
async def test_giving_up_a_puzzle_ends_the_run(process, way_out):
    services = process()
    await try_puzzles(services, True)
    await act(services, await services.puzzles.next(ANN), ANN, way_out)
    assert (await services.puzzles.progress(ANN.id)).run == 0


async def test_a_puzzle_that_is_forgotten_until_it_closes_costs_nothing(process):
    services = process()
    await try_puzzles(services, True)
    before = await services.puzzles.progress(ANN.id)
    assert (await services.tables.change((await services.puzzles.next(ANN)).id, play.expire)).state.ending
    assert await services.puzzles.progress(ANN.id) == before


async def test_a_moderator_neither_sees_nor_ends_a_puzzle(process):
    services = process()
    table = await services.puzzles.next(ANN)
    assert (await services.moderation.overview(BOSS)).open_games == 0
    with pytest.raises(Refused, match="no_such_game"):
        await services.moderation.end(BOSS, table.id)


async def test_undoing_a_season_returns_its_runs_to_the_season_before(process):
    async def runs():
        return [one.figures["figure"] for one in (await services.stats.leaderboard(ANN, "puzzles", None, 1)).entries]

    services = process()
    for season in 1, 2:
        await services.moderation.do(BOSS, "season", season, None)
    await try_puzzles(services, True)
    await services.moderation.do(BOSS, "undo", (await services.moderation.overview(BOSS)).undoable[0]["id"], None)
    assert await runs() == [1]
    await services.moderation.do(BOSS, "season", 2, None)
    assert await runs() == []


async def test_the_limit_on_open_games_neither_counts_nor_stops_a_puzzle(process, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_GAMES", 1)
    services = process()
    await services.puzzles.lesson(ANN, 0)
    game = await solo(services, ANN, Level.EASY, 1, {})
    await services.puzzles.next(ANN)
    assert [table.id for table in await services.tables.all_games_of(ANN)] == [game.id]


@pytest.mark.parametrize(
    "opening", [lambda puzzles: puzzles.next(ANN), lambda puzzles: puzzles.lesson(ANN, 0)], ids=["puzzle", "lesson"]
)
async def test_only_a_persons_old_finished_puzzles_are_cleared_away(process, time, opening):
    services = process()
    game = await act(services, await solo(services, ANN, Level.EASY, 1, {}), ANN, leaving.leave)
    bobs = await answered(services, await services.puzzles.next(BOB))
    await answered(services, await opening(services.puzzles))
    time.now += DAY + 1
    recent = await answered(services, await opening(services.puzzles))
    newest = await opening(services.puzzles)
    assert await rows(services, "SELECT id FROM games ORDER BY id") == [
        (one.id,) for one in (game, bobs, recent, newest)
    ]
