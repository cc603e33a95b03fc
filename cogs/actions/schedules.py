"""Seeing, changing and stopping a series of tournaments."""

from dataclasses import replace

from bot.tournaments import transitions
from bot.tournaments.schedule import Schedule
from bot.tournaments.times import WEEKDAYS
from bot.tournaments.tournament import MOST_ROUNDS
from cogs import buttons
from cogs.requests.request import Request
from cogs.screens import schedules as screens
from cogs.screens.common.parts import layout
from cogs.screens.tables.options import read_choice, side_effects
from cogs.screens.tournaments import confirm


@buttons.series.route
async def show(request: Request, schedule_id: int, tag: str) -> None:
    service = request.services.schedules
    schedule = await service.get(schedule_id, request.caller)
    can_change = request.caller.moderates(schedule.place.channel_id)
    screen = screens.series(schedule, await service.next_start(schedule), request.say, can_change=can_change)
    await (request.reply.private(screen) if tag == "open" else request.reply.replace(screen))


@buttons.pick_series.route
async def pick(request: Request) -> None:
    await show(request, request.picked_number(), "open")


@buttons.series_choice.route
async def change(request: Request, schedule_id: int, name: str) -> None:
    def changed(schedule: Schedule) -> Schedule:
        hour, minute = divmod(schedule.minute, 60)
        if name == "rounds":
            return replace(schedule, terms=schedule.terms._replace(legs=request.pick(range(1, MOST_ROUNDS + 1))))
        if name == "hour":
            return replace(schedule, minute=60 * request.pick(range(24)) + minute)
        if name == "minute":
            return replace(schedule, minute=60 * hour + request.pick(range(60)))
        day = request.pick((screens.DAILY, *WEEKDAYS))
        if day == screens.DAILY:
            return replace(schedule, repeat=day)
        return replace(schedule, repeat="weekly", weekday=WEEKDAYS.index(day))

    await request.services.schedules.change(schedule_id, request.caller, changed)
    await show(request, schedule_id, "on")


@buttons.series_rules.route
async def open_rules(request: Request, schedule_id: int) -> None:
    schedule = await request.services.schedules.get(schedule_id, request.caller)
    await request.reply.replace(screens.house_rules(schedule, None, request.say))


@buttons.series_rule.route
async def change_rule(request: Request, schedule_id: int, name: str) -> None:
    service, changes = request.services.schedules, {name: read_choice(name, request.choice)}

    def changed(schedule: Schedule) -> Schedule:
        return replace(schedule, terms=transitions.with_options(schedule.terms, changes))

    before = await service.get(schedule_id, request.caller)
    after = await service.change(schedule_id, request.caller, changed)
    notice = side_effects(before.terms.options, after.terms.options, changes, request.say)
    await request.reply.replace(screens.house_rules(after, notice, request.say))


@buttons.stop_series.route
async def stop(request: Request, schedule_id: int, sure: bool) -> None:
    say = request.say
    if sure:
        await request.services.schedules.stop(schedule_id, request.caller)
        await request.reply.replace(layout(say("series.stopped")))
    else:
        yes = buttons.stop_series(say, schedule_id, True)
        await request.reply.replace(confirm(say("series.confirm_stop"), yes, say))
