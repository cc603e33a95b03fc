"""What people do to a tournament. Each function returns the new tournament, or raises Refused."""

import random
from collections.abc import Collection, Mapping
from dataclasses import replace

from bot.errors import Refused
from bot.events import Question
from bot.game.rules import Value
from bot.tables.options import Options
from bot.tables.table import Caller
from bot.tournaments.formats import FORMATS
from bot.tournaments.tournament import MOST_ENTRANTS, Entrant, State, Terms, Tournament

#: The options that are about a match of several rounds. A tournament has its legs instead.
MATCH_LENGTH = ("rounds", "pot", "next_dealer")


def one_round(options: Options) -> Options:
    return replace(options, match=replace(options.match, rounds=1, pot="round"))


def join(tournament: Tournament, caller: Caller) -> Tournament:
    tournament.require_open()
    if entry := tournament.entry_of(caller.id):
        raise Refused("removed_from_tournament" if entry.removed else "already_entered")
    if len(tournament.active) >= MOST_ENTRANTS:
        raise Refused("tournament_full", limit=MOST_ENTRANTS)
    number = 1 + max((entry.number for entry in tournament.entries), default=0)
    return replace(
        tournament,
        entries=(*tournament.entries, Entrant(number, caller.id)),
        names=(*tournament.names, (number, caller.name)),
        organiser_id=tournament.organiser_id or (None if tournament.schedule_id else caller.id),
    )


def drop_out(tournament: Tournament, caller: Caller) -> Tournament:
    """Leave a tournament. An organiser who leaves hands the role to the earliest active entrant, if any."""
    tournament.require_live()
    entry = tournament.entry_of(caller.id)
    if entry and entry.active:
        tournament = _without(tournament, entry)
    elif caller.id != tournament.organiser_id:
        raise Refused("not_entered")
    return _handed_on(tournament, caller.id) if tournament.active and not tournament.schedule_id else tournament


def _without(tournament: Tournament, entry: Entrant) -> Tournament:
    """Before the start an entry is simply deleted, so that the person can enter again."""
    if tournament.state is not State.OPEN:
        return tournament.with_entry(entry.number, active=False)
    names = tuple(pair for pair in tournament.names if pair[0] != entry.number)
    return replace(
        tournament, entries=tuple(one for one in tournament.entries if one.number != entry.number), names=names
    )


def leave_out(tournament: Tournament, among: Collection[int], departed: Collection[int]) -> Tournament:
    """Take out those of the people `among` who are barred, and those who have left the server."""
    for entry in [] if tournament.over else tournament.active:
        if entry.user_id in departed or (entry.barred and entry.user_id in among):
            out = tournament.with_entry(entry.number, active=False, removed=True)
            tournament = _handed_on(out if entry.barred else _without(out, entry), entry.user_id or 0)
    return tournament


def set_barred(tournament: Tournament, entry: Entrant, barred: bool) -> Tournament:
    """Bar an entrant, or undo that. They come back without the deals that have closed meanwhile."""
    if barred or not (entry.barred and entry.removed):
        return tournament.with_entry(entry.number, barred=barred and entry.active)
    missed = 0 if FORMATS[tournament.terms.format].seats_people else tournament.leg
    bouts = (
        one._replace(done=True) if one.entry == entry.number and one.leg <= missed else one for one in tournament.bouts
    )
    return replace(tournament, bouts=tuple(bouts)).with_entry(entry.number, barred=False, active=True, removed=False)


def _handed_on(tournament: Tournament, leaver: int) -> Tournament:
    heir = None if tournament.schedule_id else next((one.user_id for one in tournament.active), None)
    return replace(tournament, organiser_id=heir) if leaver == tournament.organiser_id else tournament


def stand_down(tournament: Tournament, caller: Caller) -> Tournament | Question:
    """Like `drop_out`, but ask first where that cannot be undone: after the start, or if it only gives up the role."""
    tournament.require_live()
    playing = caller.id in tournament.people
    if playing and tournament.state is State.RUNNING:
        return Question.RESIGN
    if not playing and caller.id == tournament.organiser_id:
        if tournament.schedule_id or not tournament.active or tournament.state is State.RUNNING:
            raise Refused("not_entered")
        return Question.HAND_OVER
    return drop_out(tournament, caller)


