"""The expert's speed in CPU time: `python -m tests.bench.search`."""

import argparse
import random
import time
from statistics import median

from bot.cpu import expert
from bot.cpu.levels import Level, choose
from bot.game.games import GAMES
from bot.game.round import Round
from bot.game.rules import Rules
from tests.bench.crowd import percentile
from tests.support import plain_search


def timed(function, *arguments):
    began = time.process_time()
    return function(*arguments), 1000 * (time.process_time() - began)


def spread(times):
    return f"median {median(times):.2f} ms, 99% {percentile(times, 0.99):.1f} ms, slowest {max(times):.1f} ms"


def solving(player, rules, deals, compared):
    times, plain_times = [], []
    for number in range(deals):
        round_ = Round.deal(rules, 2, 1, random.Random(f"speed {number}"))
        winning, took = timed(lambda view: player.solve(view).winning_moves(view), round_.view())
        times.append(took)
        if number < compared:
            plain, took = timed(plain_search.winning_moves, round_)
            assert plain == winning
            plain_times.append(took)
    print(f"Solving {deals} deals, rules {rules.options()}: {spread(times)}")
    if compared:
        ratio = sum(plain_times) / sum(times[:compared])
        print(f"  plain Python on the first {compared}: {spread(plain_times)}; {ratio:.0f} times as long in all")


def deciding(player, rules, players, decisions=300):
    rng, times = random.Random(players), []
    while len(times) < decisions:
        round_ = Round.deal(rules, players, 0, rng)
        while round_.turn is not None:
            if len(round_.legal_moves()) > 1:
                times.append(timed(player.choose, round_.view(), 1)[1])
            round_ = round_.play(choose(Level.HARD, round_.view(), rng))
    print(f"{len(times)} decisions with a choice, {rules.game}, {players} players: {spread(times)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=10_000)
    parser.add_argument("--compared", type=int, default=500, help="how many of them plain Python solves too")
    args = parser.parse_args()
    loaded = expert.loader.load()
    loaded.warm_up()
    solving(loaded, Rules(), args.deals, args.compared)
    solving(loaded, Rules(runs=True), args.deals // 20, 0)
    for seats in (2, 3, 4, 6, 8):
        deciding(loaded, Rules(), seats)
    for game in list(GAMES)[1:]:
        deciding(loaded, Rules(game=game), 4)
    for game in "badam_satti", "cinquillo", "domino":
        deciding(loaded, Rules(game=game), 2)
