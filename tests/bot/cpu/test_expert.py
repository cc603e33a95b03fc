"""The expert in every game, and the levels in the regional ones."""

import random
from dataclasses import replace
from statistics import fmean

import numpy as np
import pytest

from bot.cpu.arena import Arena, mean_interval, shared_places
from bot.cpu.expert import playout, search, tactics, training
from bot.cpu.expert.evidence import Chain
from bot.cpu.expert.game import bit, describe, mask
from bot.cpu.expert.habits import SHARPNESS
from bot.cpu.expert.position import COSTS, HANDS, NOBODY
from bot.cpu.ladders import LADDERS
from bot.cpu.levels import Level, choose
from bot.cpu.reasons import why_good
from bot.cpu.reference import best_looking, outlooks
from bot.game import scoring
from bot.game.cards import DECK, JOKER, PASS, pips
from bot.game.games import GAMES
from bot.game.games.races import Race
from bot.game.round import Round
from bot.game.rules import Rules
from bot.game.turns import Act
from tests.support.games import REGIONAL, label, mixed_rounds, random_rounds, redealt

each_game = pytest.mark.parametrize("rules", REGIONAL, ids=label)


@each_game
@pytest.mark.slow
def test_redealing_all_that_a_seat_has_not_seen_changes_neither_its_view_nor_any_move(compiled, rules):
    rng, changed = random.Random(0), []
    for played in random_rounds(rules, 6, players=range(3, rules.seats.stop)):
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


def by_bit(view):
    return {bit(view.layout, move): move for move in (*view.rules.deck, PASS)}


def compiled_play(round_, first, expert, rng):
    """A compiled play-out from a real position: its moves, and the outcome for the seat that began it."""
    view, players = round_.view(), round_.players
    layout, position, log = round_.play(first).layout, search.position(view), np.zeros(playout.MAX_MOVES, np.int64)
    game, likings = describe(view.rules, layout), np.array([rng.random() for _ in range(64)], np.float32)
    for seat, hand in enumerate(round_.hands):
        position[HANDS + seat] = mask(layout, [*hand, *[JOKER] * (seat == round_.joker)])
        position[COSTS + seat] += pips(round_.view(seat).discards) * (seat != view.seat)
        for card in hand if isinstance(view.game, Race) else ():
            likings[bit(layout, card)] += SHARPNESS[0] * sum(
                side.merit for side in outlooks(replace(round_.view(seat), layout=layout), card)
            )
    weights, features = tactics.learned(tactics.table_name(view.rules, players)), np.zeros(tactics.FEATURES, np.float32)
    styles, rows = np.zeros(players, np.int64), np.zeros(tactics.ROWS, np.int64)
    made = playout.play_out(
        position, styles, expert, bit(layout, first), game, likings, weights, features, rows, log, 0
    )
    return [by_bit(view)[code] for code in log[:made]], tuple(position[COSTS:][:players])


def costs(round_):
    kind = round_.rules.score_kind
    if kind in ("chips", "none"):
        return scoring.payments(round_) if kind == "chips" else scoring.points(round_)
    return scoring.score(round_) or [place and place - 1 for place in round_.settled_places]


@pytest.mark.parametrize("game", GAMES)
def test_compiled_play_outs_are_the_plain_player_s_under_the_plain_rules(compiled, game):
    rng = random.Random(0)
    for played in mixed_rounds(40, [game]):
        round_ = rng.choice([played[0], *played[:-1]])
        first = rng.choice(round_.legal_moves())
        moves, scores = compiled_play(round_, first, NOBODY, rng)
        position = round_.play(first)
        for move in moves[1:]:
            assert position.rules.runs or move in best_looking(position.view())
            position = position.play(move)
        assert position.turn is None
        assert costs(position) == scores

        moves, scores = compiled_play(round_, first, round_.turn, rng)
        assert costs(round_.play_all(moves))[round_.turn] == scores[round_.turn]


@pytest.mark.parametrize("game", GAMES)
def test_every_sample_replays_to_what_the_seat_has_seen(compiled, game):
    varied = []
    for played in mixed_rounds(14, [game]):
        for round_ in played[9:-1:19]:
            view, found = round_.view(), Chain(round_.view())
            start = found.hands.copy()
            found.draw(seed=1, samples=5)  # the chain is left at its last sample
            varied.append(not np.array_equal(start, found.hands))
            dealt = [
                {card for card in view.rules.deck if hand >> bit(view.layout, card) & 1}
                for hand in found.hands.tolist()
            ]
            drawn = zip(view.history, found.cards.tolist(), strict=True)
            moves = [by_bit(view)[code] if turn.hidden else turn.move for turn, code in drawn]
            for turn, move in zip(view.history[::-1], moves[::-1], strict=True):
                dealt[turn.seat].update([move] if turn.hidden else turn.spent)
                if turn.to is not None:
                    dealt[turn.to] ^= {JOKER, turn.cards[0]} if turn.joker else {move}
            for card, seat in zip(view.game.laid_at_deal, view.sevens, strict=True):
                dealt[seat].add(card)
            assert Round.begin(view.rules, view.dealer, dealt).play_all(moves).view() == view
    assert fmean(varied) > 0.3


