import asyncio
import random
from collections import Counter
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.cpu.levels import Level
from bot.game.games import GAMES
from bot.game.relabelling import inverse, relabel, relabelled, shuffled_suits
from bot.game.round import Round
from bot.game.rules import Rules
from bot.tables.options import Options
from bot.tables.table import Caller, Place
from bot.tournaments import seating, transitions
from bot.tournaments.formats import FORMATS, _share_beaten
from bot.tournaments.tournament import Bout, Entrant, State, Terms, Tournament
from cogs.screens.tournaments import standings_page
from cogs.wording import ENGLISH
from tests.support.games import played_at_random
from tests.support.services import direct, play_out, rows


def three_stages(people):
    """The tables of four at each stage, and the bouts that they make. Entries are ranked by their numbers."""
    rng, stages, bouts = random.Random(people), [], []
    for stage in range(3):
        tables = seating.seat(list(range(people)), 4, seating.meetings(bouts), rng)
        stages.append(tables)
        bouts += [Bout(stage, entry, at, 0) for at, table in enumerate(tables) for entry in table if entry is not None]
    return stages, bouts


@pytest.mark.parametrize("people", [2, 5, 12, 37, 64])
def test_tables_are_even_and_filled_up_with_cpus(people):
    stages, _ = three_stages(people)
    for tables in stages:
        sizes = [sum(entry is not None for entry in table) for table in tables]
        assert {len(table) for table in tables} == {4}
        assert max(sizes) - min(sizes) <= 1
        assert sum(sizes) == people


@pytest.mark.parametrize(("people", "at_the_top"), [(2, 2), (5, 3), (12, 4), (37, 4), (64, 4)])
def test_the_best_ranked_share_the_first_table(people, at_the_top):
    stages, _ = three_stages(people)
    assert set(stages[0][0]) - {None} == set(range(at_the_top))


# Five or twelve people cannot all have new company three times. Two have no choice of company at all.
@pytest.mark.parametrize(("people", "most_repeats"), [(5, 2), (9, 0), (12, 8), (37, 0), (64, 0)])
def test_tables_seldom_repeat_a_meeting(people, most_repeats):
    _, bouts = three_stages(people)
    repeats = sum(times - 1 for (one, other), times in seating.meetings(bouts).items() if one < other)
    assert repeats <= most_repeats


@given(st.lists(st.integers(1, 8), min_size=2, max_size=8))
def test_a_table_of_any_size_is_worth_a_half_on_average(places):
    shares = [_share_beaten(own, places[:at] + places[at + 1 :]) for at, own in enumerate(places)]
    assert fmean(shares) == pytest.approx(0.5)


@pytest.mark.parametrize("rules", [Rules(opening="seven_of_diamonds"), *(Rules(game=game) for game in GAMES)])
def test_a_round_in_other_suits_is_the_same_round(rules):
    rng = random.Random(1)
    round_, orders = played_at_random(Round.deal(rules, 4, 3, rng), rng), Counter()
    for _ in range(12):
        order = shuffled_suits(rules, rng)
        orders[order] += 1
        assert relabelled(round_, order).out == round_.out
        assert relabelled(relabelled(round_, order), inverse(order)) == round_
    assert len(orders) > 3


async def begun(services, format_, people, level=Level.EASY):
    callers = [Caller(number, f"P{number}", 7, 8) for number in range(1, people + 1)]
    event = await services.tournaments.create(Tournament(Place(7, 8), 1, Terms(format_, Options(), level, 2)))
    await asyncio.gather(
        *(
            services.tournaments.change(event.id, lambda e, c=caller: transitions.join(e, c), caller)
            for caller in callers
        )
    )
    started = await services.tournaments.change(event.id, lambda e: transitions.start(e, callers[0], services.now()))
    return started.state, callers


async def test_racing_processes_seat_and_score_each_round_once(process):
    first, second = process(), process()
    event, _ = await begun(first, "tables", 6)
    while event.state is State.RUNNING:
        await asyncio.gather(*(direct(one, event.id) for one in (first, second)), return_exceptions=True)
        await direct(first, event.id)
        for (game_id,) in await rows(first, "SELECT id FROM games WHERE ending IS NULL"):
            await play_out(second, await second.tables.get(game_id))
        event = await first.tournaments.get(event.id)
    assert await rows(first, "SELECT count(*) FROM games") == [(4,)]
    assert [standing.played for standing in FORMATS["tables"].standings(event)] == [2] * 6


async def test_in_a_duplicate_even_a_random_cpu_answers_the_same_moves_the_same_way(process):
    services = process()
    event, callers = await begun(services, "duplicate", 4)
    played = []
    for caller in callers:
        table = await services.tournaments.next_game(event, caller)
        back = inverse(table.occasion.suits)
        table = await play_out(
            services, table, lambda t, back=back: min(t.round.legal_moves(), key=lambda m: str(relabel(m, back)))
        )
        played.append((table.round, relabelled(table.round, back)))
    assert len({seen for seen, _ in played}) > 1
    assert len({same for _, same in played}) == 1


@pytest.mark.parametrize(
    ("scores", "lines"),
    [
        ([(1, 0), (0.5, 0.5), (0, 0)], ["10 pts · tie-break 1", "10 pts · tie-break 0", "0 pts"]),
        ([(0.5, 0.5), (0.5, 0.5), (0.5, 0.5)], ["10 pts", "10 pts", "10 pts"]),
    ],
)
def test_a_tie_break_is_shown_only_where_it_parted_equal_points(scores, lines):
    bouts = [
        Bout(stage, entry, 1, entry, True, score)
        for entry, own in enumerate(scores)
        for stage, score in enumerate(own, 1)
    ]
    entries = tuple(Entrant(number, number + 1) for number in range(len(scores)))
    event = Tournament(
        Place(1, 1),
        1,
        Terms("tables", Options(), Level.EASY, 2),
        state=State.FINISHED,
        entries=entries,
        bouts=tuple(bouts),
    )
    shown = standings_page(event, 1, 99, ENGLISH)
    text = shown.embed.description if shown.embed else shown.view.children[0].content
    assert [line.split(" · ", 1)[1] for line in text.splitlines() if line.startswith("`")] == lines
