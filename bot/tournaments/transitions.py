"""What people do to a tournament. Each function returns the new tournament, or raises Refused."""

import random
from collections.abc import Mapping
from dataclasses import replace

from bot.cpu import taught
from bot.cpu.levels import Level
from bot.errors import Refused
from bot.game.rules import Value
from bot.tables.options import Options
from bot.tables.table import Caller
from bot.tournaments.formats import FORMATS
from bot.tournaments.tournament import MOST_ENTRANTS, Entrant, State, Tournament

#: The options that are about a match of several rounds. A tournament has rounds of its own.
MATCH_LENGTH = ("rounds", "pot", "next_dealer")


def one_round(options: Options) -> Options:
    return replace(options, match=replace(options.match, rounds=1, pot="round"))


def join(event: Tournament, caller: Caller) -> Tournament:
    event.require_open()
    if entry := event.entry_of(caller.id):
        raise Refused("removed_from_tournament" if entry.removed else "already_entered")
    if len(event.active) >= MOST_ENTRANTS:
        raise Refused("tournament_full", limit=MOST_ENTRANTS)
    number = 1 + max((entry.number for entry in event.entries), default=0)
    return replace(
        event,
        entries=(*event.entries, Entrant(number, caller.id)),
        names=(*event.names, (number, caller.name)),
        organiser_id=event.organiser_id or caller.id,
    )


def drop_out(event: Tournament, caller: Caller) -> Tournament:
    """Leave a tournament. An organiser who leaves hands the role to the earliest active entrant, if any."""
    event.require_live()
    entry = event.entry_of(caller.id)
    if entry and entry.active and event.state is State.OPEN:
        names = tuple(pair for pair in event.names if pair[0] != entry.number)
        event = replace(event, entries=tuple(one for one in event.entries if one != entry), names=names)
    elif entry and entry.active:
        event = event.with_entry(entry.number, active=False)
    elif caller.id != event.organiser_id:
        raise Refused("not_entered")
    return _handed_on(event, caller.id) if event.active else event


def _handed_on(event: Tournament, leaver: int) -> Tournament:
    heir = next((one.user_id for one in event.active), None)
    return replace(event, organiser_id=heir) if leaver == event.organiser_id else event


def stand_down(event: Tournament, caller: Caller) -> Tournament:
    """Like `drop_out`, but after the start, when leaving cannot be undone, ask the person to confirm first."""
    entry = event.entry_of(caller.id)
    if event.state is State.RUNNING and entry and entry.active:
        raise Refused("confirm_resign")
    return drop_out(event, caller)


def remove(event: Tournament, caller: Caller, user_id: int) -> Tournament:
    event.require_live()
    event.require_organiser(caller)
    entry = event.entry_of(user_id)
    if entry is None or not entry.active:
        raise Refused("they_are_not_entered")
    return _handed_on(event.with_entry(entry.number, active=False, removed=True), user_id)


def set_options(event: Tournament, caller: Caller, changes: Mapping[str, Value]) -> Tournament:
    event.require_open()
    event.require_organiser(caller)
    options = one_round(event.options.changed(changes))
    if event.level is Level.EXPERT and not taught.knows(options.rules):
        raise Refused("expert_untaught")
    return replace(event, options=options)


def start(event: Tournament, caller: Caller, now: float) -> Tournament:
    event.require_open()
    event.require_organiser(caller)
    if len(event.active) < 2:
        raise Refused("too_few_entrants")
    return _begun(event, now)


def cancel(event: Tournament, caller: Caller) -> Tournament:
    event.require_live()
    event.require_organiser(caller)
    return call_off(event)


def call_off(event: Tournament) -> Tournament:
    return event if event.over else replace(event, state=State.CANCELLED, due_at=None)


def move_on(event: Tournament, now: float, lost: float = 0) -> Tournament:
    """Start, lapse, advance or finish, as is due at `now`. `lost` is the seconds of outage since `clock_from`."""
    due = event.due_at is not None and event.due_at <= now
    if event.state is State.OPEN and due:
        return _begun(event, now) if event.will_start else replace(event, state=State.LAPSED, due_at=None)
    if event.state is not State.RUNNING:
        return event
    if due and (event.due_at or 0) + lost <= now:
        return FORMATS[event.format].finish(event)
    if due:
        event = replace(event, due_at=(event.due_at or 0) + lost, clock_from=now)
    return advance(event)


def advance(event: Tournament) -> Tournament:
    """Advance a running tournament past the games that have ended, ignoring its deadline."""
    return FORMATS[event.format].advance(event, random.SystemRandom()) if event.state is State.RUNNING else event


def _begun(event: Tournament, now: float) -> Tournament:
    return FORMATS[event.format].begin(replace(event, state=State.RUNNING, due_at=None), now, random.SystemRandom())
