"""Tournaments: calling one, entering it, playing in it and running it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bot.cpu.levels import Level
from bot.cpu.pool import require_expert
from bot.errors import AlreadyOpen, Refused
from bot.events import Question
from bot.game.rules import Value
from bot.tables import leaving
from bot.tables.table import Caller
from bot.tournaments import times, transitions
from bot.tournaments.comparison import compare
from bot.tournaments.formats import FORMATS
from bot.tournaments.schedule import DAILY_WINDOW, REPEATS, repeating
from bot.tournaments.tournament import ENTRY_WAIT, WINDOWS, State, Terms, Tournament
from cogs import buttons
from cogs.actions.answers import show_hand
from cogs.requests.request import Request
from cogs.screens import forms
from cogs.screens import tournaments as screens
from cogs.screens.common.names import bold
from cogs.screens.common.parts import Screen, layout
from cogs.screens.tables.house_rules import editor, side_effects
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
    await _require_venue(request)
    if window and FORMATS[format_].seats_people:
        raise Refused("deadline_needs_duplicate")
    if any(when) and (start_in or not when.time):
        raise Refused("start_in_or_time" if start_in else "needs_time")
    options = transitions.one_round(await services.setups.together(caller, changes))
    if level is Level.EXPERT:
        require_expert()
    window = window or (DAILY_WINDOW if when.repeat == "daily" else WINDOWS[0])
    terms = Terms(format_, options, level, rounds, window).named(name)
    due_at = services.now() + (60 * start_in if start_in else ENTRY_WAIT)
    scheduled, crowns = bool(start_in or when.time), caller.moderator and not caller.channel_only
    tournament = Tournament(caller.place, caller.id, terms, scheduled, crowns=crowns, due_at=due_at)
    zone = (await services.servers.stored(caller.guild_id)).timezone if when.time else None
    try:
        tournament = await _create(request, tournament, when, zone or "UTC", playing=playing)
    except AlreadyOpen as existing:
        await request.reply.private(screens.already_one(await services.tournaments.get(existing.game_id), request.say))
        return
    notice_id = None
    try:
        notice_id = (
            await request.reply.public(screens.notice(tournament, words(tournament.place.language)))
        ).message_id
    finally:
        await services.tournaments.posted(tournament, notice_id)
    if when.time and not zone:
        await request.reply.private(request.say("tournament.no_timezone"))


async def _require_venue(request: Request) -> None:
    if not request.caller.in_server or request.access.tokens_only:
        raise Refused("tournament_needs_bot")
    request.require_permissions()
    await request.services.servers.require_public_games(request.caller)


@buttons.plan_tournament.route
async def plan(request: Request) -> None:
    """Call a tournament from a form. What can be refused is refused before anyone has filled it in."""
    caller, services = request.caller, request.services
    await _require_venue(request)
    if live := await services.tournaments.live_in("channel_id", caller.channel_id):
        await request.reply.private(screens.already_one(await services.tournaments.get(live[0]), request.say))
        return
    zone, may_repeat = (await services.servers.stored(caller.guild_id)).timezone, caller.moderates(caller.channel_id)
    asked = forms.new_tournament(buttons.plan_tournament.id(), zone or "UTC", request.say, may_repeat=may_repeat)
    if form := await request.filled_in(asked):
        when = _when(form)
        if when.repeat and not when.time:
            raise Refused("needs_hour")
        await call(request, {}, name=form["name"], when=when if when.time else None)
        if not when.time and (when.day or form["minute"] != "00"):
            await request.reply.private(request.say("tournament.no_hour"))


def _when(form: Mapping[str, str]) -> When:
    day, hour, repeat = (
        None if form.get(name) == forms.UNSET else form.get(name) for name in ("day", "hour", "repeat")
    )
    if day not in (None, *times.WEEKDAYS) or repeat not in (None, *REPEATS):
        raise Refused("bad_option")
    return When(day, hour and f"{hour}:{form['minute']}", repeat)


def _start_of(when: When, zone: str, now: float) -> tuple[float, tuple[int, int | None]]:
    """When a time next comes, and that time as its minute of the day and its weekday."""
    weekday = times.WEEKDAYS.index(when.day) if when.day else None
    minute = times.read_time(when.time or "", zone, weekday)
    start = times.next_time(now, zone, minute, weekday)
    if not when.repeat:
        times.require_single(start, zone, minute)
    return start, (minute, weekday)


async def _create(request: Request, tournament: Tournament, when: When, zone: str, *, playing: bool) -> Tournament:
    if when.time:
        start, typed = _start_of(when, zone, request.services.now())
        if when.repeat:
            schedule = repeating(tournament, when.repeat, zone, start, typed[0])
            return await request.services.schedules.create(schedule, start, request.caller, playing=playing)
        tournament = replace(tournament, due_at=start, typed=typed)
    return await request.services.tournaments.create(
        transitions.join(tournament, request.caller) if playing else tournament
    )


async def _act(
    request: Request, tournament_id: int, action: Callable[[Tournament, Caller], Tournament | Question], done: str
) -> Question | None:
    """Apply `action`. Unless it asks a question, redraw the notice if that was clicked, or else say `done`."""
    made = await request.services.tournaments.change(
        tournament_id, lambda one: action(one, request.caller), request.caller
    )
    source, tournament = request.interaction.message, made.state
    if made.question:
        return made.question
    if source and source.id == tournament.posted.notice_id:
        await request.reply.update(screens.notice(tournament, words(tournament.place.language)))
    else:
        await request.reply.replace(layout(request.say(done)))
    return None


@buttons.enter.route
async def enter(request: Request, tournament_id: int) -> None:
    await _act(request, tournament_id, transitions.join, "tournament.you_entered")


@buttons.drop_out.route
async def drop_out(request: Request, tournament_id: int, sure: bool = False) -> None:
    action = transitions.drop_out if sure else transitions.stand_down
    if question := await _act(request, tournament_id, action, "tournament.you_left"):
        say, resigning = request.say, question is Question.RESIGN
        yes = buttons.drop_out.but("drop_out" if resigning else "yes", style=buttons.DANGER)(say, tournament_id, True)
        text = say("tournament.confirm_leaving" if resigning else "tournament.confirm_handover")
        await request.reply.private(screens.confirm(text, yes, say))


@buttons.begin.route
async def begin(request: Request, tournament_id: int) -> None:
    await _act(request, tournament_id, partial(transitions.start, now=request.services.now()), "tournament.begun")


@buttons.compete.route
async def compete(request: Request, tournament_id: int) -> None:
    tournament = await request.services.tournaments.get(tournament_id, request.caller)
    table = await request.services.tournaments.next_game(tournament, request.caller)
    if table.occasion.has_board and not table.place.includes(request.caller.channel_id):
        await request.reply.private(request.say("tournament.your_table", channel=f"<#{table.place.channel_id}>"))
    else:
        notice = request.say("tournament.deadline", due=round(tournament.due_at)) if tournament.due_at else None
        await show_hand(request, await request.act(table.id, leaving.return_if_away), notice=notice)


async def deal_waiting(request: Request) -> int | None:
    """The id of a tournament in this server that has a deal for the caller to play, if there is one."""
    service = request.services.tournaments
    for tournament_id in await service.live_in("guild_id", request.caller.guild_id):
        tournament = await service.get(tournament_id)
        if not FORMATS[tournament.terms.format].seats_people and tournament.next_bout(request.caller.id):
            return tournament_id
    return None


@buttons.ranks.route
async def ranks(request: Request, tournament_id: int, page: int, tag: str) -> None:
    tournament = await request.services.tournaments.get(tournament_id, request.caller)
    if tournament.state not in (State.RUNNING, State.FINISHED):
        raise Refused("tournament_over" if tournament.over else "tournament_not_begun")
    screen = screens.standings_page(tournament, page, request.caller.id, request.say)
    await (request.reply.private(screen) if tag == "open" else request.reply.replace(screen))


@buttons.compare.route
async def my_deals(request: Request, tournament_id: int) -> None:
    tournament = await request.services.tournaments.get(tournament_id, request.caller)
    if (entry := tournament.entry_of(request.caller.id)) is None:
        raise Refused("not_entered")
    deals = await compare(request.services.tournaments, tournament, entry)
    await request.reply.private(
        screens.comparison(tournament, deals, request.suits.of(tournament.terms.options.rules.pack_used), request.say)
    )


async def _managed(request: Request, tournament_id: int) -> Tournament:
    tournament = await request.services.tournaments.get(tournament_id, request.caller)
    tournament.require_live()
    tournament.require_organiser(request.caller)
    return tournament


@buttons.manage.route
async def manage(request: Request, tournament_id: int) -> None:
    tournament, say = await request.services.tournaments.get(tournament_id, request.caller), request.say
    if tournament.may_vote(request.caller.id):
        await request.reply.private(screens.ballot(tournament, request.caller.id, say))
    else:
        await request.reply.private(screens.manage(await _managed(request, tournament_id), say))


@buttons.rename.route
async def rename(request: Request, tournament_id: int) -> None:
    name = (await _managed(request, tournament_id)).terms.name
    if form := await request.filled_in(forms.rename(buttons.rename.id(tournament_id), name, request.say)):
        await _manage_on(request, tournament_id, partial(transitions.rename, name=form["name"]))


@buttons.set_start.route
async def set_start(request: Request, tournament_id: int) -> None:
    tournament = await _managed(request, tournament_id)
    tournament.require_open()
    zone = (await request.services.servers.stored(request.caller.guild_id)).timezone or "UTC"
    asked = forms.start_time(buttons.set_start.id(tournament_id), tournament.typed, zone, request.say)
    if form := await request.filled_in(asked):
        start, typed = _start_of(_when(form), zone, request.services.now())
        await _manage_on(request, tournament_id, partial(transitions.set_start, start=start, typed=typed))


async def _manage_on(request: Request, tournament_id: int, action: Callable[[Tournament, Caller], Tournament]) -> None:
    caller = request.caller
    made = await request.services.tournaments.change(tournament_id, lambda one: action(one, caller), caller)
    await request.reply.replace(screens.manage(made.state, request.say))


@buttons.expel.route
async def expel(request: Request, tournament_id: int, user_id: int | None = None) -> None:
    """Remove an entrant. Without `user_id`, ask for confirmation about the person picked from the menu."""
    if user_id is not None:
        await _act(request, tournament_id, partial(transitions.remove, user_id=user_id), "tournament.removed")
        say = await request.public_words()
        await request.reply.public(Screen(say("tournament.removed_publicly", mention=f"<@{user_id}>"), pings=user_id))
        return
    tournament = await _managed(request, tournament_id)
    entry = tournament.entry_of(int(request.choice)) if request.choice.isdecimal() else None
    if entry is None or not entry.active:
        raise Refused("they_are_not_entered")
    question = request.say("tournament.confirm_removal", name=bold(tournament.name_of(entry.number), request.say))
    await request.reply.replace(
        screens.confirm(question, buttons.expel(request.say, tournament_id, entry.user_id), request.say)
    )


@buttons.call_off.route
async def call_off(request: Request, tournament_id: int, sure: bool) -> None:
    tournament, say = await request.services.tournaments.get(tournament_id, request.caller), request.say
    if sure:
        await _cancel_or_vote(request, tournament_id, transitions.cancel)
    elif tournament.may_vote(request.caller.id):
        await request.reply.replace(screens.ballot(tournament, request.caller.id, say))
    else:
        yes = buttons.call_off(say, (await _managed(request, tournament_id)).id, True)
        await request.reply.replace(screens.confirm(say("tournament.confirm_cancel"), yes, say))


@buttons.play_on.route
async def play_on(request: Request, tournament_id: int) -> None:
    await _cancel_or_vote(request, tournament_id, partial(transitions.vote, wants_end=False))


async def _cancel_or_vote(
    request: Request, tournament_id: int, action: Callable[[Tournament, Caller], Tournament]
) -> None:
    caller, say = request.caller, request.say
    made = (await request.services.tournaments.change(tournament_id, lambda one: action(one, caller), caller)).state
    await request.reply.replace(
        layout(say("tournament.cancelled")) if made.over else screens.ballot(made, caller.id, say)
    )


def _house_rules(
    request: Request, tournament: Tournament, at: str = buttons.FRONT, notice: str | None = None
) -> Screen:
    options, action = tournament.terms.options, buttons.event_option.id(tournament.id, "")
    counts, without = FORMATS[tournament.terms.format].seats_people, transitions.MATCH_LENGTH
    return editor("tournament.editor", options, action, at, notice, request.say, without=without, counts=counts)


@buttons.event_rules.route
async def open_rules(request: Request, tournament_id: int) -> None:
    await request.reply.replace(_house_rules(request, await _managed(request, tournament_id)))


@buttons.event_option.route
async def set_option(request: Request, tournament_id: int, name: str) -> None:
    changes, before = request.rule_change(name), await _managed(request, tournament_id)
    action = partial(transitions.set_options, caller=request.caller, changes=changes)
    tournament = (await request.services.tournaments.change(tournament_id, action, request.caller)).state
    notice = side_effects(before.terms.options, tournament.terms.options, changes, request.say)
    await request.reply.replace(_house_rules(request, tournament, name, notice))