def remove(tournament: Tournament, caller: Caller, user_id: int) -> Tournament:
    tournament.require_live()
    tournament.require_organiser(caller)
    entry = tournament.entry_of(user_id)
    if entry is None or not entry.active:
        raise Refused("they_are_not_entered")
    return _handed_on(tournament.with_entry(entry.number, active=False, removed=True, barred=False), user_id)


def set_options(tournament: Tournament, caller: Caller, changes: Mapping[str, Value]) -> Tournament:
    tournament.require_open()
    tournament.require_organiser(caller)
    return replace(tournament, terms=with_options(tournament.terms, changes))


def rename(tournament: Tournament, caller: Caller, name: str | None) -> Tournament:
    tournament.require_live()
    tournament.require_organiser(caller)
    return replace(tournament, terms=tournament.terms.named(name))


def set_start(tournament: Tournament, caller: Caller, start: float, typed: tuple[int, int | None]) -> Tournament:
    tournament.require_open()
    tournament.require_organiser(caller)
    if tournament.schedule_id:
        raise Refused("bad_button")
    return replace(starting_at(tournament, start), scheduled=True, typed=typed)


def starting_at(tournament: Tournament, start: float) -> Tournament:
    return replace(tournament, due_at=start, clock_from=tournament.created_at).with_posted(reminded=False)


def with_options(terms: Terms, changes: Mapping[str, Value]) -> Terms:
    options = one_round(terms.options.changed(changes))
    return terms._replace(options=options)


def start(tournament: Tournament, caller: Caller, now: float) -> Tournament:
    tournament.require_open()
    tournament.require_organiser(caller)
    if len(tournament.active) < 2:
        raise Refused("too_few_entrants")
    return _begun(tournament, now)


def cancel(tournament: Tournament, caller: Caller) -> Tournament:
    """From someone who is playing in it, this is a vote."""
    if tournament.may_vote(caller.id):
        return vote(tournament, caller, wants_end=True)
    tournament.require_live()
    tournament.require_organiser(caller)
    return call_off(tournament)


def vote(tournament: Tournament, caller: Caller, *, wants_end: bool) -> Tournament:
    tournament.require_live()
    if not (tournament.may_vote(caller.id) and (entry := tournament.entry_of(caller.id))):
        raise Refused("not_entered")
    tournament = tournament.with_entry(entry.number, wants_end=wants_end)
    return call_off(tournament) if tournament.all_want_end else tournament


def call_off(tournament: Tournament) -> Tournament:
    return tournament if tournament.over else replace(tournament, state=State.CANCELLED, due_at=None)


def move_on(tournament: Tournament, now: float) -> Tournament:
    """Start, lapse, advance or finish, as is due at `now`."""
    if tournament.due_at is None or tournament.due_at > now or tournament.over:
        return advance(tournament)
    if tournament.state is State.RUNNING:
        return FORMATS[tournament.terms.format].finish(tournament)
    return _begun(tournament, now) if tournament.will_start else replace(tournament, state=State.LAPSED, due_at=None)


def advance(tournament: Tournament) -> Tournament:
    """Advance a running tournament past the games that have ended, ignoring its deadline."""
    if tournament.state is not State.RUNNING:
        return tournament
    advanced = FORMATS[tournament.terms.format].advance(tournament, random.SystemRandom())
    # Votes lapse with their leg. They lapse too if the last who wanted to go on has gone, which is no vote.
    if advanced.leg == tournament.leg and not tournament.all_want_end:
        return advanced
    return replace(advanced, entries=tuple(entry._replace(wants_end=False) for entry in advanced.entries))


def _begun(tournament: Tournament, now: float) -> Tournament:
    return FORMATS[tournament.terms.format].begin(
        replace(tournament, state=State.RUNNING, due_at=None), now, random.SystemRandom()
    )
