"""How often `normal` wins each weekday's deal, with its lives: `python -m tests.bench.daily`.

The attempts are played out move by move against the expert. Nothing is taken from the estimate that chose the deal.
"""

import argparse
import random
import time
from datetime import date, timedelta
from statistics import fmean, median, stdev

from bot.cpu import expert
from bot.cpu.daily import LIVES, WEEK, daily_deal
from bot.cpu.levels import Level, choose, weight


def normal_wins(position, rng):
    lives, tried = LIVES, []
    while position.turn is not None and lives:
        view = position.view()
        cards = [card for card in view.legal_moves() if card not in tried]
        if position.turn or len(cards) == 1:
            move = choose(Level.EXPERT, view, random.Random(0))
        else:
            move = rng.choices(cards, [weight(view, card) for card in cards])[0]
        if position.turn or expert.loader.load().solve(view).wins(view, move):
            position, tried = position.play(move), []
        else:
            lives, tried = lives - 1, [*tried, move]
    return lives > 0


def main(monday, weeks, attempts):
    expert.loader.warm_up()
    seconds = []
    for weekday, difficulty in enumerate(WEEK):
        rates = []
        for day in (monday + timedelta(weeks=week, days=weekday) for week in range(weeks)):
            began = time.perf_counter()
            deal, rng = daily_deal(day), random.Random(str(day))
            seconds.append(time.perf_counter() - began)
            rates.append(fmean(normal_wins(deal, rng) for _ in range(attempts)))
        margin = 1.96 * stdev(rates) / weeks**0.5
        print(f"{day:%A}: aim {difficulty.chance:.0%}, won {fmean(rates):.0%} ± {margin:.0%}", flush=True)
    print(f"Choosing a deal: median {median(seconds):.1f} s, slowest {max(seconds):.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--monday", type=date.fromisoformat, default=date(2027, 1, 4), help="the first day")
    parser.add_argument("--weeks", type=int, default=26)
    parser.add_argument("--attempts", type=int, default=12, help="at each deal")
    main(**vars(parser.parse_args()))
