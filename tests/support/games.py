"""Rounds and rules for property tests."""

import json
import random
from pathlib import Path

from hypothesis import strategies as st

from bot.game import deduction
from bot.game.cards import names
from bot.game.games import GAMES
from bot.game.records import BadRecord, from_record, report
from bot.game.round import Round
from bot.game.rules import ALL_CHOICES, TEAM_SEATS, MatchRules, Rules
from bot.game.turns import Act, IllegalMove

DATA = Path(__file__).parents[1] / "data"
seeds = st.integers(0, 2**32)


def cases(name):
    return [json.loads(line) for line in (DATA / name).read_text().splitlines()]


def replay_outcome(record):
    """What the recorded cases expect: the report, or the number of the illegal move."""
    try:
        return report(from_record(record))
    except BadRecord as error:
        return {"move": error.move}


def option(name):
    return st.sampled_from(ALL_CHOICES[name])


@st.composite
def rules_for(draw, players, strict=False):
    chosen = {name: draw(option(name)) for name in ("ace", "opening", "runs", "scoring")}
    if chosen["scoring"] == "chips":
        chosen |= {"card_penalty": draw(st.booleans()), "passing": "strict" if strict else draw(option("passing"))}
    return Rules(**chosen, teams=players in TEAM_SEATS and draw(st.booleans()))


@st.composite
def match_rules(draw, players):
    rules = draw(rules_for(players))
    length = {"target": 10} if rules.scoring == "points" else {"rounds": draw(st.integers(1, 4))}
    pot = draw(option("pot")) if rules.scoring == "chips" else "round"
    return MatchRules(rules, **length, pot=pot, next_dealer=draw(option("next_dealer")))


def played_at_random(round_, rng):
    for _ in range(52 * 8 + 3 * 8):  # each circuit of up to 8 seats lays a card, unless someone fouls
        if round_.turn is not None:
            round_ = round_.play(rng.choice(round_.legal_moves()))
    assert round_.turn is None, "the round did not end"
    return round_


@st.composite
def finished_rounds(draw, players=range(2, 9), strict=False):
    seats, rng = draw(st.sampled_from(players)), random.Random(draw(seeds))
    return played_at_random(Round.deal(draw(rules_for(seats, strict)), seats, rng.randrange(seats), rng), rng)


@st.composite
def positions(draw, **kinds):
    """A round with a seat to move."""
    return random.Random(draw(seeds)).choice(draw(finished_rounds(**kinds)).positions()[:-1])


#: Every regional game, and each form of it.
REGIONAL = [*(Rules(game=game) for game in GAMES if game != "fan_tan"), Rules(game="shichi_narabe", tunnel=True)]


def label(rules):
    return rules.game + " with the tunnel" * rules.tunnel


def random_rounds(rules, count, players=None):
    """Seeded rounds, at each size of table in turn, as their positions from the deal to the end."""
    sizes = players or rules.rulebook.seats
    for number in range(count):
        rng, seats = random.Random(f"{label(rules)} {number}"), sizes[number % len(sizes)]
        played = [Round.deal(rules, seats, rng.randrange(seats), rng)]
        while played[-1].turn is not None:
            played.append(played[-1].play(rng.choice(played[-1].legal_moves())))
        yield played


def asked_as(view):
    """The engine question for a view."""
    question = {
        "rules": view.rules.options(),
        "players": view.players,
        "dealer": view.dealer,
        "seat": view.seat,
        "hand": names(view.hand),
        "moves": [turn.written for turn in view.history],
    }
    if view.sevens:
        bursts = {turn.seat: names(turn.cards) for turn in view.history if turn.kind is Act.BURST}
        question |= {"sevens": list(view.sevens), "shown": [bursts.get(seat, []) for seat in range(view.players)]}
    return question


def redealt(round_, rng):
    """A round that looks the same to the seat to move, in which cards that it has never seen have changed hands."""
    never_seen = sorted(deduction.unseen(round_.view()) - {turn.secret for turn in round_.view().history})
    for _ in range(10 * (len(never_seen) > 1)):
        one, two = rng.sample(never_seen, 2)
        swap = {one: two, two: one}
        dealt = [[swap.get(card, card) for card in hand] for hand in round_.dealt]
        try:
            other = Round.begin(round_.rules, round_.dealer, dealt).play_all(swap.get(m, m) for m in round_.moves)
        except IllegalMove:
            continue
        theirs, ours = (([turn.seen_by(None) for turn in one.history], one.turn, one.phase) for one in (other, round_))
        if theirs == ours:
            round_ = other
    return round_
