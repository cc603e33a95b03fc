"""Each remark and achievement, held against a plain reading of the round's positions."""

import random
from collections import Counter

import pytest

from bot.achievements.goals import ACHIEVEMENTS, Played, counted_towards
from bot.achievements.record import Feats, Record
from bot.achievements.remarks import RESTS_FOR, true_remarks
from bot.cpu.levels import Level
from bot.cpu.rivals import LADDER
from bot.game.cards import PASS
from bot.game.games import GAMES
from bot.game.round import Round
from bot.game.rules import MatchRules, Rules
from bot.tables.occasions import Daily, Fixture, Hosted, Solo, TournamentTable
from bot.tables.options import Options
from bot.tables.stages import Ending
from bot.tables.table import Seat
from tests.support.games import face_of, played_at_random
from tests.support.screens import table_for
from tests.support.services import ANN, finish, rows, solo


def ended(seed, people=1, cpus=1, rules=None, occasion=None):
    rng, rules = random.Random(seed), rules or Rules()
    round_ = played_at_random(Round.deal(rules, people + cpus, people + cpus - 1, rng), rng)
    seats = (*(Seat(number + 1) for number in range(people)), *[Seat(level=Level.NORMAL)] * cpus)
    table = table_for(round_, seats, Options(MatchRules(rules)), occasion or Solo())
    return table.with_stage(ending=Ending.PLAYED, match=table.play.match.counting(round_))


def won(**how):
    return next(table for seed in range(100) if (table := ended(seed, **how)).people_who_won[:1] == [0])


def names(table, streak=0):
    return set(counted_towards(Played(table, 0, [table.round], streak)))


def turns(round_, seat):
    return "".join("-" if turn.move is PASS else "x" for turn in round_.history if turn.seat == seat)


def test_every_remark_is_true_of_its_game_and_every_kind_is_made():
    made = Counter()
    for seed in range(150):
        table = ended(seed, cpus=1 + seed % 3, rules=Rules(runs=seed % 5 == 0))
        round_, own = table.round, turns(table.round, 0)
        for name, speaker, figure in true_remarks(table).values():
            behind = [one.cards_left[0] - one.cards_left[speaker] for one in round_.positions()]
            made[name] += 1
            assert table.seats[speaker].level
            assert {
                "comeback": round_.winner == 0 and max(behind) == figure,
                "led": round_.winner == speaker and -min(behind) == figure,
                "ace": round_.winner == 0 and face_of(round_.moves[-1]) == "A",
                "rows": sum(face_of(card) == "7" for card in round_.dealt[0] - round_.hands[0]) == figure,
                "no_pass": "-" not in own,
                "stuck": turns(round_, speaker).count("-") == figure,
                "close": round_.winner == 0 and round_.cards_left[speaker] == figure,
                "flow": max(map(len, own.split("-"))) == figure,
            }[name], (seed, name)
    assert len(made) == 8


@pytest.mark.slow
def test_the_achievements_of_play_are_earned_exactly_when_they_happen():
    seen = Counter()
    for seed in range(300):
        round_ = (table := ended(seed)).round
        behind = max(one.cards_left[0] - one.cards_left[1] for one in round_.positions())
        happened = {
            "clean:1": round_.winner == 0 and "-" not in turns(round_, 0),
            "squeeze:1": "---" in turns(round_, 1),
            "comeback:1": round_.winner == 0 and behind >= 3,
            "beat:Biscuit": round_.winner == 0,
        }
        assert {name: name in names(table) for name in happened} == happened
        seen.update(name for name in happened if happened[name])
    assert len(seen) == 4


@pytest.mark.slow
def test_every_achievement_can_be_earned_and_none_by_a_hinted_game():
    duel = won()
    tables = [
        *(duel.with_seat(1, level=rival.level, rival=rival) for rival in LADDER),
        *(won(cpus=3, rules=Rules(game=game)) for game in GAMES),
        won(people=4, cpus=4, occasion=Hosted()),
        won(people=2, cpus=2, occasion=TournamentTable(Fixture(1, 1, 1))),
        won(occasion=Daily(None, "fierce")),
        *map(ended, range(300)),
    ]
    assert set().union(*(names(table, streak=30) for table in tables)) == {one.name for one in ACHIEVEMENTS}
    assert not any(names(table.with_stage(hinted=True)) for table in tables)


def test_a_daily_deal_climbs_no_rung_and_someone_who_left_finishes_nothing():
    assert not any(name.startswith("beat") for name in names(won(occasion=Daily(None))))
    party = won(people=4, cpus=4, occasion=Hosted())
    assert counted_towards(Played(party.with_seat(0, quit=True), 0, [], 0)) == []


def test_a_count_is_earned_by_the_game_that_completes_it():
    record = Record([Feats(game, game, "wins:1 wins:10 wins:100", None) for game in range(1, 61)])
    assert {one.name: game.game_id for one, game in record.earned.items()} == {"wins:1": 1, "wins:10": 10}
    assert [record.nearest(streak).name for streak in (0, 6)] == ["wins:100", "streak:7"]


@pytest.mark.slow
async def test_a_remark_rests_before_it_is_made_again(process):
    services = process()
    for _ in range(RESTS_FOR + 3):
        await finish(services, await solo(services, ANN, Level.EASY, 1, {"runs": True}))
    said = [game.remark for game in (await services.achievements.record(ANN.id)).games]
    assert len(set(filter(None, said))) > 2
    assert not any(one and one in said[max(at - RESTS_FOR, 0) : at] for at, one in enumerate(said))
    assert [row.remark for row in await rows(services, "SELECT remark FROM feats ORDER BY game_id")] == said


def test_people_who_left_do_not_make_a_party():
    party = won(people=4, cpus=4, occasion=Hosted())
    assert names(party) - names(party.with_seat(1, quit=True)) == {"party:1"}
