"""The recipe for a new game in docs/architecture.md, tried on a game whose rows start from another rank."""

import random

import pytest

from bot.cpu import hints
from bot.cpu.levels import Level, choose
from bot.game.cards import ACE, FACES, KING, Card, Suit
from bot.game.games import GAMES
from bot.game.games.races import Race
from bot.game.layout import Layout
from bot.game.packs import Pack
from bot.game.round import Round
from bot.game.rules import ALL_CHOICES, Rules
from bot.render.board import draw_board
from cogs.screens.common.cards import Suits
from tests.support import plain_search
from tests.support.english import say
from tests.support.games import random_rounds


class MadeUp(Race):
    name = "Made Up"
    score_kind = "pips"

    def first_layout(self, rules):
        return Layout(Pack.ACES_LOW, start_rank=self.lead.rank)


@pytest.fixture(params=[ACE, 5, KING])
def rules(request, monkeypatch):
    game = MadeUp()
    game.lead = Card(Suit.CLUBS, request.param)
    monkeypatch.setitem(GAMES, "made_up", game)
    monkeypatch.setitem(ALL_CHOICES, "game", tuple(GAMES))
    return Rules(game="made_up")


@pytest.mark.parametrize("level", Level)
def test_its_rows_start_from_its_rank_in_play_hints_and_pictures(rules, level, compiled):
    rng, first_cards = random.Random(1), {}
    round_ = Round.deal(rules, 3, 0, rng)
    while round_.turn is not None:
        view = round_.view()
        round_ = round_.play(hints.explain(view, choose(level, view, rng)).move)
        for card in round_.history[-1].cards:
            first_cards.setdefault(card.suit, card.rank)
    assert first_cards == dict.fromkeys(Suit, rules.rulebook.lead.rank)
    assert draw_board(round_.layout, compact=True).startswith(b"\x89PNG")


def test_an_empty_row_names_the_rank_that_it_waits_for(rules):
    row = Suits().rows(Round.deal(rules, 2, 0).layout, say)[0]
    assert row.endswith(f"*waits for its {FACES[rules.rulebook.lead.rank]}*")


def test_the_expert_solves_it_for_two_players(rules, compiled):
    played = next(random_rounds(rules, 1, players=[2]))
    for round_ in played[-24:-1]:
        assert compiled.solve(round_.view()).winning_moves(round_.view()) == plain_search.winning_moves(round_)
