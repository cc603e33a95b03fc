"""`fantan arena`."""

import argparse
import json
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean
from typing import Any, Final

from bot.cli.exits import USAGE, Stop
from bot.cpu import expert
from bot.cpu.arena import Arena, PlayerFailed, interval, mean_interval, player, shared_places
from bot.cpu.levels import Level
from bot.game.games import GAMES
from bot.game.records import read_rules
from bot.game.rules import PRESETS, Rules

_LEVELS: Final = f"--levels takes {', '.join(Level)}, or module:function for a player of your own"
_BAR: Final = 30
_Outcome = list[tuple[bool, int]]


def arena(args: argparse.Namespace) -> None:
    contest = _contest(args)
    try:
        outcomes = list(_with_progress(_play(contest, args.rounds, args.jobs), args.rounds))
    except PlayerFailed as error:
        raise Stop(str(error)) from error
    results = [_figures(contest, entrant, outcomes) for entrant in range(len(contest.entrants))]
    if args.json:
        print(*map(json.dumps, results), sep="\n")
        return
    rules, width = json.dumps(contest.rules.options()), max(7, *map(len, contest.entrants))
    print(f"{args.rounds} rounds, {len(results)} players, rules {rules}, seed {args.seed}")
    for one in results:
        low, high = one["win_interval"]
        line = f"{one['player']:<{width}} won {one['wins'] / args.rounds:6.1%}  (95% interval {low:.1%} to {high:.1%})"
        if "mean_place" in one:
            line += "  mean place {:.2f} ({:.2f} to {:.2f})".format(one["mean_place"], *one["place_interval"])
        if "mean_score" in one:
            line += f"  {one['mean_score']:+.2f} {contest.rules.score_kind} a round"
        print(line)


def _figures(contest: Arena, entrant: int, outcomes: list[_Outcome]) -> dict[str, Any]:
    wins, score = map(sum, zip(*(outcome[entrant] for outcome in outcomes), strict=True))
    rounds, kind = len(outcomes), contest.rules.score_kind
    figures = {
        "player": contest.entrants[entrant],
        "wins": wins,
        "rounds": rounds,
        "win_interval": interval(wins, rounds),
    }
    if kind in ("pips", "places") or (kind != "chips" and contest.rules.game != Rules().game):
        places = [shared_places([figure for _, figure in outcome])[entrant] for outcome in outcomes]
        low, high = mean_interval(places)
        figures |= {"mean_place": fmean(places), "place_interval": (max(low, 1), min(high, len(contest.entrants)))}
    return figures | ({} if kind in ("none", "places") else {"mean_score": score / rounds})


def _entrant(name: str) -> str:
    if name.lower() in list(Level):
        return name.lower()
    if ":" not in name:
        raise Stop(_LEVELS, USAGE)
    if sys.path[0]:
        sys.path.insert(0, "")  # the working folder, which an installed command does not search
    try:
        player(name)
    except Exception as error:
        raise Stop(f"{name} cannot be loaded: {type(error).__name__}: {error}", USAGE) from error
    return name


def _contest(args: argparse.Namespace) -> Arena:
    if not (levels := [_entrant(name) for name in " ".join(args.levels).replace(",", " ").split()]):
        raise Stop(_LEVELS, USAGE)
    try:
        rules = _rules(args.rules)
        players = args.players or max(len(levels), rules.seats[0])
        rules.check_seats(players)
    except (json.JSONDecodeError, RecursionError):
        known = ", ".join([*PRESETS, *GAMES])
        raise Stop(f'--rules takes {known}, or JSON such as {{"ace": "low"}}', USAGE) from None
    except ValueError as error:
        raise Stop(str(error), USAGE) from error
    if len(levels) > players:
        raise Stop(f"--levels names {len(levels)} players, but --players is {players}", USAGE)
    if Level.EXPERT in levels and (reason := expert.loader.why_unavailable()):
        raise Stop(f"The expert is off: {reason}")
    return Arena((*levels, *levels[-1:] * (players - len(levels))), rules, args.seed)


def _rules(text: str) -> Rules:
    if text.lower() in GAMES:
        return Rules(game=text.lower())
    return PRESETS.get(text.lower()) or read_rules({"rules": json.loads(text)})


def _play(contest: Arena, rounds: int, jobs: int) -> Iterator[_Outcome]:
    if jobs == 1:
        yield from map(contest.play, range(rounds))
    else:
        with ProcessPoolExecutor(jobs) as pool:
            yield from pool.map(contest.play, range(rounds), chunksize=20)


def _with_progress(outcomes: Iterator[_Outcome], rounds: int) -> Iterator[_Outcome]:
    """A bar on standard error. In a file, it is a line for each tenth."""
    live = sys.stderr.isatty()
    for done, outcome in enumerate(outcomes, 1):
        yield outcome
        if done % max(1, rounds // (200 if live else 10)) == 0 or done == rounds:
            bar, end = "#" * (_BAR * done // rounds), "\r" if live and done < rounds else "\n"
            print(f"[{bar:-<{_BAR}}] {done}/{rounds} rounds", end=end, file=sys.stderr, flush=True)
