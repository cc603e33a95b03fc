"""What people do to a tournament. Each function returns the new tournament, or raises Refused."""

import random
from collections.abc import Collection, Mapping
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
        organiser_id=event.organiser_id or (None if event.schedule_id else caller.id),
    )


def drop_out(event: Tournament, caller: Caller) -> Tournament:
    """Leave a tournament. An organiser who leaves hands the role to the earliest active entrant, if any."""
    event.require_live()
    entry = event.entry_of(caller.id)
    if entry and entry.active:
        event = _without(event, entry)
    elif caller.id != event.organiser_id:
        raise Refused("not_entered")
    return _handed_on(event, caller.id) if event.active and not event.schedule_id else event


def _without(event: Tournament, entry: Entrant) -> Tournament:
    """Before the start an entry is simply deleted, so that the person can enter again."""
    if event.state is not State.OPEN:
        return event.with_entry(entry.number, active=False)
    names = tuple(pair for pair in event.names if pair[0] != entry.number)
    return replace(event, entries=tuple(one for one in event.entries if one.number != entry.number), names=names)


def leave_out(event: Tournament, user_ids: Collection[int]) -> Tournament:
    """Take out entrants who have been barred, or have left the server."""
    for entry in [] if event.over else event.active:
        if entry.user_id in user_ids:
            event = _handed_on(_without(event.with_entry(entry.number, removed=True), entry), entry.user_id or 0)
    return event


def _handed_on(event: Tournament, leaver: int) -> Tournament:
    heir = None if event.schedule_id else next((one.user_id for one in event.active), None)
    return replace(event, organiser_id=heir) if leaver == event.organiser_id else event


def stand_down(event: Tournament, caller: Caller) -> Tournament:
    """Like `drop_out`, but ask first where that cannot be undone: after the start, or if it only gives up the role."""
    event.require_live()
    playing = caller.id in [entry.user_id for entry in event.active]
    if playing and event.state is State.RUNNING:
        raise Refused("confirm_resign")
    if not playing and caller.id == event.organiser_id:
        raise Refused("confirm_handover" if event.active and not event.schedule_id else "not_entered")
    return drop_out(event, caller)


def remove(event: Tournament, caller: Caller, user_id: int) -> Tournament:
    event.require_live()
    event.require_organiser(caller)
    entry = event.entry_of(user_id)
    if entry is None or not entry.active:
        raise Refused("they_are_not_entered")
    if (own := event.entry_of(caller.id)) and own.active and own != entry and _has_a_stake(event, own, entry):
        raise Refused("own_tournament")
    return _handed_on(event.with_entry(entry.number, active=False, removed=True), user_id)


def _has_a_stake(event: Tournament, own: Entrant, rival: Entrant) -> bool:
    """Whether removing a rival could change an entrant's result: the rival has a score, or sits at their table."""
    theirs = [bout for bout in event.bouts if bout.entry == rival.number]
    tables = {(bout.stage, bout.table_number) for bout in event.bouts if bout.entry == own.number}
    return any(bout.score is not None or (bout.stage, bout.table_number) in tables for bout in theirs)


def set_options(event: Tournament, caller: Caller, changes: Mapping[str, Value]) -> Tournament:
    event.require_open()
    event.require_organiser(caller)
    return replace(event, options=changed_options(event.options, event.level, changes))


def changed_options(options: Options, level: Level, changes: Mapping[str, Value]) -> Options:
    options = one_round(options.changed(changes))
    if level is Level.EXPERT and not taught.knows(options.rules):
        raise Refused("expert_untaught")
    return options


def start(event: Tournament, caller: Caller, now: float) -> Tournament:
    event.require_open()
    event.require_organiser(caller)
    if len(event.active) < 2:
        raise Refused("too_few_entrants")
    return _begun(event, now)


def require_may_cancel(event: Tournament, caller: Caller) -> None:
    """An entrant cannot cancel once a rival has a score, since that would let a loser wipe out the result."""
    event.require_live()
    event.require_organiser(caller)
    own, scorers = event.entry_of(caller.id), {bout.entry for bout in event.bouts if bout.score is not None}
    if own and own.active and any(rival.number in scorers for rival in event.active if rival != own):
        raise Refused("own_tournament")


def cancel(event: Tournament, caller: Caller) -> Tournament:
    require_may_cancel(event, caller)
    return call_off(event)


def call_off(event: Tournament) -> Tournament:
    return event if event.over else replace(event, state=State.CANCELLED, due_at=None)


def move_on(event: Tournament, now: float) -> Tournament:
    """Start, lapse, advance or finish, as is due at `now`."""
    due = event.due_at is not None and event.due_at <= now
    if event.state is State.OPEN and due:
        return _begun(event, now) if event.will_start else replace(event, state=State.LAPSED, due_at=None)
    if event.state is State.RUNNING and due:
        return FORMATS[event.format].finish(event)
    return advance(event)


def advance(event: Tournament) -> Tournament:
    """Advance a running tournament past the games that have ended, ignoring its deadline."""
    return FORMATS[event.format].advance(event, random.SystemRandom()) if event.state is State.RUNNING else event


def _begun(event: Tournament, now: float) -> Tournament:
    return FORMATS[event.format].begin(replace(event, state=State.RUNNING, due_at=None), now, random.SystemRandom())
