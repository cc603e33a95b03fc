"""The seats on a board in play: one line each, which ends with that seat's last move."""

from collections.abc import Iterator, Sequence
from typing import Final

from bot.game.turns import Act
from bot.tables.table import Table
from cogs.screens.common.cards import JOKER_MARK, Suits
from cogs.screens.common.parts import dotted
from cogs.screens.tables import scoresheet, seats
from cogs.screens.tables.lobby import team
from cogs.wording import Words

_ABSENT: Final = {"board.left": "🚪", "board.came_back": "↩️", "board.minded": "💤", "board.late": "⏰"}


def seat_lines(table: Table, names: Sequence[str], suits: Suits, say: Words) -> tuple[list[str], list[str]]:
    """The lines, and the legend of their marks. Two seats have room for words instead."""
    round_, roomy = table.play.round, len(names) == 2
    marks = [{} if roomy else dict(_marks(table, index, say)) for index in range(len(names))]
    last, lines = {turn.seat: turn.seen_by(None) for turn in round_.history}, []
    for index, name in enumerate(names):
        facts, count = [seats.placed(round_, index, say)], round_.cards_left[index]
        if roomy:
            total = scoresheet.total_so_far(table, table.sheet, index, say)
            facts = [seats.holding(round_, round_.cards_left, index, say), total, scoresheet.absence(table, index, say)]
        elif any(marks) and not facts[0]:  # beside other marks there is no room for the word
            marks[index][f"🎴{count}"] = f"🎴 {say('legend.cards')}"
        elif not facts[0]:
            facts = [say("count.cards", count=count)]
        if (turn := last.get(index)) and not round_.settled_places[index]:
            facts.append(
                suits.cards(turn.cards)
                if turn.kind is Act.LAY and not turn.joker
                else suits.deed(turn, None, say, to_reader=False)
            )
        lead = f"`{letter}` " if (letter := team(table, index)) else ""
        lines.append(lead + "▸ " * (index == table.turn) + dotted(" ".join([name, *marks[index]]), *facts))
    return lines, list(dict.fromkeys(meaning for own in marks for meaning in own.values()))


def _marks(table: Table, index: int, say: Words) -> Iterator[tuple[str, str]]:
    """Each mark after a seat's name, with its entry in the legend."""
    round_, sheet = table.play.round, table.sheet
    if scoresheet.total_so_far(table, sheet, index, say):
        line, unit = sheet.lines[index], sheet.method.unit
        total = say.signed(line.side_total) if unit == "chips" else say.number(line.side_total)
        yield f"({total})", f"( ) {say(f'legend.{unit}')}"
        if sheet.shows_rounds and line.rounds_won:
            yield f"★{line.rounds_won}", f"★ {say('legend.rounds_won')}"
    if (passes := round_.passes_left[index]) is not None and not round_.settled_places[index]:
        yield f"✋{passes}", f"✋ {say('legend.passes')}"
    if round_.joker_taker == index:
        yield JOKER_MARK, f"{JOKER_MARK} {say('legend.joker')}"
    if down := round_.face_down[index]:
        yield f"▼{down}", f"▼ {say('legend.face_down')}"
    if key := scoresheet.absence_key(table, index):
        yield _ABSENT[key], f"{_ABSENT[key]} {say(key)}"
