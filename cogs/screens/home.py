"""The home card, and the short screens of buttons that it leads to."""

from collections.abc import Mapping, Sequence
from typing import Any, Final

from discord import ui

from bot.achievements.record import Record
from bot.cpu import expert
from bot.game.rules import Rules
from bot.stats.service import DailyStanding
from bot.tables.setups import SoloSetup
from bot.tables.table import DIRECT_MESSAGES, Caller, Table
from cogs import buttons
from cogs.screens.achievements import climb_button, goal_line
from cogs.screens.common.fitting import shortened
from cogs.screens.common.names import plain, seat_name
from cogs.screens.common.parts import Control, Screen, layout, paragraphs, small
from cogs.screens.tables import alerts, options
from cogs.screens.tables.daily import attempt_outcome
from cogs.screens.tables.questions import most_urgent_first, where_it_waits
from cogs.screens.tables.rules import example_picture, own_game_button
from cogs.wording import Words

_MOST_WAITING: Final = 3
_LONGEST_NAME: Final = 16
#: Someone who has earned nothing is shown the rules until they have played this many games.
_GAMES_TO_LEARN: Final = 3


def home(
    usual: SoloSetup,
    deck: str,
    waiting: Sequence[Table],
    boards: Mapping[int, int | None],
    tournament_id: int | None,
    record: Record | None,
    today: DailyStanding,
    caller: Caller,
    say: Words,
) -> Screen:
    """`waiting` has the caller's open games and challenges. `tournament_id` is one with a deal for them to play."""
    game, shown = usual.options.rules.game, most_urgent_first(waiting, caller.id)[:_MOST_WAITING]
    near = [table for table in shown if _opens_here(table, caller)]
    far = [where_it_waits(table, boards.get(table.id), caller.id, say) for table in shown if table not in near]
    has_daily, rival = not expert.loader.why_unavailable(), record.next_rival if record else None
    regular = record is None or bool(record.earned or today.streak or len(record.games) >= _GAMES_TO_LEARN)
    text = paragraphs(
        [
            f"### {options.game_name(usual.options, say)}",
            *(
                _standing(record, today if has_daily else None, say)
                if regular
                else [options.goal(usual.options.rules, usual.options.rules.first_layout, say)]
            ),
            None if usual.options.rules == Rules() else small(say("home.taught")),
        ],
        [say("home.waiting"), *far] if far else None,
    )
    daily = buttons.daily.but("daily", style=buttons.PRIMARY if regular and not today.result else buttons.PLAIN)
    puzzle = buttons.puzzle.but("puzzle", style=buttons.PLAIN)
    leaderboard = buttons.stats.but("leaderboard")(say, caller.id, "wins", "season", 1, "open")
    return layout(
        text,
        *([_resume(table, caller.id, say)] for table in near),
        [buttons.compete.but("next_deal", style=buttons.PRIMARY)(say, tournament_id)] if tournament_id else [],
        [buttons.play(say), *[daily(say)] * has_daily, puzzle(say), buttons.learn(say, 0)],
        [*own_game_button(game, say), *([climb_button(rival, None, say)] if rival else [])],
        [buttons.friends(say), buttons.my_stats(say) if caller.guild_id == DIRECT_MESSAGES else leaderboard],
        [buttons.my_games(say, 1, "on"), *[buttons.achievements(say, "on")] * regular],
        [buttons.rules(say), buttons.my_preferences(say), buttons.more(say)],
        picture=None if regular else example_picture(usual.options, deck, say),
    )


def _standing(record: Record | None, today: DailyStanding | None, say: Words) -> list[str | None]:
    """What a regular sees in place of the rules."""
    streak = today.streak if today else 0
    nearest = record.nearest(streak) if record else None
    return [
        say("home.streak", days=say("count.days", count=streak)) if streak else None,
        say("home.today", state=_today(today, say)) if today else None,
        say("home.goal", goal=goal_line(nearest, record, streak, say)) if record and nearest else None,
    ]


def _today(today: DailyStanding, say: Words) -> str:
    if today.result:
        return attempt_outcome(today.result.won, today.result.moves_keeping_win, today.result.lives, say)
    return say("home.begun" if today.begun else "home.unplayed")


def _opens_here(table: Table, caller: Caller) -> bool:
    """A lobby that the caller is in has no hand to open, so it gets a link instead of a button."""
    seated_in_lobby = table.in_lobby and table.find(caller.id) is not None
    return not seated_in_lobby and (table.place.includes(caller.channel_id) or not table.occasion.has_board)


def _resume(table: Table, user_id: int, say: Words) -> Control:
    rivals = [at for at, seat in enumerate(table.seats) if seat.user_id != user_id]
    first = min(rivals, key=lambda at: table.seats[at].level is not None, default=None)
    names = options.game_name(table.options, say) if first is None else plain(seat_name(table, first, say), say)
    if first is not None and (cpu := table.rivals[first]):
        names = f"{cpu.face} {cpu.name}"  # its level would be cut short
    names = say("past.daily") if table.occasion.judged else shortened(names, _LONGEST_NAME) + "…" * (len(rivals) > 1)
    if table.find(user_id) is None:
        return buttons.join.but("accept_from", style=buttons.PRIMARY, names=names)(say, table.id)
    return buttons.bring.but("carry_on_with", names=names)(say, table.id)


def friends(caller: Caller, say: Words, *, alerted: bool) -> Screen:
    if caller.guild_id == DIRECT_MESSAGES:
        return layout(say("refused.needs_people"), [buttons.home(say)])
    rival: ui.UserSelect[Any] = ui.UserSelect(custom_id=buttons.pick_rival.id(), placeholder=say("home.pick_rival"))
    is_member = caller.in_server and not caller.tokens_only
    return layout(
        say("home.friends"),
        [buttons.open_table(say), buttons.challenge_anyone(say)],
        [rival],
        [alerts.switch(say, on=not alerted)] * is_member,
        [*[buttons.plan_tournament(say)] * is_member, buttons.home(say)],
    )


def more(usual: SoloSetup, caller: Caller, say: Words, *, playing: bool) -> Screen:
    return layout(
        say("home.more"),
        [buttons.solo(say, *usual[:3])],
        [buttons.my_stats(say)],
        [*([buttons.end_a_game(say)] if playing else []), buttons.my_data(say)],
        [
            *([buttons.server_settings(say)] if caller.in_server and caller.manager else []),
            *([buttons.moderators_panel(say)] if caller.in_server and caller.moderates() else []),
        ],
        [buttons.home(say)],
    )
