"""The public record format: a round as plain JSON values."""

from collections.abc import Mapping
from typing import Any

from bot.game import scoring
from bot.game.cards import MalformedMove, Move, names, parse_card, parse_move
from bot.game.round import Round
from bot.game.rules import Rules
from bot.game.turns import IllegalMove

_KINDS = {dict: "an object", list: "a list", int: "a whole number", str: "a string"}
AN_ARRAY = "expected a JSON object, not an array: write one object a line (JSON Lines), as jq -c '.[]' does"


class BadRecord(ValueError):
    """A record or question is wrong. `move` counts from 1 when one move is to blame."""

    def __init__(self, reason: str, move: int | None = None) -> None:
        super().__init__(reason)
        self.move = move


def field(record: object, key: str, kind: type, default: object = None) -> Any:
    """Read one value of exactly this type. Without a default it is required."""
    if not isinstance(record, Mapping):
        raise BadRecord(AN_ARRAY if isinstance(record, list) else "expected a JSON object")
    value = record.get(key)
    if value is None:
        value = default
    if kind is int and isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not kind:
        raise BadRecord(f'"{key}" is missing' if value is None else f'"{key}" must be {_KINDS[kind]}')
    return value


def read_rules(record: object) -> Rules:
    return Rules.from_options(field(record, "rules", dict, {}))


def read_move(text: object, number: int) -> Move:
    try:
        return parse_move(text)
    except MalformedMove as error:
        raise BadRecord(str(error), number) from error


def illegal(number: int, move: object, reason: object) -> BadRecord:
    return BadRecord(f"move {number} ({move}) is illegal: {reason}", number)


def replayed(round_: Round, moves: list[Move]) -> Round:
    rest = iter(moves)
    try:
        return round_.play_all(rest)
    except IllegalMove as error:
        number = len(moves) - len(list(rest))
        raise illegal(number, moves[number - 1], error) from error


def from_record(record: object) -> Round:
    """Replay a record, or raise a ValueError that says what is wrong with it."""
    hands = field(record, "hands", list)
    if not all(isinstance(hand, list) for hand in hands):
        raise BadRecord('"hands" must be a list of lists of cards')
    dealt = [[parse_card(card) for card in hand] for hand in hands]
    round_ = Round.begin(read_rules(record), field(record, "dealer", int), dealt)
    return replayed(round_, [read_move(text, number) for number, text in enumerate(field(record, "moves", list), 1)])


def to_record(round_: Round) -> dict[str, Any]:
    return {
        "rules": round_.rules.options(),
        "dealer": round_.dealer,
        "hands": [names(hand) for hand in round_.dealt],
        "moves": [str(move) for move in round_.moves],
    }


def report(round_: Round) -> dict[str, Any]:
    """Where a round stands, as `fantan replay` prints it."""
    score = scoring.score(round_)
    return {
        "turn": round_.turn,
        "legal": names(round_.legal_moves()),
        "winner": round_.winner,
        "cards_left": list(round_.cards_left),
        "score": None if score is None else list(score),
    }
