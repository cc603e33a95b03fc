import random
from datetime import date, timedelta

import pytest
from hypothesis import given, settings

from bot.cpu.daily import daily_deal
from bot.cpu.hints import hint
from bot.cpu.levels import Level, choose
from bot.cpu.review import NOISE, decided, review
from bot.game.cards import names
from bot.game.round import Round
from bot.game.rules import Rules
from tests.support import plain_search
from tests.support.games import finished_rounds, play_round, positions, random_rounds


@given(finished_rounds(players=[2], strict=True))
@settings(max_examples=12)
def test_a_deal_that_is_called_decided_ends_the_same_way_whatever_is_played(compiled, round_):
    for position in round_.positions()[-16:-1]:
        if decided(position):
            levels = [Level.EASY if seat == position.turn else Level.EXPERT for seat in range(2)]
            assert len({play_round(position, levels, random.Random(seed)).winner for seed in range(4)}) == 1


@given(positions(players=[2], strict=True))
@settings(max_examples=30)
def test_a_hint_one_on_one_keeps_a_forced_win(compiled, round_):
    winning = compiled.solve(round_.view()).winning_moves(round_.view())
    assert hint(round_.view(), Level.EXPERT).move in (winning or round_.legal_moves())


@given(finished_rounds(players=[2], strict=True))
@settings(max_examples=15)
@pytest.mark.slow
def test_review_verdicts_match_the_solver_and_plain_search(compiled, round_):
    found, winner = review(round_, 0), None
    for position, move, verdict in zip(round_.positions(), round_.moves, found.verdicts, strict=False):
        view = position.view()
        small = sum(position.cards_left) < 32
        winning = plain_search.winning_moves(position) if small else compiled.solve(view).winning_moves(view)
        assert verdict.kind == ("kept" if move in winning else "threw" if winning else "lost")
        assert list(verdict.better) == ([] if move in winning else winning)
        winner = (view.seat if winning else 1 - view.seat) if winner is None else winner
    assert found.winnable == (winner == 0)
    assert (len(found.key_moves) % 2 == 0) == (round_.winner == winner)


def test_an_estimated_review_judges_only_the_reviewed_seats_choices(compiled):
    rng = random.Random(4)
    round_ = play_round(Round.deal(Rules(), 4, 0, rng), [Level.EASY] * 4, rng)
    found = review(round_, 2)
    assert found.winnable is None
    assert [verdict.kind != "unseen" for verdict in found.verdicts] == [turn.seat == 2 for turn in round_.history]
    assert all(0 <= chance <= 1 for verdict in found.verdicts for chance in verdict.chances or ())
    assert found.verdicts[found.turning_point].kind == "weaker"


@pytest.mark.slow
def test_the_solvers_line_wins_thirty_daily_deals_and_random_play_does_not(compiled):
    deals, lucky = [daily_deal(date(2026, 1, 1) + timedelta(days=37 * step)) for step in range(30)], 0
    for round_ in deals:
        assert round_.rules == Rules()
        assert round_.turn == 0
        lucky += sum(play_round(round_, [Level.EASY, Level.EXPERT], random.Random(n)).winner == 0 for n in range(3))
        while round_.turn is not None:
            view = round_.view()
            own = view.seat == 0 and compiled.solve(view).winning_moves(view)
            round_ = round_.play(own[-1] if own else choose(Level.EXPERT, view, random.Random(0)))
        assert round_.winner == 0
    assert len({deal.dealt for deal in deals}) == 30
    assert lucky <= 1


@pytest.mark.slow
def test_a_days_deal_is_the_same_on_every_machine(compiled):
    assert (
        " ".join(names(daily_deal(date(2026, 1, 1)).dealt[0]))
        == "3S 4S 6S 7S 8S 9S 10S QS 2H 6H 8H 9H JH QH AH 5D 7D 8D 9D 10D KD AD 4C 10C JC AC"
    )


@pytest.mark.slow
def test_an_estimated_review_calls_two_figures_about_the_same_only_if_they_are(compiled):
    rules = Rules(game="domino", pack="32", start="10", scoring="points")
    verdicts = [one for played in random_rounds(rules, 12, players=[3]) for one in review(played[-1], 0).verdicts]
    gaps = [(one.kind, one.chances[0] - one.chances[1]) for one in verdicts if one.chances]
    assert {kind for kind, _ in gaps} >= {"best", "weaker"}
    assert all(kind == ("best" if abs(gap) <= NOISE else "ahead" if gap > 0 else "weaker") for kind, gap in gaps)
