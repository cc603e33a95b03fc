"""Whether each level beats the one below, in every game and under each of its rules: `python -m tests.bench.levels`.

Rounds are added until the lead in the table's own scoring is three standard errors, either way, or there are too many.
With so many looks, equal players would pass one time in a hundred.
"""

import argparse
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from statistics import fmean, stdev

from bot.cpu.arena import Arena
from bot.cpu.levels import Level
from bot.game.games import GAMES
from bot.game.rules import ALL_CHOICES, ALL_ROUND_OPTIONS, NEEDS_SCORING, InvalidRules, Rules

CLEAR = 3


def changed(rules, name, value, players):
    """With one option changed, under a scoring that allows it. Unchanged if the game or the table cannot have it."""
    needed = {"scoring": NEEDS_SCORING[name, value][0]} if (name, value) in NEEDS_SCORING else {}
    with suppress(InvalidRules):
        (other := replace(rules, **{name: value}, **needed)).check_seats(players)
        return other
    return rules


def variations(game, players):
    """The game as it stands, with each one option changed, and with as many changed as go together."""
    found = [plain := Rules(game=game)]
    together = plain
    for name in ALL_ROUND_OPTIONS[1:]:
        for value in ALL_CHOICES[name][1:]:
            found.append(changed(plain, name, value, players))
            together = changed(together, name, value, players)
    return [rules for rules in dict.fromkeys([*found, together]) if players in rules.seats]


def lead(higher, lower, rules, players, most, seed):
    """The lead in standard errors, and the rounds that it took."""
    side, kind, leads = rules.side(0, players), rules.score_kind, []
    arena = Arena(tuple(higher if seat in side else lower for seat in range(players)), rules, seed)
    while True:
        for outcome in map(arena.play, range(len(leads), min(max(120, len(leads) * 3 // 2), most))):
            worth = [won if kind == "none" else score if kind == "chips" else -score for won, score in outcome]
            leads.append(fmean(worth[seat] for seat in side) - fmean(worth))
        errors = fmean(leads) / stdev(leads) * len(leads) ** 0.5
        if abs(errors) >= CLEAR or len(leads) == most:
            return errors, len(leads)


def main(games, players, most, seed):
    for rules in (rules for game in games for rules in variations(game, players)):
        told = []
        for lower, higher in pairwise(Level):
            errors, rounds = lead(higher, lower, rules, players, most, seed)
            told.append(f"{higher} {errors:+.1f} in {rounds}" + " NOT SHOWN" * (errors < CLEAR))
        print(f"{rules.options() or 'classic'}: {', '.join(told)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", nargs="+", choices=GAMES, default=list(GAMES))
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--most", type=int, default=6000, help="rounds for one comparison")
    parser.add_argument("--seed", type=int, default=1)
    main(**vars(parser.parse_args()))
