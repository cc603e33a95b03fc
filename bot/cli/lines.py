"""`fantan replay` and `fantan engine`: one line of JSON out for each line in."""

import argparse
import io
import json
import random
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, Final

from bot.cli.exits import FAILED, OK, Stop
from bot.cpu import expert
from bot.cpu.exact import solves
from bot.cpu.levels import Level, choose
from bot.game.cards import names
from bot.game.questions import read_question
from bot.game.records import AN_ARRAY, BadRecord, field, from_record, report

MAX_LINE: Final = 64 * 1024
Answer = dict[str, Any]


def replay(args: argparse.Namespace) -> int:
    if args.file == "-":
        return _answer_all(sys.stdin.buffer, replay_record)
    try:
        source = Path(args.file).open("rb")  # noqa: SIM115 - only a failure to open is the file's fault
    except OSError as error:
        raise Stop(f"{args.file} cannot be read: {error.strerror}") from error
    with source:
        return _answer_all(source, replay_record)


def engine(_args: argparse.Namespace) -> int:
    return _answer_all(sys.stdin.buffer, answer_question)


def replay_record(record: object) -> Answer:
    return report(from_record(record))


def answer_question(question: Any) -> Answer:
    view = read_question(question)
    name = field(question, "level", str, Level.NORMAL.value).strip().lower()
    if name not in list(Level):
        raise BadRecord(f'"level" must be one of {", ".join(Level)}')
    seed = None if question.get("seed") is None else field(question, "seed", int)
    answer: Answer = {"move": str(choose(Level(name), view, random.Random(seed)))}
    if name == Level.EXPERT and solves(view.rules, view.players) and not view.rules.choice_limit:
        answer["winning"] = names(expert.loader.load().solve(view).winning_moves(view))
    return answer


def answer_line(line: str, respond: Callable[[object], Answer]) -> Answer:
    if _bare(line).startswith("["):
        return {"error": AN_ARRAY}
    if len(line.encode(errors="replace")) > MAX_LINE:
        return {"error": "the line is longer than 64 KiB"}
    try:
        return respond(json.loads(line.lstrip("\ufeff")))
    except json.JSONDecodeError as error:
        return {"error": f"the line is not JSON: {error}"}
    except RecursionError:
        return {"error": "the line is nested too deeply"}
    except (ValueError, expert.ExpertUnavailable) as error:
        move = getattr(error, "move", None)
        return {"error": str(error)} | ({"move": move} if move else {})


def _bare(line: str) -> str:
    return line.strip("\ufeff \t")


def _answer_all(source: BinaryIO, respond: Callable[[object], Answer]) -> int:
    status, in_array = OK, False
    for number, line in enumerate(_lines(source)):
        bare = _bare(line)
        in_array = in_array or (number == 0 and bare.startswith("[") and not bare.endswith("]"))
        # The pieces of an array that is spread over many lines would each get a puzzling error of their own.
        piece = in_array and not (bare.startswith("{") and bare.endswith("}"))
        answer = {"error": AN_ARRAY} if piece else answer_line(line, respond)
        status = FAILED if "error" in answer else status
        print(json.dumps(answer), flush=True)
    return status


def _lines(source: Any) -> Iterator[str]:
    """Lines that are not blank. One that is too long is cut short, so that it is never held whole."""
    text = io.TextIOWrapper(source, json.detect_encoding(source.peek(4)[:4]), errors="replace")
    while line := text.readline(MAX_LINE + 2):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = text.readline(MAX_LINE)
        if line.strip("\ufeff\x1a \t\n") or len(line) > MAX_LINE + 1:
            yield line.rstrip("\n")
