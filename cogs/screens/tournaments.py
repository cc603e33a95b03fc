"""A tournament's notice, which becomes its standings and then its podium, and its private pages."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Final

import discord
from discord import ui

from bot.render.triumphs import draw_podium
from bot.tournaments.comparison import Comparison
from bot.tournaments.formats import FORMATS, FULL_MARKS, Standing
from bot.tournaments.tournament import MOST_ENTRANTS, Bout, Entrant, State, Tournament
from cogs import buttons
from cogs.screens.common.cards import Suits
from cogs.screens.common.names import bold, bold_name
from cogs.screens.common.parts import (
    GOLD,
    GREEN,
    GREY,
    MEDALS,
    Attachment,
    Control,
    Screen,
    controls,
    dotted,
    layout,
    paragraphs,
)
from cogs.screens.tables import options
from cogs.wording import Words

PAGE_SIZE: Final = 16


def notice(tournament: Tournament, say: Words) -> Screen:
    title = _titled(tournament, say("tournament.title", game=options.game_name(tournament.terms.options, say)), say)
    embed = discord.Embed(
        title=title, colour=GOLD if tournament.state is State.FINISHED else GREY if tournament.over else GREEN
    )
    row: list[Control] = []
    if tournament.state is State.OPEN:
        embed.description = _entry_list(tournament, say)
        row = [make(say, tournament.id) for make in (buttons.enter, buttons.drop_out, buttons.begin, buttons.manage)]
    elif tournament.state is State.RUNNING or tournament.state is State.FINISHED:
        embed.description = paragraphs(
            _progress(tournament, say), [*_table(tournament, 1, say), _absent(tournament, say)], _votes(tournament, say)
        )
        embed.set_footer(text=say(f"tournament.{tournament.terms.format}.points", marks=FULL_MARKS))
        row = _buttons(tournament, say)
    else:
        embed.description = _not_played(tournament, say)
    return Screen(embed=embed, view=controls(row, _series_buttons(tournament, say)))


def _not_played(tournament: Tournament, say: Words) -> str:
    too_few = tournament.state is State.LAPSED and tournament.scheduled
    if tournament.schedule_id is None:
        return say("tournament.too_few" if too_few else f"tournament.{tournament.state}")
    why = say("series.too_few" if too_few else "tournament.cancelled")
    return say.sentences(why, say("series.goes_on" if tournament.repeat else "series.stopped"))


def _series_buttons(tournament: Tournament, say: Words) -> list[Control]:
    if tournament.schedule_id is None or tournament.repeat is None:
        return []
    every_time = [buttons.every_time(say, tournament.id)] * (tournament.state is State.OPEN)
    return [*every_time, buttons.series.but(f"repeats_{tournament.repeat}")(say, tournament.schedule_id, "open")]


def _name(tournament: Tournament, entry: Entrant, say: Words) -> str:
    return bold_name(tournament.identity(entry), say)


def _entry_list(tournament: Tournament, say: Words) -> str:
    names = [_name(tournament, entry, say) for entry in tournament.active]
    more = say("choose.more", count=len(names) - 2 * PAGE_SIZE) if len(names) > 2 * PAGE_SIZE else None
    organiser = tournament.entry_of(tournament.organiser_id or 0)
    about = say(
        f"tournament.{tournament.terms.format}.about",
        count=tournament.terms.legs,
        window=options.label("clock", tournament.terms.window, say),
        level=say(f"level.{tournament.terms.level}"),
    )
    if FORMATS[tournament.terms.format].seats_people:
        rules = options.in_plain_words(tournament.terms.options, 4, say)
        rules.append("• " + say("option.clock.rule", value=options.label("clock", tournament.terms.options.clock, say)))
    else:  # each deal stands alone, so nothing is played to a total
        rules = options.in_plain_words(tournament.terms.options, 4, say, without=("target", "pot"))
    return paragraphs(
        [
            about,
            say("tournament.starts" if tournament.scheduled else "tournament.waits", due=round(tournament.due_at or 0)),
        ],
        say("tournament.organiser", name=_name(tournament, organiser, say)) if organiser else None,
        [say("tournament.entered", count=len(names), most=MOST_ENTRANTS), say.commas(names[: 2 * PAGE_SIZE]), more],
        [say("tournament.rules"), *rules],
    )


def _progress(tournament: Tournament, say: Words) -> str:
    if tournament.state is State.FINISHED:
        return _champions(tournament, say)
    how_far = {"number": tournament.leg, "rounds": tournament.terms.legs}
    if FORMATS[tournament.terms.format].seats_people:
        waiting = {bout.table_number for bout in tournament.bouts if not bout.done}
        return say("tournament.round", **how_far, count=len(waiting))
    return say("tournament.deals_closed", **how_far, due=round(tournament.due_at or 0))


def _champions(tournament: Tournament, say: Words) -> str:
    first = [_name(tournament, entry, say) for entry in tournament.entries if entry.place == 1]
    names = say.listed(first) if 0 < len(first) <= PAGE_SIZE else say("tournament.many", count=len(first))
    return say("tournament.won", names=names, count=len(first)) if first else say("tournament.nobody_scored")


def _table(tournament: Tournament, page: int, say: Words) -> list[str | None]:
    standings = FORMATS[tournament.terms.format].standings(tournament)
    shown = standings[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    rest = len(standings) - page * PAGE_SIZE
    return [*(_line(tournament, one, say) for one in shown), say("choose.more", count=rest) if rest > 0 else None]


def _absent(tournament: Tournament, say: Words) -> str | None:
    count = len(tournament.active) - len(FORMATS[tournament.terms.format].ranked(tournament))
    return say("tournament.absent", count=count) if count else None


def _votes(tournament: Tournament, say: Words) -> str | None:
    asking = sum(entry.wants_end for entry in tournament.active)
    return (
        say("tournament.votes", asking=asking, needed=len(tournament.active))
        if asking and not tournament.over
        else None
    )


def _line(tournament: Tournament, standing: Standing, say: Words) -> str:
    medal = MEDALS.get(standing.entry.place or 0)
    return f"{medal or f'`{standing.place}`'} " + dotted(
        _name(tournament, standing.entry, say),
        say("tournament.points", points=say.number(standing.points)),
        say("tournament.tie_break", figures=" / ".join(map(say.number, standing.tie_break)))
        if standing.tie_break
        else None,
        None if tournament.over else say("tournament.played", count=standing.played),
    )


def _buttons(tournament: Tournament, say: Words) -> list[Control]:
    seated = FORMATS[tournament.terms.format].seats_people
    pages: list[Control] = [
        buttons.ranks(say, tournament.id, 1, "open"),
        *([] if seated else [buttons.compare(say, tournament.id)]),
    ]
    if tournament.over:
        return pages
    play = buttons.compete.but("my_table" if seated else "play")(say, tournament.id)
    return [play, *pages, buttons.drop_out(say, tournament.id), buttons.manage(say, tournament.id)]


def standings_page(tournament: Tournament, page: int, user_id: int, say: Words) -> Screen:
    standings = FORMATS[tournament.terms.format].standings(tournament)
    pages = max(1, math.ceil(len(standings) / PAGE_SIZE))
    page = min(max(page, 1), pages)
    own = [_line(tournament, standing, say) for standing in standings if standing.entry.user_id == user_id]
    text = paragraphs(
        [_progress(tournament, say), *_table(tournament, page, say)], own and [f"**{say('stats.own')}**", *own]
    )
    row = [
        buttons.ranks.but("previous", enabled=page > 1)(say, tournament.id, page - 1, "back"),
        buttons.ranks.but("next", enabled=page < pages)(say, tournament.id, page + 1, "on"),
    ]
    return layout(text, [*(row if pages > 1 else []), buttons.download_standings(say, tournament.id)])


def summons(tournament: Tournament, bouts: Sequence[Bout], say: Words) -> Screen:
    numbers = {bout.entry for bout in bouts}
    people = tuple(entry.user_id for entry in tournament.active if entry.user_id and entry.number in numbers)
    text = say("tournament.summons", round=bouts[0].leg, table=bouts[0].table_number, mentions=_mentions(people))
    return Screen(text, view=controls([buttons.compete.but("my_table")(say, tournament.id)]), also_pings=people)


def call_to_play(tournament: Tournament, say: Words) -> Screen:
    text = say.sentences(say("tournament.begun"), say("tournament.deadline", due=round(tournament.due_at or 0)))
    return _pinging(tournament.people, text, [buttons.compete(say, tournament.id)])


def reminder(tournament: Tournament, say: Words) -> Screen:
    key = "tournament.reminder" if len(tournament.people) > 1 else "tournament.reminder_alone"
    text = _titled(tournament, say(key, due=round(tournament.due_at or 0)), say)
    return _pinging(tournament.people, text, [buttons.enter(say, tournament.id), buttons.drop_out(say, tournament.id)])


def winner(tournament: Tournament, say: Words) -> Screen:
    standings = FORMATS[tournament.terms.format].standings(tournament)
    podium = [one for one in standings[: len(MEDALS)] if one.entry.place in MEDALS]
    title = _titled(tournament, _champions(tournament, say), say)
    text = paragraphs([title, *(_line(tournament, one, say) for one in podium)])
    screen, places = _pinging(tournament.winners, text, _buttons(tournament, say)), [one.place for one in podium]
    pack = tournament.terms.options.rules.pack_used
    picture = Attachment("podium.png", partial(draw_podium, places, pack), say("tournament.picture"))
    return replace(screen, attachment=picture) if podium else screen


def _pinging(people: tuple[int, ...], text: str, row: Sequence[Control]) -> Screen:
    return Screen(paragraphs([text, _mentions(people)]), view=controls(row), also_pings=people)


def _titled(tournament: Tournament, text: str, say: Words) -> str:
    return dotted(bold(tournament.terms.name, say) if tournament.terms.name else None, text)


def _mentions(people: Sequence[int]) -> str:
    return " ".join(f"<@{user_id}>" for user_id in people)


def already_one(tournament: Tournament, say: Words) -> Screen:
    """Say that the channel already has a tournament, and repeat its buttons, since its notice may be out of sight."""
    row = (
        [buttons.enter(say, tournament.id), buttons.begin(say, tournament.id), buttons.manage(say, tournament.id)]
        if tournament.state is State.OPEN
        else _buttons(tournament, say)
    )
    return layout(say("tournament.already"), row, _series_buttons(tournament, say))


def manage(tournament: Tournament, say: Words) -> Screen:
    picker: ui.UserSelect[Any] = ui.UserSelect(
        custom_id=buttons.expel.id(tournament.id), placeholder=say("tournament.pick_to_remove")
    )
    is_open, due = tournament.state is State.OPEN, round(tournament.due_at or 0)
    text = [
        say("tournament.manage"),
        bold(tournament.terms.name, say) if tournament.terms.name else None,
        say("tournament.starts", due=due) if is_open and tournament.scheduled else None,
    ]
    timing = [buttons.set_start(say, tournament.id)] * (is_open and not tournament.schedule_id)
    return layout(
        paragraphs(text),
        [buttons.rename(say, tournament.id), *timing],
        [picker],
        [*[buttons.event_rules(say, tournament.id)] * is_open, buttons.call_off(say, tournament.id, False)],
    )


def ballot(tournament: Tournament, user_id: int, say: Words) -> Screen:
    """What an entrant can do in place of managing a tournament that has started."""
    asked = any(entry.wants_end for entry in tournament.active if entry.user_id == user_id)
    ask = buttons.call_off.but("ask_to_cancel")(say, tournament.id, True)
    text = paragraphs(say("tournament.ballot"), _votes(tournament, say))
    return layout(text, [buttons.play_on(say, tournament.id) if asked else ask])


def confirm(question: str, yes: Control, say: Words) -> Screen:
    return layout(question, [yes, buttons.cancel.but("no")(say)])


def comparison(tournament: Tournament, deals: Sequence[Comparison], suits: Suits, say: Words) -> Screen:
    def told(deal: Comparison) -> str:
        if deal.game_id is None:
            return say("tournament.deal_unplayed", number=deal.leg)
        scored = say("tournament.deal_scored", number=deal.leg, points=say.number(deal.points), marks=FULL_MARKS)
        if deal.parting:
            position, own, best = deal.parting
            moves = {name: suits.move(position.view(), move, say) for name, move in (("own", own), ("best", best))}
            return say.sentences(scored, say("tournament.parted", number=len(position.history) + 1, **moves))
        verdict = "gave_up" if not deal.finished else "best_unknown" if deal.bettered else "best_line"
        return say.sentences(scored, say(f"tournament.{verdict}"))

    reviews = [
        buttons.review.but("review_deal", number=deal.leg)(say, deal.game_id, 1, 0, "open")
        for deal in deals
        if deal.game_id
    ]
    later = None if tournament.leg == tournament.terms.legs else say("tournament.deals_open")
    return layout(paragraphs([say("tournament.my_deals"), *map(told, deals), later]), reviews)
