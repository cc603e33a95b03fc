"""Private questions: which game, whether to resign, and what to do with one's data."""

from collections.abc import Sequence
from typing import Any, Final

from discord import ui

from bot.tables.table import Table
from cogs import ids
from cogs.screens.names import plain, seat_name
from cogs.screens.parts import DANGER, PRIMARY, Screen, button, layout
from cogs.wording import say

MOST_CHOICES: Final = 25
_LONGEST_LABEL: Final = 60


def which_game(question: str, tables: Sequence[Table], user_id: int, action: str) -> Screen:
    buttons: list[ui.Button[Any]] = [
        ui.Button(label=_label(table, number, user_id), custom_id=ids.make(action, table.id))
        for number, table in enumerate(tables[:MOST_CHOICES], 1)
    ]
    return layout(say(question), buttons)


def _label(table: Table, number: int, user_id: int) -> str:
    others = [plain(seat_name(table, index)) for index, seat in enumerate(table.seats) if seat.user_id != user_id]
    label = say(f"choose.{table.kind}" if others else "choose.alone", number=number, names=", ".join(others))
    # Discord counts UTF-16 units, of which an emoji has two.
    units = label.encode("utf-16-le")
    return (
        label if len(units) <= 2 * _LONGEST_LABEL else units[: 2 * _LONGEST_LABEL].decode("utf-16-le", "ignore") + "…"
    )


def carry_on_or_resign(game_id: int) -> Screen:
    buttons = [
        button("carry_on", "bring", game_id, style=PRIMARY),
        button("resign", "leave", game_id, style=DANGER),
    ]
    return layout(say("choose.already_playing"), buttons)


def privacy() -> Screen:
    return layout(say("privacy.text"), [button("download", "export"), button("erase", "forget", style=DANGER)])


def confirm_erasure(user_id: int) -> Screen:
    buttons = [button("confirm_erase", "erase", user_id, style=DANGER), button("cancel", "cancel")]
    return layout(say("privacy.confirm"), buttons)
