"""A series of tournaments: when it is played, and the menus that change it."""

from collections.abc import Iterable, Sequence

from bot.tournaments.formats import FORMATS
from bot.tournaments.regulars import MOST_MISSED
from bot.tournaments.schedule import Schedule
from bot.tournaments.times import WEEKDAYS
from bot.tournaments.tournament import MOST_ROUNDS
from bot.tournaments.transitions import MATCH_LENGTH
from cogs import buttons
from cogs.screens.common.names import bold, plain
from cogs.screens.common.parts import Control, Screen, dotted, layout, paragraphs, small
from cogs.screens.menus import Choice, menu_row
from cogs.screens.tables import options
from cogs.screens.tables.house_rules import editor
from cogs.wording import Words

DAILY = "daily"


def _when(schedule: Schedule, say: Words) -> str:
    day = say("repeat.daily") if schedule.repeat == DAILY else say(f"every.{WEEKDAYS[schedule.weekday]}")
    return dotted(day, "{:02}:{:02}".format(*divmod(schedule.minute, 60)))


def series(schedule: Schedule, next_start: float, say: Words, *, can_change: bool, regular: bool) -> Screen:
    text = paragraphs(
        [
            f"### {bold(schedule.terms.name, say) if schedule.terms.name else say('series.title')}",
            dotted(_when(schedule, say), f"`{schedule.zone}`", f"<#{schedule.place.channel_id}>"),
            say("series.paused", channel=f"<#{schedule.place.channel_id}>")
            if schedule.paused
            else say("series.next", due=round(next_start)),
            dotted(
                options.game_name(schedule.terms.options, say),
                say(f"tournament.format.{schedule.terms.format}"),
                say("count.rounds", count=schedule.terms.legs),
            ),
            small(say("series.stops")),
        ]
    )
    own = [buttons.not_every_time(say, schedule.id)] * regular
    if not can_change:
        return layout(text, own)

    def choose(name: str, chosen: object, choices: Iterable[Choice]) -> list[Control]:
        return menu_row(say("series.title"), choices, buttons.series_choice.id(schedule.id, name), text, chosen=chosen)

    hour, minute = divmod(schedule.minute, 60)
    days = [Choice(DAILY, say("repeat.daily")), *(Choice(day, say(f"every.{day}")) for day in WEEKDAYS)]
    minutes = sorted({minute, *range(0, 60, 5)})
    rounds = [Choice(one, say("count.rounds", count=one)) for one in range(1, MOST_ROUNDS + 1)]
    return layout(
        text,
        choose("day", DAILY if schedule.repeat == DAILY else WEEKDAYS[schedule.weekday], days),
        choose("hour", hour, [Choice(one, say.setting(say("series.hour"), f"{one:02}")) for one in range(24)]),
        choose("minute", minute, [Choice(one, say.setting(say("series.minute"), f"{one:02}")) for one in minutes]),
        choose("rounds", schedule.terms.legs, rounds),
        [buttons.rename_series(say, schedule.id), buttons.series_rules(say, schedule.id)],
        [buttons.stop_series(say, schedule.id, False)],
        own,
    )


def now_a_regular(schedule_id: int, say: Words) -> Screen:
    return layout(say("series.regular", count=MOST_MISSED), [buttons.not_every_time(say, schedule_id)])


def house_rules(schedule: Schedule, at: str, notice: str | None, say: Words) -> Screen:
    action, back = buttons.series_rule.id(schedule.id, ""), buttons.series.but("previous")(say, schedule.id, "back")
    rules, counts = schedule.terms.options, FORMATS[schedule.terms.format].seats_people
    return editor("series.editor", rules, action, at, notice, say, more=back, without=MATCH_LENGTH, counts=counts)


def series_menu(schedules: Sequence[Schedule], say: Words) -> list[Control]:
    choices = [
        Choice(one.id, plain(one.terms.name, say) if one.terms.name else say("series.title"), _when(one, say))
        for one in schedules
    ]
    return menu_row(say("series.pick"), choices, buttons.pick_series.id())
