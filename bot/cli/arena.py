"""`fantan arena`."""

import argparse
import json
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

from bot.cli.exits import OK, USAGE, Stop
from bot.cpu import expert
from bot.cpu.arena import Arena, interval
from bot.cpu.levels import Level
from bot.game.records import read_rules
from bot.game.rules import PRESETS


def arena(args: argparse.Namespace) -> int:
    contest = _contest(args)
    seats = len(contest.entrants)
    wins, scores = [0] * seats, [0] * seats
    for done, outcome in enumerate(_play(contest, args.rounds, args.jobs), 1):
        for entrant, (won, score) in enumerate(outcome):
            wins[entrant] += won
            scores[entrant] += score
        _progress(done, args.rounds)

    print(f"{args.rounds} rounds, {seats} players, rules {json.dumps(contest.rules.options())}, seed {args.seed}")
    for level, count, score in zip(contest.entrants, wins, scores, strict=True):
        low, high = interval(count, args.rounds)
        scored = (
            "" if contest.rules.scoring == "none" else f"  {score / args.rounds:+.2f} {contest.rules.scoring} a round"
        )
        print(f"{level:<7} won {count / args.rounds:6.1%}  (95% interval {low:.1%} to {high:.1%}){scored}")
    return OK


def _contest(args: argparse.Namespace) -> Arena:
    names = " ".join(args.levels).replace(",", " ").lower().split()
    if not names or not set(names) <= set(Level):
        raise Stop(f"--levels takes {', '.join(Level)}", USAGE)
    levels = [Level(name) for name in names]
    players = args.players or max(len(levels), 2)
    if len(levels) > players:
        raise Stop(f"--levels names {len(levels)} players, but --players is {players}", USAGE)
    try:
        rules = PRESETS.get(args.rules.lower()) or read_rules({"rules": json.loads(args.rules)})
        rules.check_seats(players)
    except json.JSONDecodeError:
        raise Stop(f'--rules takes {", ".join(PRESETS)}, or JSON such as {{"ace": "low"}}', USAGE) from None
    except ValueError as error:
        raise Stop(str(error), USAGE) from error
    if Level.EXPERT in levels and (reason := expert.why_unavailable()):
        raise Stop(f"The expert is off: {reason}")
    return Arena((*levels, *levels[-1:] * (players - len(levels))), rules, args.seed)


def _play(contest: Arena, rounds: int, jobs: int) -> Iterator[list[tuple[bool, int]]]:
    if jobs == 1:
        yield from map(contest.play, range(rounds))
    else:
        with ProcessPoolExecutor(jobs) as pool:
            yield from pool.map(contest.play, range(rounds), chunksize=20)


def _progress(done: int, rounds: int) -> None:
    live = sys.stderr.isatty()
    if done % max(1, rounds // (200 if live else 10)) == 0 or done == rounds:
        print(
            f"{done}/{rounds} rounds",
            end="\r" if live and done < rounds else "\n",
            file=sys.stderr,
            flush=True,
        )
