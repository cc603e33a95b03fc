"""Tournaments: calling one, entering it, playing in it and running it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bot.cpu import expert
from bot.cpu.levels import Level
from bot.cpu.pool import require_expert
from bot.errors import AlreadyOpen, Refused
from bot.game.rules import Value
from bot.tables import leaving
from bot.tables.table import Caller
from bot.tournaments import times, transitions
from bot.tournaments.comparison import compare
from bot.tournaments.formats import FORMATS
from bot.tournaments.schedule import DAILY_WINDOW, repeating
from bot.tournaments.tournament import ENTRY_WAIT, WINDOWS, State, Tournament
from cogs import buttons
from cogs.actions.answers import show_hand
from cogs.requests.request import Request
from cogs.screens import tournaments as screens
from cogs.screens.common.names import bold
from cogs.screens.common.parts import Screen, layout
from cogs.screens.tables.options import editor, read_choice, side_effects
from cogs.wording import words


class When(NamedTuple):
    """The options that say when a tournament starts, as they were typed."""

    day: str | None = None
    time: str | None = None
    repeat: str | None = None


async def call(
    request: Request,
    changes: Mapping[str, Value],
    format_: str = "tables",
    rounds: int = 3,
    level: Level = Level.NORMAL,
    *,
    start_in: int | None = None,
    window: int | None = None,
    playing: bool = True,
    name: str | None = None,
    when: When | None = None,
) -> None:
    """Create a tournament, or a series of them, and post its notice. `start_in` is in minutes; `window`, seconds."""
    caller, services, when = request.caller, request.services, when or When()
    if not caller.in_server or request.access.tokens_only:
        raise Refused("tournament_needs_bot")
    request.require_permissions()
    if window and FORMATS[format_].seats_people:
        raise Refused("deadline_needs_duplicate")
    if any(when) and (start_in or not when.time):
        raise Refused("start_in_or_time" if start_in else "needs_time")
    await services.servers.require_public_games(caller)
    options = transitions.one_round((await services.servers.defaults(caller.guild_id)).under(changes))
    if level is Level.EXPERT:
        require_expert(expert.part_for(options.rules))
    event = Tournament(
        caller.guild_id,
        caller.channel_id,
        caller.id,
        format_,
        options,
        level,
        rounds,
        window or (DAILY_WINDOW if when.repeat == "daily" else WINDOWS[0]),
        scheduled=bool(start_in or when.time),
        due_at=services.now() + (60 * start_in if start_in else ENTRY_WAIT),
        language=caller.language,
        name=" ".join((name or "").split()) or None,
    )
    zone = await services.servers.timezone(caller.guild_id) if when.time else None
    try:
        event = await _create(request, event, when, zone or "UTC", playing=playing)
    except AlreadyOpen as existing:
        await request.reply.private(screens.already_one(await services.tournaments.get(existing.game_id), request.say))
        return
    notice_id = None
    try:
        notice_id = (await request.reply.public(screens.notice(event, words(event.language)))).message_id
    finally:
        await services.tournaments.posted(event, notice_id)
    if when.time and not zone:
        await request.reply.private(request.say("tournament.no_timezone"))


async def _create(request: Request, event: Tournament, when: When, zone: str, *, playing: bool) -> Tournament:
    if when.time:
        weekday = times.WEEKDAYS.index(when.day) if when.day else None
        minute = times.read_time(when.time, zone, weekday)
        start = times.next_time(request.services.now(), zone, minute, weekday)
        if when.repeat:
            schedule = repeating(event, when.repeat, zone, start, minute)
            return await request.services.schedules.create(schedule, start, request.caller, playing=playing)
        times.require_single(start, zone, minute)
        event = replace(event, due_at=start)
    return await request.services.tournaments.create(transitions.join(event, request.caller) if playing else event)


async def _act(request: Request, event_id: int, action: Callable[[Tournament, Caller], Tournament], done: str) -> None:
    """Apply `action`. Answer by redrawing the notice if it was clicked, or else with the text at the key `done`."""
    event = await request.services.tournaments.change(
        event_id, lambda latest: action(latest, request.caller), request.caller
    )
    source = request.interaction.message
    if source and source.id == event.notice_id:
        await request.reply.update(screens.notice(event, words(event.language)))
    else:
        await request.reply.replace(layout(request.say(done)))


@buttons.enter.route
async def enter(request: Request, event_id: int) -> None:
    await _act(request, event_id, transitions.join, "tournament.you_entered")


@buttons.drop_out.route
async def drop_out(request: Request, event_id: int, sure: bool = False) -> None:
    try:
        await _act(request, event_id, transitions.drop_out if sure else transitions.stand_down, "tournament.you_left")
    except Refused as refusal:
        questions = {"confirm_resign": "tournament.confirm_leaving", "confirm_handover": "tournament.confirm_handover"}
        if refusal.reason not in questions:
            raise
        yes = buttons.drop_out.but("drop_out" if refusal.reason == "confirm_resign" else "yes", style=buttons.DANGER)(
            request.say, event_id, True
        )
        await request.reply.private(screens.confirm(request.say(questions[refusal.reason]), yes, request.say))


@buttons.begin.route
async def begin(request: Request, event_id: int) -> None:
    await _act(request, event_id, partial(transitions.start, now=request.services.now()), "tournament.begun")


@buttons.compete.route
async def compete(request: Request, event_id: int) -> None:
    event = await request.services.tournaments.get(event_id, request.caller)
    table = await request.services.tournaments.next_game(event, request.caller)
    if table.mode.has_board and not table.is_in(request.caller.channel_id):
        await request.reply.private(request.say("tournament.your_table", channel=f"<#{table.channel_id}>"))
    else:
        notice = request.say("tournament.deadline", due=round(event.due_at)) if event.due_at else None
        await show_hand(request, await request.act(table.id, leaving.return_if_away), notice=notice)


async def deal_waiting(request: Request) -> int | None:
    """The id of a tournament in this server that has a deal for the caller to play, if there is one."""
    service = request.services.tournaments
    for event_id in await service.live_in("guild_id", request.caller.guild_id):
        event = await service.get(event_id)
        entry = event.entry_of(request.caller.id)
        dealing = entry and entry.active and event.state is State.RUNNING and not FORMATS[event.format].seats_people
        if entry and dealing and any(bout.entry == entry.number and not bout.done for bout in event.bouts):
            return event_id
    return None


@buttons.ranks.route
async def ranks(request: Request, event_id: int, page: int, tag: str) -> None:
    event = await request.services.tournaments.get(event_id, request.caller)
    if event.state not in (State.RUNNING, State.FINISHED):
        raise Refused("tournament_over" if event.over else "tournament_not_begun")
    screen = screens.standings_page(event, page, request.caller.id, request.say)
    await (request.reply.private(screen) if tag == "open" else request.reply.replace(screen))


@buttons.compare.route
async def my_deals(request: Request, event_id: int) -> None:
    event = await request.services.tournaments.get(event_id, request.caller)
    if (entry := event.entry_of(request.caller.id)) is None:
        raise Refused("not_entered")
    await request.reply.private(
        screens.comparison(event, await compare(request.services.tournaments, event, entry), request.suits, request.say)
    )


async def _managed(request: Request, event_id: int) -> Tournament:
    event = await request.services.tournaments.get(event_id, request.caller)
    event.require_live()
    event.require_organiser(request.caller)
    return event


@buttons.manage.route
async def manage(request: Request, event_id: int) -> None:
    await request.reply.private(screens.manage(await _managed(request, event_id), request.say))


@buttons.expel.route
async def expel(request: Request, event_id: int, user_id: int | None = None) -> None:
    """Remove an entrant. Without `user_id`, ask for confirmation about the person picked from the menu."""
    if user_id is not None:
        await _act(request, event_id, partial(transitions.remove, user_id=user_id), "tournament.removed")
        say = await request.public_words()
        await request.reply.public(Screen(say("tournament.removed_publicly", mention=f"<@{user_id}>"), pings=user_id))
        return
    event = await _managed(request, event_id)
    entry = event.entry_of(int(request.choice)) if request.choice.isdecimal() else None
    if entry is None or not entry.active:
        raise Refused("they_are_not_entered")
    question = request.say("tournament.confirm_removal", name=bold(event.name_of(entry.number), request.say))
    await request.reply.replace(
        screens.confirm(question, buttons.expel(request.say, event_id, entry.user_id), request.say)
    )


@buttons.call_off.route
async def call_off(request: Request, event_id: int, sure: bool) -> None:
    if sure:
        await _act(request, event_id, transitions.cancel, "tournament.cancelled")
    else:
        transitions.require_may_cancel(await request.services.tournaments.get(event_id, request.caller), request.caller)
        await request.reply.replace(
            screens.confirm(
                request.say("tournament.confirm_cancel"), buttons.call_off(request.say, event_id, True), request.say
            )
        )


def _house_rules(request: Request, event: Tournament, notice: str | None = None) -> Screen:
    action = (buttons.event_option.name, event.id)
    return editor(
        request.say("tournament.editor"),
        event.options,
        4,
        *action,
        notice=notice,
        without=transitions.MATCH_LENGTH,
        say=request.say,
    )


@buttons.event_rules.route
async def open_rules(request: Request, event_id: int) -> None:
    await request.reply.replace(_house_rules(request, await _managed(request, event_id)))


@buttons.event_option.route
async def set_option(request: Request, event_id: int, name: str) -> None:
    changes, before = {name: read_choice(name, request.choice)}, await _managed(request, event_id)
    event = await request.services.tournaments.change(
        event_id, partial(transitions.set_options, caller=request.caller, changes=changes), request.caller
    )
    await request.reply.replace(
        _house_rules(request, event, side_effects(before.options, event.options, changes, request.say))
    )
