"""A series of tournaments: when it is played, and the menus that change it."""

from collections.abc import Iterable, Sequence

import discord

from bot.tournaments.schedule import Schedule
from bot.tournaments.times import WEEKDAYS
from bot.tournaments.tournament import MOST_ROUNDS
from bot.tournaments.transitions import MATCH_LENGTH
from cogs import buttons
from cogs.screens.common.names import bold, plain
from cogs.screens.common.parts import Control, Screen, dotted, layout, menu, paragraphs, small
from cogs.screens.tables import options
from cogs.wording import Words

DAILY = "daily"


def _when(schedule: Schedule, say: Words) -> str:
    day = say("repeat.daily") if schedule.repeat == DAILY else say(f"every.{WEEKDAYS[schedule.weekday]}")
    return dotted(day, "{:02}:{:02}".format(*divmod(schedule.minute, 60)))


def series(schedule: Schedule, next_start: float, say: Words, *, can_change: bool) -> Screen:
    text = paragraphs(
        [
            f"### {bold(schedule.terms.name, say) if schedule.terms.name else say('series.title')}",
            dotted(_when(schedule, say), f"`{schedule.zone}`", f"<#{schedule.place.channel_id}>"),
            say("series.next", due=round(next_start)),
            dotted(
                options.game_name(schedule.terms.options, say),
                say(f"tournament.format.{schedule.terms.format}"),
                say("count.rounds", count=schedule.terms.legs),
            ),
            small(say("series.stops")),
        ]
    )
    if not can_change:
        return layout(text)

    def choose(name: str, chosen: object, labels: Iterable[tuple[object, str]]) -> list[Control]:
        listed = [
            discord.SelectOption(label=label, value=str(value), default=value == chosen) for value, label in labels
        ]
        return [menu(say("series.title"), listed, buttons.series_choice.id(schedule.id, name), text)]

    hour, minute = divmod(schedule.minute, 60)
    days = [(DAILY, say("repeat.daily")), *((day, say(f"every.{day}")) for day in WEEKDAYS)]
    minutes = sorted({minute, *range(0, 60, 5)})
    return layout(
        text,
        choose("day", DAILY if schedule.repeat == DAILY else WEEKDAYS[schedule.weekday], days),
        choose("hour", hour, [(one, say.setting(say("series.hour"), f"{one:02}")) for one in range(24)]),
        choose("minute", minute, [(one, say.setting(say("series.minute"), f"{one:02}")) for one in minutes]),
        choose(
            "rounds", schedule.terms.legs, [(one, say("count.rounds", count=one)) for one in range(1, MOST_ROUNDS + 1)]
        ),
        [buttons.series_rules(say, schedule.id), buttons.stop_series(say, schedule.id, False)],
    )


def house_rules(schedule: Schedule, notice: str | None, say: Words) -> Screen:
    return options.editor(
        say("series.editor"),
        schedule.terms.options,
        4,
        buttons.series_rule.name,
        schedule.id,
        notice=notice,
        more=buttons.series.but("previous")(say, schedule.id, "back"),
        without=MATCH_LENGTH,
        say=say,
    )


def series_menu(schedules: Sequence[Schedule], say: Words) -> list[Control]:
    choices = [
        discord.SelectOption(
            label=plain(one.terms.name, say) if one.terms.name else say("series.title"),
            value=str(one.id),
            description=_when(one, say),
        )
        for one in schedules
    ]
    return [menu(say("series.pick"), choices, buttons.pick_series.id())] if choices else []
