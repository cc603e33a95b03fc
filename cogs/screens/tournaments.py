"""A tournament's notice, which becomes its standings and then its podium, and its private pages."""

import math
from collections.abc import Sequence
from typing import Any, Final

import discord
from discord import ui

from bot.tournaments.comparison import Comparison
from bot.tournaments.formats import FORMATS, FULL_MARKS, Standing
from bot.tournaments.tournament import MOST_ENTRANTS, Bout, Entrant, State, Tournament
from cogs import buttons
from cogs.screens.common.cards import Suits
from cogs.screens.common.names import bold, bold_name
from cogs.screens.common.parts import GOLD, GREEN, GREY, Control, Screen, controls, dotted, layout, paragraphs
from cogs.screens.tables import options
from cogs.wording import Words

PAGE_SIZE: Final = 16
_MEDALS: Final = {1: "🥇", 2: "🥈", 3: "🥉"}


def notice(event: Tournament, say: Words) -> Screen:
    title = say("tournament.title", game=options.game_name(event.options, say))
    title = dotted(bold(event.name, say), title) if event.name else title
    embed = discord.Embed(title=title, colour=GOLD if event.state is State.FINISHED else GREY if event.over else GREEN)
    row: list[Control] = []
    if event.state is State.OPEN:
        embed.description = _entry_list(event, say)
        row = [make(say, event.id) for make in (buttons.enter, buttons.drop_out, buttons.begin, buttons.manage)]
    elif event.state is State.RUNNING or event.state is State.FINISHED:
        embed.description = paragraphs(_progress(event, say), [*_table(event, 1, say), _absent(event, say)])
        embed.set_footer(text=say(f"tournament.{event.format}.points", marks=FULL_MARKS))
        row = _buttons(event, say)
    else:
        embed.description = _not_played(event, say)
    return Screen(embed=embed, view=controls(row, _series_button(event, say)))


def _not_played(event: Tournament, say: Words) -> str:
    too_few = event.state is State.LAPSED and event.scheduled
    if event.schedule_id is None:
        return say("tournament.too_few" if too_few else f"tournament.{event.state}")
    why = say("series.too_few" if too_few else "tournament.cancelled")
    return say.sentences(why, say("series.goes_on" if event.repeat else "series.stopped"))


def _series_button(event: Tournament, say: Words) -> list[Control]:
    if event.schedule_id is None or event.repeat is None:
        return []
    return [buttons.series.but(f"repeats_{event.repeat}")(say, event.schedule_id, "open")]


def _name(event: Tournament, entry: Entrant, say: Words) -> str:
    return bold_name(event.identity(entry), say)


def _entry_list(event: Tournament, say: Words) -> str:
    names = [_name(event, entry, say) for entry in event.active]
    more = say("choose.more", count=len(names) - 2 * PAGE_SIZE) if len(names) > 2 * PAGE_SIZE else None
    organiser = event.entry_of(event.organiser_id or 0)
    about = say(
        f"tournament.{event.format}.about",
        count=event.rounds,
        window=options.label("clock", event.window, say),
        level=say(f"level.{event.level}"),
    )
    rules = options.in_plain_words(event.options, 4, say)
    if FORMATS[event.format].seats_people:
        rules.append("• " + say("option.clock.rule", value=options.label("clock", event.options.clock, say)))
    else:  # each deal stands alone, so nothing is played to a total
        rules = options.in_plain_words(event.options, 4, say, without=("target", "pot"))
    return paragraphs(
        [about, say("tournament.starts" if event.scheduled else "tournament.waits", due=round(event.due_at or 0))],
        say("tournament.organiser", name=_name(event, organiser, say)) if organiser else None,
        [say("tournament.entered", count=len(names), most=MOST_ENTRANTS), say.commas(names[: 2 * PAGE_SIZE]), more],
        [say("tournament.rules"), *rules],
    )


def _progress(event: Tournament, say: Words) -> str:
    if event.state is State.FINISHED:
        return _champions(event, say)
    waiting = {bout.table_number for bout in event.bouts if not bout.done}
    if FORMATS[event.format].seats_people:
        return say("tournament.round", number=event.stage, rounds=event.rounds, count=len(waiting))
    return say("tournament.deals_closed", number=event.stage, rounds=event.rounds, due=round(event.due_at or 0))


def _champions(event: Tournament, say: Words) -> str:
    first = [_name(event, entry, say) for entry in event.entries if entry.place == 1]
    names = say.listed(first) if 0 < len(first) <= PAGE_SIZE else say("tournament.many", count=len(first))
    return say("tournament.won", names=names, count=len(first)) if first else say("tournament.nobody_scored")