@pytest.mark.slow
def test_an_estimate_covers_every_legal_move_best_first(compiled):
    for played in mixed_rounds(40):
        view = played[len(played) // 2 * (played[0].rules.game != "domino")].view()
        estimates = compiled.estimate(view)
        assert {estimate.move for estimate in estimates} == set(view.legal_moves())
        assert [estimate.gain for estimate in estimates] == sorted((one.gain for one in estimates), reverse=True)
        for estimate in estimates:
            assert 0 <= estimate.chance <= 1
            assert (estimate.place is None) == (view.rules.teams or view.rules.score_kind not in ("pips", "places"))
            assert 1 <= (estimate.place or 1) <= view.players


@pytest.mark.parametrize(
    "rules", [Rules(), Rules(passing="three"), *(Rules(game=game) for game in ("shichi_narabe", "sjuan"))], ids=label
)
@pytest.mark.slow
def test_the_figures_that_are_shown_add_up_over_a_table_of_equals(compiled, rules):
    rng, shown = random.Random(0), []
    for _ in range(8):
        round_ = Round.deal(rules, 4, 0, rng)
        for _ in range(4):
            shown.append(compiled.estimate(round_.view())[0])
            round_ = round_.play(choose(Level.HARD, round_.view(), rng))
    assert fmean(one.chance for one in shown) == pytest.approx(0.25, abs=0.06)
    assert fmean(one.place or 2.5 for one in shown) == pytest.approx(2.5, abs=0.2)


@pytest.mark.parametrize("rules", [Rules(scoring="chips", passing="penalty"), Rules(passing="three")], ids=label)
def test_every_sample_has_the_announced_fouls_and_counts_its_own_passes_by_choice(compiled, rules):
    chosen = 0
    for played in random_rounds(rules, 12, players=[3, 4, 6]):
        for view in (round_.view() for round_ in played[12:-1:9]):
            rivals = [seat for seat in range(view.players) if seat != view.seat]
            for deal in Chain(view).draw(seed=1, samples=40)[0][::13].tolist():
                dealt = [{card for card in DECK if hand >> bit(view.layout, card) & 1} for hand in deal[: view.players]]
                for turn in view.history:
                    dealt[turn.seat].update(turn.cards)
                replayed = Round.begin(rules, view.dealer, dealt).play_all(turn.move for turn in view.history)
                assert replayed.view() == view
                used = [sum(turn.bluff for turn in replayed.history if turn.seat == seat) for seat in rivals]
                assert [deal[2 * view.players + seat] for seat in rivals] == used
                chosen += any(turn.foul or turn.bluff for turn in replayed.history if turn.seat in rivals)
    assert chosen > 100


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


def test_every_other_game_has_a_ladder():
    assert set(LADDERS) == set(GAMES) - {"fan_tan"}


def test_ties_share_their_places_and_a_mean_has_an_interval():
    assert shared_places([5, 0, 5, 9]) == [2.5, 1, 2.5, 4]
    assert mean_interval([1, 2, 3, 4] * 25) == pytest.approx((2.28, 2.72), abs=0.001)


@pytest.mark.slow
@pytest.mark.parametrize("game", LADDERS)
@pytest.mark.parametrize("rung", [1, 2, 3])
def test_each_level_finishes_ahead_of_the_one_below_it(compiled, game, rung):
    arena = Arena((list(Level)[rung], *[list(Level)[rung - 1]] * 3), Rules(game=game), seed=5)
    # In a plain race the expert plays to win and not for a place, and its lead takes more rounds to show.
    to_win = Rules(game=game).score_kind == "none"
    outcomes = [arena.play(number) for number in range(800 if to_win else 240)]
    places = [shared_places([score for _, score in outcome])[0] for outcome in outcomes]
    assert fmean(won for (won, _), *_ in outcomes) > 0.25 if to_win else fmean(places) < 2.5
    assert (4 - fmean(places)) / 3 == pytest.approx(LADDERS[game][list(Level)[rung]], abs=0.09)


@pytest.mark.slow
@pytest.mark.parametrize("rung", [1, 2])
def test_the_tunnel_keeps_the_levels_in_order(rung):
    arena = Arena((list(Level)[rung], *[list(Level)[rung - 1]] * 3), Rules(game="shichi_narabe", tunnel=True), seed=5)
    assert mean_interval([arena.play(number)[0][1] + 1 for number in range(600)])[1] < 2.5


@pytest.mark.slow
def test_training_repeats_from_its_seed():
    first, again, other = (training.train("sjuan", share=0, seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
