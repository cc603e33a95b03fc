"""The regional games' rules."""

from dataclasses import fields

import pytest

from bot.game import scoring
from bot.game.cards import DECK, PASS, parse_card, pips
from bot.game.games import GAMES
from bot.game.games.shichi_narabe import Tunnel
from bot.game.match import Match
from bot.game.packs import Pack
from bot.game.records import from_record, to_record
from bot.game.round import Round
from bot.game.rules import ALL_CHOICES, InvalidRules, MatchRules, NotInGame, Rules
from bot.game.turns import Act, Ask, IllegalMove, Phase
from tests.support.games import REGIONAL, cases, label, random_rounds, replay_outcome

each_game = pytest.mark.parametrize("rules", REGIONAL, ids=label)


def cards(text):
    return tuple(map(parse_card, text.split()))


def test_all_200_recorded_regional_rounds_agree():
    recorded = cases("regional.jsonl")
    assert len(recorded) == 200
    assert [replay_outcome(case["record"]) for case in recorded] == [case["expect"] for case in recorded]


@each_game
def test_cards_are_conserved_and_nobody_wins_before_the_end(rules):
    for played in random_rounds(rules, 7):
        for position in played:
            down = [card for seat in range(position.players) for card in position.view(seat).discards]
            held = [card for hand in position.hands for card in hand]
            assert sorted([*position.layout.cards(), *held, *down]) == list(rules.pack_used.cards)
            assert sum(position.face_down) == len(down)
            assert {*position.out, *position.burst} == {
                seat for seat, left in enumerate(position.cards_left) if not left
            }
            over = position is played[-1]
            assert (position.winner is not None) == over
            assert (position.phase is Phase.OVER) == over
            assert over or position.cards_left[position.turn]
            settled = zip(position.settled_places, played[-1].settled_places, strict=True)
            assert all(now in (None, last) for now, last in settled)
        assert from_record(to_record(played[-1])) == played[-1]
        if rules.score_kind == "places":
            assert sorted(scoring.score(played[-1])) == list(range(position.players))


@each_game
def test_exactly_the_legal_moves_can_be_played_and_they_are_what_is_asked(rules):
    kinds = {
        Ask.LAY_OR_PASS: {Act.LAY, Act.PASS},
        Ask.AGAIN_OR_STOP: {Act.LAY, Act.STOP},
        **{Ask(act): {act} for act in Act if act is not Act.STOP},
    }
    for played in random_rounds(rules, 3):
        for position in played[:-1:2]:
            legal = position.legal_moves()
            assert {position.play(move).history[-1].kind for move in legal} == kinds[position.view().asked]
            assert position.view((position.turn + 1) % position.players).asked is Ask.NOTHING
            for move in {*DECK, PASS}.difference(legal):
                with pytest.raises(IllegalMove):
                    position.play(move)


@pytest.mark.parametrize("game", ["sjuan", "ristiseiska", "pai_qi"])
def test_a_gift_or_discard_is_seen_only_by_those_it_touched(game):
    rounds = [played[-1] for played in random_rounds(Rules(game=game), 6)]
    assert any(turn.secret for round_ in rounds for turn in round_.history)
    for round_ in rounds:
        assert not any(turn.seen_by(None).secret for turn in round_.history)
        for seat in range(round_.players):
            view = round_.view(seat)
            assert not {"hands", "dealt"} & {field.name for field in fields(view)}
            for real, seen in zip(round_.history, view.history, strict=True):
                assert seen == (real if seat in (real.seat, real.to) else real._replace(secret=None))


def test_a_pass_by_choice_looks_like_any_other():
    for played in random_rounds(Rules(game="shichi_narabe"), 3):
        passes = [turn for turn in played[-1].history if turn.kind is Act.PASS]
        assert {turn._replace(seat=0) for turn in passes} == {passes[0]._replace(seat=0, foul=False)}


def test_a_discard_kills_the_cards_beyond_it_for_its_owner_s_eyes_only():
    deck = [*cards("7S"), *(card for card in DECK if card.rank in (7, 6, 8) and str(card) != "7S")]
    deck += [card for card in DECK if card not in deck]
    round_ = Round.begin(Rules(game="pai_qi"), 1, [deck[:26], deck[26:]]).play_all(cards("7S 10C"))
    assert round_.view(1).discards == cards("10C")
    assert round_.view(1).killed == set(cards("JC QC KC"))
    assert round_.view(0).discards == ()
    assert round_.view(0).killed == set()
    assert round_.view(0).face_down == (0, 1)


def test_a_burst_card_counts_once_its_gap_is_filled():
    layout = GAMES["shichi_narabe"].first_layout(Rules(game="shichi_narabe")).adding(cards("9S 10S QS"))
    assert layout.open_in(0) == cards("6S 8S")
    assert layout.apart == set(cards("9S 10S QS"))
    layout = layout.adding(cards("8S"))
    assert layout.open_in(0) == cards("6S JS")
    assert layout.apart == set(cards("QS"))


def test_the_tunnel_turns_a_row_once_its_other_side_is_complete():
    layout = Tunnel(Pack.ACES_LOW).adding(cards("7S 6S 5S 4S 3S 2S 8S KS"))
    assert layout.open_in(0) == cards("AS 9S")
    assert layout.inward(0) == ()
    layout = layout.adding(cards("AS"))
    assert layout.open_in(0) == cards("QS")
    assert layout.inward(0) == cards("QS JS 10S 9S")


@pytest.mark.parametrize("game", list(GAMES))
def test_an_option_of_another_game_is_refused_by_name(game):
    for name in set(ALL_CHOICES) - {"game", *GAMES[game].options}:
        chosen = {name: ALL_CHOICES[name][1]}
        with pytest.raises(NotInGame, match=f"{name} does not apply to {GAMES[game].name}"):
            MatchRules(Rules(game=game), **chosen) if name in ("target", "pot") else Rules(game=game, **chosen)


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: Rules(game="whist"), 'game must be one of "fan_tan", "badam_satti"'),
        (lambda: Rules.from_options({"game": "sjuan", "ace": "high"}), "ace does not apply"),
        (lambda: Round.deal(Rules(game="sjuan"), 2, 0), "Sjuan has 3 to 8 seats"),
    ],
)
def test_rules_that_describe_no_game_are_refused(make, named):
    with pytest.raises(InvalidRules, match=named):
        make()


@pytest.mark.parametrize("rules", [rules for rules in REGIONAL if rules.score_kind != "none"], ids=label)
def test_a_match_totals_its_rounds_and_the_lowest_total_wins(rules):
    rounds = [played[-1] for played in random_rounds(rules, 3, players=[4])]
    match = Match.begin(MatchRules(rules, rounds=3), 4)
    for round_ in rounds:
        assert not match.over
        match = match.after(round_)
    totals = tuple(map(sum, zip(*map(scoring.score, rounds), strict=True)))
    assert match.over
    assert match.totals == totals
    assert match.places(rounds[-1]) == tuple(1 + sorted(totals).index(total) for total in totals)


def test_pips_run_from_one_for_an_ace_to_thirteen_for_a_king():
    assert pips(cards("AS")) == 1
    assert pips(cards("KH 10C")) == 23
    assert pips(DECK) == 364
