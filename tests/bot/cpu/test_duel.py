"""Races of two under every house rule, held against a search that knows only the plain rules."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from bot.cpu.exact import solves
from bot.cpu.expert.duel import Duel
from bot.cpu.hints import hint
from bot.cpu.levels import Level, choose
from bot.cpu.review import review
from bot.game import deduction
from bot.game.cards import PASS, pips
from bot.game.games import GAMES
from bot.game.round import Round
from bot.game.rules import Rules
from tests.support.games import any_rules

RACES = ("fan_tan", "badam_satti", "cinquillo", "domino")
BY_CHOICE = [
    *(Rules(passing="three", scoring=scoring) for scoring in ("none", "points", "pips", "chips")),
    Rules(passing="three", runs=True),
    Rules(passing="penalty", scoring="chips", card_penalty=True),
]


def plain_values(round_):
    """What each move is worth: 1 or -1 for the result, then what the loser pays from now on."""
    memo, kind = {}, round_.rules.score_kind

    def cost(position, loser):
        if position.turn is None:
            left = position.hands[loser]
            counted = len(left) * (kind == "points" or position.rules.card_penalty)
            return -1 if not left else pips(left) if kind == "pips" else counted
        used = tuple(sorted(turn.seat for turn in position.history if turn.foul or turn.bluff))
        if (key := (position.layout, position.turn, used, loser)) not in memo:
            options = [after(position, move, loser) for move in position.legal_moves()]
            memo[key] = min(options) if position.turn == loser else max(options)
        return memo[key]

    def after(position, move, loser):
        rest = cost(position.play(move), loser)
        return rest + (kind == "chips" and move is PASS and position.turn == loser and rest >= 0)

    own = {move: after(round_, move, round_.turn) for move in round_.legal_moves()}
    return {move: (-1, -lost) if lost >= 0 else (1, after(round_, move, 1 - round_.turn)) for move, lost in own.items()}


def late_position(rules, rng, cards):
    """Play that keeps the race close, in which one seat passes by choice more often than the other."""
    position = Round.deal(rules, 2, 0, rng)
    while sum(position.cards_left) > cards:
        view = position.view()
        lazy = PASS in view.legal_moves() and rng.random() < (0.15, 0.02)[view.seat]
        if (following := position.play(PASS if lazy else choose(Level.NORMAL, view, rng))).turn is None:
            break
        position = following
    return position


def check(compiled, position):
    view, values = position.view(), plain_values(position)
    assert deduction.rival_choices_left(view) == position.view(1 - view.seat).choices_left
    winning, chosen = [move for move in values if values[move][0] > 0], compiled.choose(view, 1)
    assert compiled.solve(view).winning_moves(view) == winning
    if view.rules.choice_limit and view.rules.scoring == "chips":
        assert not winning or chosen in (set(winning) - {PASS} or winning)
        return values
    may_gamble = not winning and position.view(1 - view.seat).choices_left == 3
    assert values[chosen] == max(values.values()) or may_gamble
    for move, (won, figure) in values.items() if view.rules.score_kind in ("points", "pips", "chips") else ():
        paid_now = view.rules.scoring == "chips" and move is PASS and won < 0
        loser = view.seat if won < 0 else 1 - view.seat
        assert Duel(view, chaser=loser, by_cost=True).loss(view, move) + paid_now == abs(figure)
    return values


@pytest.mark.parametrize("game", RACES)
@pytest.mark.slow
def test_two_player_races_are_solved_for_the_result_and_the_score(compiled, game):
    rng = random.Random(0)
    for _ in range(30):
        rules = any_rules(rng, game, 2)
        check(compiled, late_position(rules, rng, 10 if rules.choice_limit else 14))


@pytest.mark.parametrize("count", [12, pytest.param(120, marks=pytest.mark.slow)])
def test_passes_by_choice_are_planned_for(compiled, count):
    rng, seen = random.Random(count), Counter()
    for rules in BY_CHOICE * count:
        position = late_position(rules, rng, 10)
        values = check(compiled, position)
        seen["uneven"] += position.view(0).choices_left != position.view(1).choices_left
        seen["a pass is best"] += len(values) > 1 and max(values, key=values.get) is PASS
    assert seen["uneven"] > 2 * count
    assert seen["a pass is best"] >= count / 20


@pytest.mark.parametrize("rules", [BY_CHOICE[0], BY_CHOICE[-1]], ids=["three", "fouls"])
def test_the_expert_never_throws_a_win_away_and_wins_lost_deals_from_those_who_never_pass(compiled, rules):
    rules, rng, turned = Rules(**rules.options(), game="cinquillo"), random.Random(0), 0
    for number in range(16):
        round_, rival = Round.deal(rules, 2, 0, rng), Level.HARD if number % 2 else None
        while round_.turn is not None:
            level, view = rival if round_.turn else Level.EXPERT, round_.view()
            round_ = round_.play(choose(level, view, rng) if level else rng.choice(view.legal_moves()))
        found = review(round_, 0)
        assert not [at for at in found.key_moves if round_.history[at].seat == 0]
        assert round_.winner == 0 or not (found.winnable or found.key_moves)
        turned += bool(rival) and round_.winner == 0 and found.winnable is False
    assert turned >= 2


def test_the_solver_says_which_rules_it_supports(compiled):
    assert [game for game in GAMES if solves(Rules(game=game), 2)] == list(RACES)
    assert not solves(Rules(), 3)
    with pytest.raises(ValueError, match="does not support Pai Qi"):
        compiled.solve(Round.deal(Rules(game="pai_qi"), 2, 0).view())


def test_two_duels_may_take_turns_on_one_thread(compiled):
    views = [Round.deal(Rules(game="domino", start="8"), 2, 0, random.Random(seed)).view() for seed in range(12)]
    duels = [Duel(view) for view in views]
    first = [duel.winning_moves(view) for duel, view in zip(duels, views, strict=True)]
    assert [duel.winning_moves(view) for duel, view in zip(duels, views, strict=True)] == first


def test_a_hint_does_not_foul_in_a_lost_position_though_the_expert_may(compiled):
    rng, gambles = random.Random(0), 0
    for _ in range(12):
        round_ = Round.deal(replace(BY_CHOICE[-1], game="cinquillo"), 2, 0, rng)
        while round_.turn is not None:
            view = round_.view()
            move = choose(Level.HARD if view.seat else Level.EXPERT, view, rng)
            if view.check(move).foul and not compiled.solve(view).winning_moves(view):
                assert hint(view, Level.EXPERT).move is not PASS
                gambles += 1
            round_ = round_.play(move)
    assert gambles
