"""`fantan arena`."""

import argparse
import json
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean

from bot.cli.exits import USAGE, Stop
from bot.cpu import expert
from bot.cpu.arena import Arena, interval, mean_interval, shared_places
from bot.cpu.levels import Level
from bot.game.games import GAMES
from bot.game.records import read_rules
from bot.game.rules import PRESETS, Rules


def arena(args: argparse.Namespace) -> None:
    contest = _contest(args)
    seats = len(contest.entrants)
    outcomes = []
    for outcome in _play(contest, args.rounds, args.jobs):
        outcomes.append(outcome)
        _progress(len(outcomes), args.rounds)

    print(f"{args.rounds} rounds, {seats} players, rules {json.dumps(contest.rules.options())}, seed {args.seed}")
    for entrant, level in enumerate(contest.entrants):
        wins, score = map(sum, zip(*(outcome[entrant] for outcome in outcomes), strict=True))
        low, high = interval(wins, args.rounds)
        line = f"{level:<7} won {wins / args.rounds:6.1%}  (95% interval {low:.1%} to {high:.1%})"
        if contest.rules.rulebook.score_kind:
            places = [shared_places([figure for _, figure in outcome])[entrant] for outcome in outcomes]
            low, high = mean_interval(places)
            line += f"  mean place {fmean(places):.2f} ({max(low, 1):.2f} to {min(high, seats):.2f})"
        if contest.rules.score_kind not in ("none", "places"):
            line += f"  {score / args.rounds:+.2f} {contest.rules.score_kind} a round"
        print(line)


def _contest(args: argparse.Namespace) -> Arena:
    names = " ".join(args.levels).replace(",", " ").lower().split()
    if not names or not set(names) <= set(Level):
        raise Stop(f"--levels takes {', '.join(Level)}", USAGE)
    levels = [Level(name) for name in names]
    try:
        rules = _rules(args.rules)
        players = args.players or max(len(levels), rules.rulebook.seats[0])
        rules.check_seats(players)
    except (json.JSONDecodeError, RecursionError):
        known = ", ".join([*PRESETS, *GAMES])
        raise Stop(f'--rules takes {known}, or JSON such as {{"ace": "low"}}', USAGE) from None
    except ValueError as error:
        raise Stop(str(error), USAGE) from error
    if len(levels) > players:
        raise Stop(f"--levels names {len(levels)} players, but --players is {players}", USAGE)
    if Level.EXPERT in levels and (reason := expert.loader.why_unavailable(expert.part_for(rules))):
        raise Stop(f"The expert is off: {reason}")
    return Arena((*levels, *levels[-1:] * (players - len(levels))), rules, args.seed)


def _rules(text: str) -> Rules:
    if text.lower() in GAMES:
        return Rules(game=text.lower())
    return PRESETS.get(text.lower()) or read_rules({"rules": json.loads(text)})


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
