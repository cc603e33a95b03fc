"""Parsing the command line, and running the subcommand."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from bot import __version__
from bot.cli import exits
from bot.game.games import GAMES
from bot.game.games.sevens import MAX_SEATS, MIN_SEATS
from bot.game.rules import PRESETS


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number from 1 up")
    return int(text)


def _discord_id(text: str) -> int:
    if not (text.isdecimal() and len(text) < 20 and 0 < int(text) < 2**63):
        raise argparse.ArgumentTypeError("must be an id in digits: turn on Discord's Developer Mode, then use Copy ID")
    return int(text)


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser("fantan", description="Fan-Tan (Sevens) for Discord. With no command, runs the bot.")
    root.add_argument("--version", action="version", version=f"fantan {__version__}")
    root.set_defaults(handler="run:run")
    commands = root.add_subparsers(title="commands", metavar="[COMMAND]")

    def command(name: str, module: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(handler=f"{module}:{name}")
        return added

    check = command("check", "check", "check the settings, the database and the token, and print the invite link")
    how_far = check.add_mutually_exclusive_group()
    how_far.add_argument(
        "--offline", action="store_true", help="send the token nowhere; on PostgreSQL, also make or upgrade the tables"
    )
    how_far.add_argument(
        "--channel", metavar="ID", type=_discord_id, help="also post, edit and delete sample messages in this channel"
    )

    demo = command("demo", "demo", "play the real bot in a browser, with no token")
    demo.add_argument("--people", type=int, choices=range(1, MAX_SEATS + 1), default=4, help="how many to seat (4)")
    demo.add_argument("--port", type=_positive, help="the port on 127.0.0.1 (any free one)")
    demo.add_argument("--language", metavar="LOCALE", help="the language to play in, such as ja or pt-BR (English)")
    demo.add_argument("--tournament", action="store_true", help="begin with a tournament that everyone has entered")
    demo.add_argument("--no-browser", action="store_true", help="only print the address")

    command("export", "storage", "print every finished round as a record, oldest first")
    replay = command("replay", "lines", "replay records, one a line")
    replay.add_argument("file", nargs="?", metavar="FILE", default="-", help="standard input by default")
    command("engine", "lines", "answer questions from standard input with a CPU's move")

    puzzles = command("puzzles", "puzzles", "print the bank of puzzles, one a line, from the easiest")
    puzzles.add_argument("--count", metavar="N", type=_positive, help="print only a random sample of this size")
    puzzles.add_argument("--seed", metavar="S", type=int, default=1, help="the same seed gives the same sample (1)")

    arena = command("arena", "arena", "play CPU levels, or players of your own, against each other")
    arena.add_argument("--players", type=int, choices=range(MIN_SEATS, MAX_SEATS + 1), help="the table size")
    arena.add_argument(
        "--levels",
        nargs="+",
        default=["hard", "normal"],
        help="a level, or module:function for a player of your own, for each seat; the last fills the rest",
    )
    arena.add_argument(
        "--rules",
        default="classic",
        help=f"{', '.join(PRESETS)}, a game ({', '.join(GAMES)}), or a JSON object of options",
    )
    arena.add_argument("--rounds", type=_positive, default=1000, help="how many to play (1000)")
    arena.add_argument("--seed", type=int, default=1, help="the same seed gives the same result (1)")
    arena.add_argument("--json", action="store_true", help="print a line of JSON for each player")
    arena.add_argument("--jobs", type=_positive, default=1, help="processes to use (1)")

    backup = command("backup", "storage", "copy the SQLite database, even while the bot runs")
    backup.add_argument("file", metavar="FILE", help="a new file, or a folder in which to give it a dated name")
    restore = command("restore", "storage", "put a backup in the SQLite database's place")
    restore.add_argument("file", metavar="FILE", type=Path)
    transfer = command("transfer", "storage", "copy a SQLite database into the empty PostgreSQL one in DATABASE_URL")
    transfer.add_argument("file", metavar="FILE", type=Path)

    erase = command("erase", "erasing", "delete all that is stored about one person or one server")
    whom = erase.add_mutually_exclusive_group(required=True)
    whom.add_argument("--person", metavar="ID", type=_discord_id, help="a Discord user's id")
    whom.add_argument("--server", metavar="ID", type=_discord_id, help="a Discord server's id")
    erase.add_argument("--yes", action="store_true", help="do not ask first")
    return root


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a path or name may not fit the console's encoding
    args = parser().parse_args(argv)
    module, function = args.handler.split(":")
    try:
        status: int | None = getattr(importlib.import_module(f"bot.cli.{module}"), function)(args)
        sys.stdout.flush()
    except exits.Stop as stop:
        _drop_output()
        print(stop, file=sys.stderr)
        return stop.status
    except KeyboardInterrupt:
        return exits.FAILED
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        _drop_output()
        return exits.FAILED
    except OSError as error:
        _drop_output()
        print(exits.system_trouble(error), file=sys.stderr)
        return exits.FAILED
    return status or exits.OK


def _drop_output() -> None:
    """Give up on output that cannot be written. Python would try again as it exits, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
