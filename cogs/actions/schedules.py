"""Seeing, changing and stopping a series of tournaments, and entering it every time."""

from dataclasses import replace

from bot.tournaments import transitions
from bot.tournaments.schedule import Schedule
from bot.tournaments.times import WEEKDAYS
from bot.tournaments.tournament import MOST_ROUNDS
from cogs import buttons
from cogs.requests.request import Request
from cogs.screens import forms
from cogs.screens import schedules as screens
from cogs.screens.common.parts import layout
from cogs.screens.tables.house_rules import side_effects
from cogs.screens.tournaments import confirm


@buttons.series.route
async def show(request: Request, schedule_id: int, tag: str) -> None:
    service = request.services.schedules
    schedule = await service.get(schedule_id, request.caller)
    can_change = request.caller.moderates(schedule.place.channel_id)
    regular = await request.services.regulars.includes(schedule_id, request.caller)
    start = await service.next_start(schedule)
    screen = screens.series(schedule, start, request.say, can_change=can_change, regular=regular)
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


@buttons.rename_series.route
async def rename(request: Request, schedule_id: int) -> None:
    service = request.services.schedules
    name = (await service.get(schedule_id, request.caller)).terms.name
    if form := await request.filled_in(forms.rename(buttons.rename_series.id(schedule_id), name, request.say)):
        await service.change(schedule_id, request.caller, lambda one: replace(one, terms=one.terms.named(form["name"])))
        await show(request, schedule_id, "on")


@buttons.every_time.route
async def enter_every_time(request: Request, tournament_id: int) -> None:
    schedule_id = await request.services.regulars.add(tournament_id, request.caller)
    await request.reply.private(screens.now_a_regular(schedule_id, request.say))


@buttons.not_every_time.route
async def stop_entering(request: Request, schedule_id: int) -> None:
    await request.services.regulars.remove(schedule_id, request.caller)
    await request.reply.replace(layout(request.say("series.no_longer_regular")))


@buttons.series_rules.route
async def open_rules(request: Request, schedule_id: int) -> None:
    schedule = await request.services.schedules.get(schedule_id, request.caller)
    await request.reply.replace(screens.house_rules(schedule, buttons.FRONT, None, request.say))


@buttons.series_rule.route
async def change_rule(request: Request, schedule_id: int, name: str) -> None:
    service, changes = request.services.schedules, request.rule_change(name)

    def changed(schedule: Schedule) -> Schedule:
        return replace(schedule, terms=transitions.with_options(schedule.terms, changes))

    before = await service.get(schedule_id, request.caller)
    after = await service.change(schedule_id, request.caller, changed)
    notice = side_effects(before.terms.options, after.terms.options, changes, request.say)
    await request.reply.replace(screens.house_rules(after, name, notice, request.say))


@buttons.stop_series.route
async def stop(request: Request, schedule_id: int, sure: bool) -> None:
    say = request.say
    if sure:
        await request.services.schedules.stop(schedule_id, request.caller)
        await request.reply.replace(layout(say("series.stopped")))
    else:
        yes = buttons.stop_series(say, schedule_id, True)
        await request.reply.replace(confirm(say("series.confirm_stop"), yes, say))
