"""The forms that name and schedule a tournament. Each has the id of the button that opens it."""

from collections.abc import Iterable
from typing import Any, Final

from discord import SelectOption, ui

from bot.tournaments.schedule import REPEATS
from bot.tournaments.times import WEEKDAYS
from bot.tournaments.tournament import LONGEST_NAME
from cogs.wording import Words

#: The value of a menu that is left at its first choice, which sets nothing.
UNSET: Final = "unset"


def new_tournament(custom_id: str, zone: str, say: Words, *, may_repeat: bool) -> ui.Modal:
    hours = [(UNSET, say("form.by_hand")), *_clock(range(24))]
    repeats = [(UNSET, say("form.once")), *((name, say(f"repeat.{name}")) for name in REPEATS)]
    fields = [_name(None, say), *_start(hours, (UNSET, 0, None), zone, say)]
    fields += [_menu("repeat", say("form.repeat"), repeats, UNSET)] * may_repeat
    return _form(say("button.tournament"), custom_id, fields)


def rename(custom_id: str, name: str | None, say: Words) -> ui.Modal:
    return _form(say("button.rename"), custom_id, [_name(name, say)])


def start_time(custom_id: str, typed: tuple[int, int | None] | None, zone: str, say: Words) -> ui.Modal:
    """`typed` is the minute of the day and the weekday that are set now, if any."""
    minute, weekday = typed or (0, None)
    chosen = (f"{minute // 60:02}" if typed else None, minute % 60, weekday)
    return _form(say("button.set_start"), custom_id, _start(_clock(range(24)), chosen, zone, say))


def _start(
    hours: Iterable[tuple[str, str]], chosen: tuple[str | None, int, int | None], zone: str, say: Words
) -> list[ui.Label[Any]]:
    hour, minute, weekday = chosen
    days = [(UNSET, say("form.soonest")), *((day, say(f"weekday.{day}")) for day in WEEKDAYS)]
    return [
        _menu("hour", say("series.hour"), hours, hour, say("form.zone", zone=zone)),
        _menu("minute", say("series.minute"), _clock(sorted({minute, *range(0, 60, 5)})), f"{minute:02}"),
        _menu("day", say("form.day"), days, UNSET if weekday is None else WEEKDAYS[weekday]),
    ]


def _clock(numbers: Iterable[int]) -> list[tuple[str, str]]:
    return [(f"{number:02}", f"{number:02}") for number in numbers]


def _name(name: str | None, say: Words) -> ui.Label[Any]:
    text = ui.TextInput[Any](custom_id="name", default=name, required=False, max_length=LONGEST_NAME)
    return ui.Label(text=say("column.name"), component=text)


def _menu(
    name: str, title: str, choices: Iterable[tuple[str, str]], chosen: str | None, note: str | None = None
) -> ui.Label[Any]:
    options = [SelectOption(label=label, value=value, default=value == chosen) for value, label in choices]
    return ui.Label(text=title, description=note, component=ui.Select(custom_id=name, options=options))


def _form(title: str, custom_id: str, fields: Iterable[ui.Label[Any]]) -> ui.Modal:
    form = ui.Modal(title=title, custom_id=custom_id)
    for field in fields:
        form.add_item(field)
    form.stop()  # or discord.py would keep it in memory. Its answer goes through the router.
    return form
