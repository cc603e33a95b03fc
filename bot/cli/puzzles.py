"""`fantan puzzles`."""

import argparse
import json
import random

from bot.coaching.puzzles import bank
from bot.game.records import to_record


def puzzles(args: argparse.Namespace) -> None:
    numbers = list(bank.listings())
    if args.count:
        numbers = random.Random(args.seed).sample(numbers, min(args.count, len(numbers)))
    for number in numbers:
        puzzle = bank.by_id(number)
        about = {"id": number, "solution": str(puzzle.solution), "rating": puzzle.rating, "theme": puzzle.theme}
        print(json.dumps(to_record(puzzle.position) | about))