def _table(event: Tournament, page: int, say: Words) -> list[str]:
    standings = FORMATS[event.format].standings(event)
    shown = standings[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    rest = len(standings) - page * PAGE_SIZE
    return [
        *(_line(event, standing, say) for standing in shown),
        *([say("choose.more", count=rest)] if rest > 0 else []),
    ]


def _absent(event: Tournament, say: Words) -> str | None:
    count = len(event.active) - len(FORMATS[event.format].ranked(event))
    return say("tournament.absent", count=count) if count else None


def _line(event: Tournament, standing: Standing, say: Words) -> str:
    medal = _MEDALS.get(standing.entry.place or 0)
    return f"{medal or f'`{standing.place}`'} " + dotted(
        _name(event, standing.entry, say),
        say("tournament.points", points=say.number(standing.points)),
        say("tournament.tie_break", figures=" / ".join(map(say.number, standing.tie_break)))
        if standing.tie_break
        else None,
        None if event.over else say("tournament.played", count=standing.played),
    )


def _buttons(event: Tournament, say: Words) -> list[Control]:
    seated = FORMATS[event.format].seats_people
    pages: list[Control] = [
        buttons.ranks(say, event.id, 1, "open"),
        *([] if seated else [buttons.compare(say, event.id)]),
    ]
    if event.over:
        return [*pages, buttons.download_standings(say, event.id)]
    play = buttons.compete.but("my_table" if seated else "play")(say, event.id)
    return [play, *pages, buttons.drop_out(say, event.id), buttons.manage(say, event.id)]


def standings_page(event: Tournament, page: int, user_id: int, say: Words) -> Screen:
    standings = FORMATS[event.format].standings(event)
    pages = max(1, math.ceil(len(standings) / PAGE_SIZE))
    page = min(max(page, 1), pages)
    own = [_line(event, standing, say) for standing in standings if standing.entry.user_id == user_id]
    text = paragraphs([_progress(event, say), *_table(event, page, say)], own and [f"**{say('stats.own')}**", *own])
    row = [
        buttons.ranks.but("previous", enabled=page > 1)(say, event.id, page - 1, "back"),
        buttons.ranks.but("next", enabled=page < pages)(say, event.id, page + 1, "on"),
    ]
    return layout(text, [*(row if pages > 1 else []), buttons.download_standings(say, event.id)])


def summons(event: Tournament, bouts: Sequence[Bout], say: Words) -> Screen:
    people = [
        entry.user_id for entry in event.active if entry.user_id and entry.number in {bout.entry for bout in bouts}
    ]
    mentions = _mentions(people)
    text = say("tournament.summons", round=bouts[0].stage, table=bouts[0].table_number, mentions=mentions)
    return Screen(text, view=controls([buttons.compete.but("my_table")(say, event.id)]), also_pings=tuple(people))


def call_to_play(event: Tournament, say: Words) -> Screen:
    people = tuple(entry.user_id for entry in event.active if entry.user_id)
    text = say.sentences(say("tournament.begun"), say("tournament.deadline", due=round(event.due_at or 0)))
    mentions = _mentions(people)
    return Screen(f"{text}\n{mentions}", view=controls([buttons.compete(say, event.id)]), also_pings=people)


def reminder(event: Tournament, say: Words) -> Screen:
    people = tuple(entry.user_id for entry in event.active if entry.user_id)
    key = "tournament.reminder" if len(people) > 1 else "tournament.reminder_alone"
    text = paragraphs([_titled(event, say(key, due=round(event.due_at or 0)), say), _mentions(people)])
    return Screen(
        text, view=controls([buttons.enter(say, event.id), buttons.drop_out(say, event.id)]), also_pings=people
    )


def winner(event: Tournament, say: Words) -> Screen:
    text = paragraphs([_titled(event, _champions(event, say), say), _mentions(event.winners)])
    return Screen(text, view=controls(_buttons(event, say)), also_pings=event.winners)


def _titled(event: Tournament, text: str, say: Words) -> str:
    return dotted(bold(event.name, say) if event.name else None, text)


def _mentions(people: Sequence[int]) -> str:
    return " ".join(f"<@{user_id}>" for user_id in people)


def already_one(event: Tournament, say: Words) -> Screen:
    """Say that the channel already has a tournament, and repeat its buttons, since its notice may be out of sight."""
    row = (
        [buttons.enter(say, event.id), buttons.begin(say, event.id), buttons.manage(say, event.id)]
        if event.state is State.OPEN
        else _buttons(event, say)
    )
    return layout(say("tournament.already"), row, _series_button(event, say))


def manage(event: Tournament, say: Words, notice_: str | None = None) -> Screen:
    picker: ui.UserSelect[Any] = ui.UserSelect(
        custom_id=buttons.expel.id(event.id), placeholder=say("tournament.pick_to_remove")
    )
    row: list[Control] = [buttons.event_rules(say, event.id)] if event.state is State.OPEN else []
    text = paragraphs([say("tournament.manage"), notice_ and f"> {notice_}"])
    return layout(text, [picker], [*row, buttons.call_off(say, event.id, False)])


def confirm(question: str, yes: Control, say: Words) -> Screen:
    return layout(question, [yes, buttons.cancel.but("no")(say)])


def comparison(event: Tournament, deals: Sequence[Comparison], suits: Suits, say: Words) -> Screen:
    def told(deal: Comparison) -> str:
        if deal.game_id is None:
            return say("tournament.deal_unplayed", number=deal.stage)
        scored = say("tournament.deal_scored", number=deal.stage, points=say.number(deal.points), marks=FULL_MARKS)
        if deal.parting:
            position, own, best = deal.parting
            moves = {name: suits.move(position.view(), move, say) for name, move in (("own", own), ("best", best))}
            return say.sentences(scored, say("tournament.parted", number=len(position.history) + 1, **moves))
        verdict = "gave_up" if not deal.finished else "best_unknown" if deal.bettered else "best_line"
        return say.sentences(scored, say(f"tournament.{verdict}"))

    reviews = [
        buttons.review.but("review_deal", number=deal.stage)(say, deal.game_id, 1, 0, "open")
        for deal in deals
        if deal.game_id
    ]
    later = None if event.stage == event.rounds else say("tournament.deals_open")
    return layout(paragraphs([say("tournament.my_deals"), *map(told, deals), later]), reviews)
