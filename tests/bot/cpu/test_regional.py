"""The CPU levels in the regional games."""

import random
import subprocess
import sys
from statistics import fmean

import numpy as np
import pytest

from bot.cpu.arena import Arena, mean_interval, shared_places
from bot.cpu.expert import bits
from bot.cpu.expert.regional import pips_duel, playout, search, tactics, training
from bot.cpu.ladders import LADDERS
from bot.cpu.levels import Level, choose
from bot.cpu.reasons import why_good
from bot.cpu.reference import best_looking
from bot.cpu.taught import REGIONAL_GAMES, knows, solves
from bot.game import scoring
from bot.game.cards import DECK, PASS, pips
from bot.game.games import GAMES
from bot.game.round import Round
from bot.game.rules import Rules
from bot.game.turns import Act
from tests.support.games import REGIONAL, label, random_rounds, redealt

each_game = pytest.mark.parametrize("rules", [rules for rules in REGIONAL if knows(rules)], ids=label)


@each_game
@pytest.mark.slow
def test_redealing_all_that_a_seat_has_not_seen_changes_neither_its_view_nor_any_move(compiled_regional, rules):
    rng, changed = random.Random(0), []
    for played in random_rounds(rules, 6, players=range(3, 9)):
        for round_ in played[4:-1:23]:
            other = redealt(round_, rng)
            changed.append(other.hands != round_.hands)
            assert other.view() == round_.view()
            for level in Level:
                move = choose(level, round_.view(), random.Random(1))
                assert move in round_.legal_moves()
                assert choose(level, other.view(), random.Random(1)) == move
                assert why_good(other.view(), move) == why_good(round_.view(), move)
                assert level is Level.EXPERT or move is not PASS or round_.legal_moves() == (PASS,)
    assert fmean(changed) > 0.5


def compiled_play(round_, first, expert, whims):
    """A compiled play-out from a real position: its moves, and the scores that it came to."""
    view, players = round_.view(), round_.players
    position, log = search.position(view), np.zeros(playout.MAX_MOVES, np.int64)
    for seat, hand in enumerate(round_.hands):
        position[playout.HANDS + seat] = bits.mask(view.layout, hand)
        position[playout.SCORES + seat] += pips(round_.view(seat).discards) * (seat != view.seat)
    styles, weights, features = (
        np.zeros(players, np.int64),
        tactics.learned(view.rules.game),
        log[: tactics.FEATURES].copy(),
    )
    made = playout.play_out(position, styles, expert, search.code(view, first), whims, weights, features, log)
    moves = {search.code(view, move): move for move in (*DECK, PASS)}
    return [moves[code] for code in log[:made]], tuple(position[playout.SCORES :][:players])


@each_game
def test_compiled_play_outs_are_the_plain_player_s_under_the_plain_rules(compiled_regional, rules):
    rng = random.Random(0)
    for played in random_rounds(rules, 21):
        round_, whims = rng.choice(played[:-1]), np.array([rng.random() for _ in range(64)], np.float32)
        first = rng.choice(round_.legal_moves())
        moves, scores = compiled_play(round_, first, playout.NOBODY, whims)
        position = round_.play(first)
        for move in moves[1:]:
            assert move in best_looking(position.view())
            position = position.play(move)
        assert scoring.score(position) == scores

        moves, scores = compiled_play(round_, first, round_.turn, whims)
        position = round_.play_all(moves)
        settled = scoring.score(position) or [place and place - 1 for place in position.settled_places]
        assert settled[round_.turn] == scores[round_.turn]


@each_game
def test_every_sample_replays_to_what_the_seat_has_seen(compiled_regional, rules):
    varied = []
    for played in random_rounds(rules, 7):
        for round_ in played[9:-1:19]:
            view = round_.view()
            by_code = {search.code(view, move): move for move in (*DECK, PASS)}
            found = search.Sampling(view)
            start = found.hands.copy()
            found.draw(seed=1, samples=5)  # the chain is left at its last sample
            varied.append(not np.array_equal(start, found.hands))
            dealt = [{card for card in DECK if hand >> search.code(view, card) & 1} for hand in found.hands.tolist()]
            moves = [by_code[code] for code in found.cards.tolist()]
            for turn, move in zip(view.history[::-1], moves[::-1], strict=True):
                dealt[turn.seat].update([move] if turn.hidden else turn.cards)
                if turn.to is not None:
                    dealt[turn.to].remove(move)
            for card, seat in zip(view.game.laid_at_deal, view.sevens, strict=True):
                dealt[seat].add(card)
            assert Round.begin(rules, view.dealer, dealt).play_all(moves).view() == view
    assert fmean(varied) > 0.4


