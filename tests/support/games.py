"""Rounds and rules for property tests."""

import json
import random
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from hypothesis import strategies as st

from bot.cpu.levels import choose
from bot.game import deduction
from bot.game.cards import FACES, JOKER, names
from bot.game.games import GAMES
from bot.game.records import BadRecord, from_record, report
from bot.game.round import Round
from bot.game.rules import ALL_CHOICES, ALL_ROUND_OPTIONS, TEAM_SEATS, InvalidRules, MatchRules, Rules, offers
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


def any_rules(rng, game, players):
    """A random legal combination of a game's options, for a table of this size."""
    rules = Rules(game=game)
    for name in ALL_ROUND_OPTIONS[1:]:
        value = rng.choice([one for one in ALL_CHOICES[name] if offers(game, name, one)])
        with suppress(InvalidRules):
            (changed := replace(rules, **{name: value})).check_seats(players)
            rules = changed
    return rules


@st.composite
def rules_for(draw, players, strict=False):
    """Fan-Tan, as a race that the first empty hand ends."""
    chosen = {name: draw(option(name)) for name in ("ace", "opening", "runs")}
    chosen["scoring"] = draw(st.sampled_from(("none", "points", "chips")))
    if chosen["scoring"] == "chips":
        passing = "strict" if strict else draw(st.sampled_from(("strict", "penalty")))
        chosen |= {"card_penalty": draw(st.booleans()), "passing": passing}
    return Rules(**chosen, teams=players in TEAM_SEATS and draw(st.booleans()))


@st.composite
def match_rules(draw, players):
    rules = draw(rules_for(players))
    length = {"target": 10} if rules.scoring == "points" else {"rounds": draw(st.integers(1, 4))}
    pot = draw(option("pot")) if rules.scoring == "chips" else "round"
    return MatchRules(rules, **length, pot=pot, next_dealer=draw(option("next_dealer")))


def play_round(round_, levels, rng):
    """Play to the end with `levels[seat]` in each seat."""
    while round_.turn is not None:
        round_ = round_.play(choose(levels[round_.turn], round_.view(), rng))
    return round_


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


#: Every game but Fan-Tan, and some forms of them.
REGIONAL = [
    *(Rules(game=game) for game in GAMES if game != "fan_tan"),
    Rules(game="shichi_narabe", tunnel=True),
    Rules(game="shichi_narabe", tunnel=True, joker=True),
    Rules(game="domino", pack="32", start="J", scoring="places", passing="three"),
]


def label(rules):
    return " ".join([rules.game, *(f"{name}={value}" for name, value in rules.options().items() if name != "game")])


def mixed_rounds(count, games=tuple(GAMES), players=None):
    """Seeded rounds under random legal combinations, as their positions from the deal to the end."""
    for number in range(count):
        rng, game = random.Random(f"mixed {number}"), games[number % len(games)]
        seats = players or rng.choice(Rules(game=game).seats)
        rules = any_rules(rng, game, seats)
        yield _at_random(Round.deal(rules, seats, rng.randrange(seats), rng), rng)


def _at_random(round_, rng):
    played = [round_]
    while played[-1].turn is not None:
        played.append(played[-1].play(rng.choice(played[-1].legal_moves())))
    return played


def random_rounds(rules, count, players=None):
    """Seeded rounds, at each size of table in turn, as their positions from the deal to the end."""
    sizes = players or rules.seats
    for number in range(count):
        rng, seats = random.Random(f"{label(rules)} {number}"), sizes[number % len(sizes)]
        yield _at_random(Round.deal(rules, seats, rng.randrange(seats), rng), rng)


def asked_as(view):
    """The engine question for a view."""
    question = {
        "rules": view.rules.options(),
        "players": view.players,
        "dealer": view.dealer,
        "seat": view.seat,
        "hand": names([*view.hand, *[JOKER] * view.has_joker]),
        "moves": [turn.written for turn in view.history],
    }
    if view.sevens:
        bursts = {turn.seat: names(turn.spent) for turn in view.history if turn.kind is Act.BURST}
        question |= {"sevens": list(view.sevens), "shown": [bursts.get(seat, []) for seat in range(view.players)]}
    if view.rules.joker:
        question["takers"] = [turn.to for turn in view.history if turn.joker and turn.to is not None]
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


def face_of(card):
    """How a French card's rank is shown."""
    return FACES[card.rank]


def symbol_of(card):
    return "♠♥♦♣"[card.suit]
