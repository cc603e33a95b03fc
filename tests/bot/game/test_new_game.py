"""The recipe for a new game in docs/architecture.md, tried on a game whose rows start from another rank."""

import random

import pytest

from bot.cpu import expert, hints, taught
from bot.cpu.levels import Level, choose
from bot.cpu.pool import require_expert
from bot.errors import Refused
from bot.game.cards import ACE, KING, Card, Suit, pips
from bot.game.games import GAMES
from bot.game.games.sevens import Rulebook
from bot.game.round import Round
from bot.game.rules import ALL_CHOICES, Rules
from bot.render.board import draw_board
from cogs.screens.common.cards import Suits
from tests.support.english import say


class MadeUp(Rulebook):
    name = "Made Up"
    score_kind = "pips"

    def is_over(self, counts):
        return 0 in counts

    def score(self, round_):
        return tuple(map(pips, round_.hands))


@pytest.fixture(params=[ACE, 5, KING])
def rules(request, monkeypatch):
    game = MadeUp()
    game.start_rank, game.lead = request.param, Card(Suit.CLUBS, request.param)
    monkeypatch.setitem(GAMES, "made_up", game)
    monkeypatch.setitem(ALL_CHOICES, "game", tuple(GAMES))
    return Rules(game="made_up")


@pytest.mark.parametrize("level", [Level.EASY, Level.NORMAL, Level.HARD])
def test_its_rows_start_from_its_rank_in_play_hints_and_pictures(rules, level):
    rng, first_cards = random.Random(1), {}
    round_ = Round.deal(rules, 3, 0, rng)
    while round_.turn is not None:
        view = round_.view()
        round_ = round_.play(hints.explain(view, choose(level, view, rng)).move)
        for card in round_.history[-1].cards:
            first_cards.setdefault(card.suit, card.rank)
    assert first_cards == dict.fromkeys(Suit, rules.rulebook.start_rank)
    assert draw_board(round_.layout, compact=True).startswith(b"\x89PNG")


def test_an_empty_row_names_the_rank_that_it_waits_for(rules):
    row = Suits().rows(Round.deal(rules, 2, 0).layout, say)[0]
    assert row.endswith(f"*waits for its {rules.rulebook.lead.face}*")


def test_the_solver_and_the_expert_take_no_game_that_has_not_opted_in(rules, compiled):
    assert not taught.solves(rules, 2)
    with pytest.raises(Refused, match="expert_untaught"):
        require_expert(expert.part_for(rules))
    with pytest.raises(ValueError, match="does not support"):
        compiled.solve(Round.deal(rules, 2, 0).view())


def test_the_expert_takes_no_house_rule_that_has_not_opted_in(monkeypatch):
    monkeypatch.setitem(ALL_CHOICES, "opening", (*ALL_CHOICES["opening"], "made_up"))
    assert taught.solves(Rules(opening="seven_of_diamonds"), 2)
    assert not taught.knows(Rules(opening="made_up"))
    assert not taught.solves(Rules(opening="made_up"), 2)