@each_game
def test_an_estimate_covers_every_legal_move_best_first(compiled_regional, rules):
    for played in random_rounds(rules, 4):
        view = played[len(played) // 2].view()
        estimates = compiled_regional.estimate(view, 1)
        assert {estimate.move for estimate in estimates} == set(view.legal_moves())
        assert [estimate.gain for estimate in estimates] == sorted((one.gain for one in estimates), reverse=True)
        for estimate in estimates:
            assert 0 <= estimate.chance <= 1
            assert 1 <= estimate.place <= view.players
            assert estimate.score >= 0


def plain_margins(round_):
    """What each move is worth in a two-player round: the rival's pips at the end less the mover's."""
    memo = {}

    def after(position, move):
        following = position.play(move)
        if following.turn is None:
            return sum(scoring.score(following))
        key = (following.layout, following.turn)
        if key not in memo:
            memo[key] = max(after(following, reply) for reply in following.legal_moves())
        return -memo[key]

    return {move: after(round_, move) for move in round_.legal_moves()}


def test_two_player_badam_satti_is_solved_for_pips(compiled_regional):
    for played in random_rounds(Rules(game="badam_satti"), 30, players=[2]):
        position = next((one for one in played[:-1] if sum(one.cards_left) <= 16), played[-2])
        view, margins = position.view(), plain_margins(position)
        assert {move: pips_duel.margin(view, move) for move in margins} == margins
        assert margins[compiled_regional.choose(view, 1)] == max(margins.values())
        assert compiled_regional.solve(view).winning_moves(view) == [move for move in margins if margins[move] > 0]


def test_the_solver_says_which_rules_it_supports(compiled_regional):
    assert [game for game in GAMES if solves(Rules(game=game), 2)] == ["fan_tan", "badam_satti"]
    assert not solves(Rules(), 3)
    assert not solves(Rules(scoring="chips", passing="penalty"), 2)
    with pytest.raises(ValueError, match="does not support Pai Qi"):
        compiled_regional.solve(Round.deal(Rules(game="pai_qi"), 2, 0).view())


@pytest.mark.parametrize(("game", "kind"), [("sjuan", Act.GIVE), ("pai_qi", Act.DISCARD)])
def test_hard_gives_its_farthest_card_and_discards_its_cheapest(game, kind):
    def badness(round_, card):
        hand, at = round_.hands[round_.turn], pips([card])
        suit = {pips([other]): other for other in DECK if other.suit is card.suit}
        if kind is Act.DISCARD:
            return sum(rank for rank in (range(at, 14) if at > 7 else range(1, at + 1)) if suit[rank] in hand)
        between = {suit[rank] for rank in range(min(at, 7) + 1, max(at, 7))}
        return -len(between - hand - round_.layout.cards())

    checked = 0
    for played in random_rounds(Rules(game=game), 6):
        for round_, turn in zip(played, played[-1].history, strict=False):
            if turn.kind is kind:
                least = min(badness(round_, card) for card in round_.legal_moves())
                assert {badness(round_, card) for card in best_looking(round_.view())} == {least}
                checked += 1
    assert checked > 30


def test_every_game_that_the_expert_knows_has_a_ladder():
    assert set(LADDERS) == set(REGIONAL_GAMES)


def test_ties_share_their_places_and_a_mean_has_an_interval():
    assert shared_places([5, 0, 5, 9]) == [2.5, 1, 2.5, 4]
    assert mean_interval([1, 2, 3, 4] * 25) == pytest.approx((2.28, 2.72), abs=0.001)


@pytest.mark.slow
@pytest.mark.parametrize("game", LADDERS)
@pytest.mark.parametrize("rung", [1, 2, 3])
def test_each_level_finishes_ahead_of_the_one_below_it(compiled_regional, game, rung):
    arena = Arena((list(Level)[rung], *[list(Level)[rung - 1]] * 3), Rules(game=game), seed=5)
    places = [shared_places([score for _, score in arena.play(number)])[0] for number in range(240)]
    assert fmean(places) < 2.5
    assert (4 - fmean(places)) / 3 == pytest.approx(LADDERS[game][list(Level)[rung]], abs=0.09)


@pytest.mark.slow
def test_regional_training_repeats_from_its_seed():
    first, again, other = (training.train("sjuan", steps=1, seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.slow
def test_fan_tan_s_expert_does_not_import_the_regional_kernels(compiled):
    program = (
        "import random, sys; from bot.cpu.arena import *; from bot.cpu import expert; expert.loader.load().warm_up();"
        "Arena((Level.EXPERT,) * 3, Rules(), 1).play(0); print([name for name in sys.modules if 'expert.' in name])"
    )
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert "expert.search" in loaded
    assert "regional." not in loaded
