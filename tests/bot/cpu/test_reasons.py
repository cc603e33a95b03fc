"""The sweep: whatever is said of a move is true of the whole deal, and tells that move apart."""

from collections import Counter

import pytest

from bot.coaching.puzzles import bank
from bot.coaching.puzzles.lessons import LESSONS
from bot.coaching.puzzles.themes import THEMES
from bot.cpu.claims import Reason
from bot.cpu.reasons import why_better, why_good, why_only, why_worse
from bot.cpu.review import review
from bot.game.cards import parse_card
from bot.game.records import from_record
from bot.game.rules import Rules
from cogs.wording import CATALOGUE
from tests.support.claims import fitted_by, is_true, truths
from tests.support.games import REGIONAL, cases, mixed_rounds, random_rounds
from tests.support.puzzles import pauses_of

TUNNEL = Rules(game="shichi_narabe", tunnel=True)
HOUSE = [
    Rules(),
    Rules(ace="low", opening="seven_of_diamonds", scoring="points"),
    Rules(runs=True),
    Rules(scoring="chips", passing="penalty", card_penalty=True),
    Rules(teams=True, runs=True, scoring="chips", passing="penalty"),
    Rules(teams=True),
]
FAULTS = {"freed", "opened"}
NUMBERS = list(bank.listings())


def check_hints(position):
    """Check what a hint would say of each legal move. Returns the names of the reasons."""
    view, facts = position.view(), {move: truths(position, move) for move in position.legal_moves()}
    said = {move: reason for move in facts if (reason := why_good(view, move))}
    for move, reason in said.items():
        others = [facts[other] for other in facts if other != move]
        assert is_true(reason, facts[move]), (move, reason, position)
        assert not others or fitted_by(reason, others) < len(others), (move, reason, position)
    assert said or len(facts) > 1, position
    return [reason.name for reason in said.values()]


def check_puzzle(puzzle):
    """Check the winner's reason and each loser's fault, at every choice. Returns the names of those found."""
    names = []
    for at, position in pauses_of(puzzle):
        view, winner = position.view(), puzzle.script.lines[0][at]
        facts = {move: truths(position, move) for move in position.legal_moves()}
        won = facts.pop(winner)
        if reason := why_only(view, winner):
            assert is_true(reason, won), (puzzle.id, reason)
            assert not fitted_by(reason, facts.values()), (puzzle.id, reason)
        if at == 0:
            assert puzzle.theme == (reason and THEMES.get(reason.name)), puzzle.id
        faults = {move: fault for move in facts if (fault := why_worse(view, move, [winner]))}
        for move, fault in faults.items():
            assert is_true(fault, facts[move]), (puzzle.id, fault)
            assert not FAULTS & won.keys(), (puzzle.id, fault)
        names += [one.name for one in (reason, *faults.values()) if one]
    return names


def sweep(rounds_each, step):
    seen = Counter()
    for rules in *HOUSE, *REGIONAL:
        for played in random_rounds(rules, rounds_each, (4, 6, 8) if rules.teams else None):
            for position in played[:-1:step]:
                seen.update(check_hints(position))
    for played in mixed_rounds(4 * rounds_each):
        for position in played[:-1:step]:
            seen.update(check_hints(position))
    return seen


@pytest.mark.slow
def test_a_sample_of_hints_in_every_game_is_true_and_tells_its_move_apart():
    assert len(sweep(2, 5)) >= 20


@pytest.mark.slow
def test_every_hint_in_seeded_games_of_every_kind_is_true_and_tells_its_move_apart():
    assert set(sweep(21, 1)) == set(CATALOGUE["hint"]) - FAULTS


@pytest.mark.slow
def test_no_hint_with_the_tunnel_forgets_that_a_row_can_be_reached_from_its_far_end():
    positions = (one for played in random_rounds(TUNNEL, 100, (2, 3, 4)) for one in played[10:-1:2])
    seen = Counter(name for position in positions for name in check_hints(position))
    assert min(seen["far_card"], seen["keeps_gate"], seen["turns_row"]) > 50


def test_advice_that_was_once_false_is_true():
    for case in cases("false-advice.jsonl"):
        assert [name for one in from_record(case).positions() if one.turn is not None for name in check_hints(one)]


@pytest.mark.parametrize("step", [40, pytest.param(1, marks=pytest.mark.slow)])
def test_what_is_said_of_a_puzzle_is_true_of_its_card_alone_and_agrees_with_its_theme(step):
    seen = {name for number in NUMBERS[::step] for name in check_puzzle(bank.by_id(number))}
    assert seen >= {"own_chain", "far_card", "keeps_middle", *FAULTS}


@pytest.mark.parametrize("index", range(len(LESSONS)))
def test_what_is_said_of_a_lesson_is_true_of_its_card_alone(index):
    assert check_puzzle(bank.lesson(index))


@pytest.mark.parametrize("rounds", [1, pytest.param(12, marks=pytest.mark.slow)])
@pytest.mark.parametrize("rules", [Rules(), Rules(runs=True), Rules(game="badam_satti")], ids=["plain", "runs", "pips"])
def test_a_slip_in_a_review_gets_a_reason_that_its_move_lacks_or_else_a_winning_line(compiled, rules, rounds):
    slips = 0
    for played in random_rounds(rules, 3 * rounds, [2]):
        found = review(played[-1], 0)
        for at in (at for at in found.key_moves if played[at].turn == 0):
            position, verdict, made, slips = played[at], found.verdicts[at], found.round.moves[at], slips + 1
            why = found.why(position.view())
            assert (why is None) == bool(verdict.line)
            if why:
                assert why[0] in verdict.better
                assert is_true(why[1], truths(position, why[0]))
                assert why[1].name not in truths(position, made)
            else:
                assert verdict.line[0] in verdict.better
                assert review(position.play_all(verdict.line), 0).key_moves == [
                    one for one in found.key_moves if one < at
                ]
    assert slips


def test_a_reason_that_fits_both_cards_is_not_given():
    position, spades, hearts = bank.lesson(7).position, parse_card("7S"), parse_card("7H")
    assert "far_card" in truths(position, spades).keys() & truths(position, hearts).keys()
    assert why_better(position.view(), spades, [hearts]) == Reason("long_suit")
    assert why_better(position.view(), hearts, [hearts]) is None
    # Either 7 opens a card for the rival, and the 7 of hearts opens two.
    assert why_worse(position.view(), hearts, [spades]) is None
    assert why_worse(position.view(), hearts, []).name == "opened"


def test_the_check_notices_a_reason_that_is_false():
    position = bank.by_id(NUMBERS[0]).position
    facts = truths(position, position.legal_moves()[0])
    assert not is_true(Reason("goes_out"), facts)
    assert not is_true(Reason("saves_card", position.legal_moves()[0]), facts)
    assert is_true(Reason("saves_card", position.legal_moves()[1]), facts)
