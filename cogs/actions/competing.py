"""Tournaments: calling one, entering it, playing in it and running it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from bot.cpu import expert
from bot.cpu.levels import Level
from bot.cpu.pool import require_expert
from bot.errors import AlreadyOpen, Refused
from bot.game.rules import Value
from bot.tables import leaving
from bot.tables.table import Caller
from bot.tournaments import transitions
from bot.tournaments.comparison import compare
from bot.tournaments.formats import FORMATS
from bot.tournaments.tournament import ENTRY_WAIT, WINDOWS, State, Tournament
from cogs import buttons
from cogs.actions.showing import show_hand
from cogs.desk import Ask
from cogs.screens import tournament as screens
from cogs.screens.names import bold
from cogs.screens.options import editor, read_choice, side_effects
from cogs.screens.parts import Screen, layout
from cogs.wording import words


async def call(
    ask: Ask,
    changes: Mapping[str, Value],
    format_: str = "tables",
    rounds: int = 3,
    level: Level = Level.NORMAL,
    *,
    start_in: int | None = None,
    window: int | None = None,
    playing: bool = True,
) -> None:
    """`start_in` is in minutes."""
    caller, services = ask.caller, ask.services
    if not caller.in_server or ask.place.tokens_only:
        raise Refused("tournament_needs_bot")
    ask.require_permissions()
    if window and FORMATS[format_].seats_people:
        raise Refused("deadline_needs_duplicate")
    await services.servers.require_public_games(caller)
    options = transitions.one_round((await services.servers.defaults(caller.guild_id)).changed(changes))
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
        window or WINDOWS[0],
        language=caller.language,
    )
    event = replace(
        event, scheduled=bool(start_in), due_at=services.now() + (60 * start_in if start_in else ENTRY_WAIT)
    )
    try:
        event = await services.tournaments.create(transitions.join(event, caller) if playing else event)
    except AlreadyOpen as existing:
        await ask.reply.private(screens.already_one(await services.tournaments.get(existing.game_id), ask.say))
        return
    notice_id = None
    try:
        notice_id = (await ask.reply.public(screens.notice(event, words(event.language)))).message_id
    finally:
        await services.tournaments.posted(event, notice_id)


async def _act(ask: Ask, event_id: int, action: Callable[[Tournament, Caller], Tournament], done: str) -> None:
    """Answer by redrawing the notice, if that is what was clicked; or else say what was `done`."""
    event = await ask.services.tournaments.change(event_id, lambda latest: action(latest, ask.caller), ask.caller)
    source = ask.interaction.message
    if source and source.id == event.notice_id:
        await ask.reply.update(screens.notice(event, words(event.language)))
    else:
        await ask.reply.replace(layout(ask.say(done)))


@buttons.enter.route
async def enter(ask: Ask, event_id: int) -> None:
    await _act(ask, event_id, transitions.join, "tournament.you_entered")


@buttons.drop_out.route
async def drop_out(ask: Ask, event_id: int, sure: bool = False) -> None:
    try:
        await _act(ask, event_id, transitions.drop_out if sure else transitions.stand_down, "tournament.you_left")
    except Refused as refusal:
        if refusal.reason != "confirm_resign":
            raise
        yes = buttons.drop_out.but("drop_out", style=buttons.DANGER)(ask.say, event_id, True)
        await ask.reply.private(screens.confirm(ask.say("tournament.confirm_leaving"), yes, ask.say))


@buttons.begin.route
async def begin(ask: Ask, event_id: int) -> None:
    await _act(ask, event_id, partial(transitions.start, now=ask.services.now()), "tournament.begun")


@buttons.compete.route
async def compete(ask: Ask, event_id: int) -> None:
    event = await ask.services.tournaments.get(event_id, ask.caller)
    table = await ask.services.tournaments.next_game(event, ask.caller)
    if table.mode.has_board and not table.is_in(ask.caller.channel_id):
        await ask.reply.private(ask.say("tournament.your_table", channel=f"<#{table.channel_id}>"))
    else:
        notice = ask.say("tournament.deadline", due=round(event.due_at)) if event.due_at else None
        await show_hand(ask, await ask.act(table.id, leaving.return_if_away), notice=notice)


async def deal_waiting(ask: Ask) -> int | None:
    """A tournament in this server that has a deal for the caller to play."""
    service = ask.services.tournaments
    for event_id in await service.live_in("guild_id", ask.caller.guild_id):
        event = await service.get(event_id)
        entry = event.entry_of(ask.caller.id)
        dealing = entry and entry.active and event.state is State.RUNNING and not FORMATS[event.format].seats_people
        if entry and dealing and any(bout.entry == entry.number and not bout.done for bout in event.bouts):
            return event_id
    return None


@buttons.ranks.route
async def ranks(ask: Ask, event_id: int, page: int, tag: str) -> None:
    event = await ask.services.tournaments.get(event_id, ask.caller)
    if event.state not in (State.RUNNING, State.FINISHED):
        raise Refused("tournament_over" if event.over else "tournament_not_begun")
    screen = screens.standings_page(event, page, ask.caller.id, ask.say)
    await (ask.reply.private(screen) if tag == "open" else ask.reply.replace(screen))


@buttons.compare.route
async def my_deals(ask: Ask, event_id: int) -> None:
    event = await ask.services.tournaments.get(event_id, ask.caller)
    if (entry := event.entry_of(ask.caller.id)) is None:
        raise Refused("not_entered")
    await ask.reply.private(
        screens.comparison(event, await compare(ask.services.tournaments, event, entry), ask.suits, ask.say)
    )


async def _managed(ask: Ask, event_id: int) -> Tournament:
    event = await ask.services.tournaments.get(event_id, ask.caller)
    event.require_live()
    event.require_organiser(ask.caller)
    return event


@buttons.manage.route
async def manage(ask: Ask, event_id: int) -> None:
    await ask.reply.private(screens.manage(await _managed(ask, event_id), ask.say))


@buttons.expel.route
async def expel(ask: Ask, event_id: int, user_id: int | None = None) -> None:
    """With nobody named, ask about the person who was picked."""
    if user_id is not None:
        await _act(ask, event_id, partial(transitions.remove, user_id=user_id), "tournament.removed")
        say = await ask.public_words()
        await ask.reply.public(Screen(say("tournament.removed_publicly", mention=f"<@{user_id}>"), pings=user_id))
        return
    event = await _managed(ask, event_id)
    entry = event.entry_of(int(ask.choice)) if ask.choice.isdecimal() else None
    if entry is None or not entry.active:
        raise Refused("they_are_not_entered")
    question = ask.say("tournament.confirm_removal", name=bold(event.name_of(entry.number), ask.say))
    await ask.reply.replace(screens.confirm(question, buttons.expel(ask.say, event_id, entry.user_id), ask.say))


@buttons.call_off.route
async def call_off(ask: Ask, event_id: int, sure: bool) -> None:
    if sure:
        await _act(ask, event_id, transitions.cancel, "tournament.cancelled")
    else:
        await _managed(ask, event_id)
        await ask.reply.replace(
            screens.confirm(ask.say("tournament.confirm_cancel"), buttons.call_off(ask.say, event_id, True), ask.say)
        )


def _house_rules(ask: Ask, event: Tournament, notice: str | None = None) -> Screen:
    action = (buttons.event_option.name, event.id)
    return editor(
        ask.say("tournament.editor"),
        event.options,
        4,
        *action,
        notice=notice,
        without=transitions.MATCH_LENGTH,
        say=ask.say,
    )


@buttons.event_rules.route
async def open_rules(ask: Ask, event_id: int) -> None:
    await ask.reply.replace(_house_rules(ask, await _managed(ask, event_id)))


@buttons.event_option.route
async def set_option(ask: Ask, event_id: int, name: str) -> None:
    changes, before = {name: read_choice(name, ask.choice)}, await _managed(ask, event_id)
    event = await ask.services.tournaments.change(
        event_id, partial(transitions.set_options, caller=ask.caller, changes=changes), ask.caller
    )
    await ask.reply.replace(_house_rules(ask, event, side_effects(before.options, event.options, changes, ask.say)))
