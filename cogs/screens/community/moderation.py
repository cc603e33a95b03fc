"""A moderator's private panel."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, Final

from discord import ui

from bot.community.moderation import Dossier, Overview
from bot.identity import Identity
from bot.tables.table import Table
from bot.tournaments.schedule import Schedule
from cogs import buttons
from cogs.screens.common.names import bold, plain, seat_labels, shown_name
from cogs.screens.common.parts import Control, Screen, dotted, layout, paragraphs
from cogs.screens.menus import Choice, menu_row
from cogs.screens.schedules import series_menu
from cogs.screens.tables.options import game_name, occasion_label
from cogs.wording import Words

#: What the log records of a tournament that no one person decided.
_BY_NOBODY: Final = ("taken_out", "agreed", "abandoned")


def panel(overview: Overview, say: Words, notice: str | None = None, schedules: Sequence[Schedule] = ()) -> Screen:
    usage = [
        say(
            f"moderate.usage_{when}",
            people=say("count.people", count=used.people),
            results=say("count.results", count=used.results),
        )
        for when, used in zip(("month", "last_month", "all"), overview.usage, strict=False)
    ]
    history = [f"-# {_done(action, say)}" for action in overview.history]
    text = paragraphs(
        [
            say("moderate.title"),
            say("moderate.open_games", count=overview.open_games),
            say("moderate.season", number=overview.season) if overview.season else None,
            *usage,
        ],
        history and [say("moderate.history"), *history],
        notice and f"> {notice}",
    )
    games = [_game_choice(table, say) for table in overview.newest]
    person: ui.UserSelect[Any] = ui.UserSelect(custom_id=buttons.dossier.id(), placeholder=say("moderate.pick_person"))
    return layout(
        text,
        menu_row(say("moderate.pick_game"), games, buttons.pick_target.id("end"), text),
        [person],
        _undo_menu(overview.undoable, text, say),
        series_menu(schedules, say),
        [buttons.moderate.but("new_season")(say, "season", overview.season + 1, False)],
    )


def _undo_menu(actions: Sequence[Mapping[str, Any]], state: object, say: Words) -> list[Control]:
    choices = [Choice(one["id"], deed(one, plain(_name(one, "user_id", say), say), say)) for one in actions]
    return menu_row(say("moderate.pick_undo"), choices, buttons.pick_target.id("undo"), state)


def _game_choice(table: Table, say: Words) -> Choice:
    people = (name for name, seat in zip(seat_labels(table, say), table.seats, strict=True) if seat.level is None)
    about = dotted(
        say("moderate.game_number", number=table.id),
        game_name(table.options, say),
        occasion_label(table, say),
        say("moderate.lobby") if table.in_lobby else None,
    )
    return Choice(table.id, say.commas(people), about)


def deed(action: Mapping[str, Any], name: str, say: Words) -> str:
    return say(f"moderate.did_{action['action']}", name=name, number=action["subject"])


def _name(action: Mapping[str, Any], column: str, say: Words) -> str:
    """Nobody is hidden from a moderator."""
    return shown_name(Identity(action[column], action[f"{column}_name"], hidden=False), say, str(action[column]))


def _done(action: Mapping[str, Any], say: Words) -> str:
    def named(column: str) -> str:
        only_an_id = action[column] and not action[f"{column}_name"]
        return f"<@{action[column]}>" if only_an_id else bold(_name(action, column, say), say)

    return dotted(
        None if action["action"] in _BY_NOBODY else named("moderator_id"),
        deed(action, named("user_id"), say),
        f"<t:{round(action['done_at'])}:R>",
        say("moderate.undone_by", name=named("undone_by")) if action["undone"] else None,
    )


def person(dossier: Dossier, name: str, say: Words) -> Screen:
    def toggle(action: str) -> Control:
        if action in dossier.in_force:
            return buttons.moderate.but(f"un{action}")(say, "undo", dossier.in_force[action], False)
        return buttons.moderate.but(action)(say, action, dossier.user_id, False)

    states = [say(f"moderate.is_{action}") for action in dossier.in_force]
    results = [
        Choice(
            row["game_id"],
            say("moderate.result", number=row["game_id"], place=say.place(row["place"]), players=row["players"]),
            dotted(
                say(f"game.{row['game']}.name"), f"{datetime.fromtimestamp(row['finished_at'], UTC):%Y-%m-%d %H:%M} UTC"
            ),
        )
        for row in dossier.results
    ]
    return layout(
        paragraphs([f"### {bold(name, say)}", say.listed(states) if states else say("moderate.is_free")]),
        [toggle("hide"), toggle("bar")],
        menu_row(say("moderate.pick_result"), results, buttons.pick_target.id("void")),
        _undo_menu(dossier.voided, None, say),
        [buttons.panel(say)],
    )


def confirm(action: str, target: int, say: Words, note: str | None = None, **about: object) -> Screen:
    yes = buttons.moderate.but("yes", style=buttons.DANGER)(say, action, target, True)
    return layout(paragraphs(say(f"moderate.confirm_{action}", **about), note), [yes, buttons.panel.but("no")(say)])
