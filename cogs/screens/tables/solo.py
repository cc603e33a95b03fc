"""The menus for a game against CPUs: which game, how strong, how many, and under what rules."""

from collections.abc import Iterable

from bot.cpu.levels import available_levels
from bot.game.games import GAMES
from bot.game.rules import TEAM_SEATS
from bot.tables.options import Options
from bot.tables.setups import SoloSetup
from cogs import buttons
from cogs.screens.common.parts import Control, Screen, layout, paragraphs, small
from cogs.screens.menus import Choice, menu_row
from cogs.screens.tables.house_rules import editor
from cogs.screens.tables.options import in_brief
from cogs.wording import Words


def cpu_counts(options: Options) -> list[int]:
    return [seats - 1 for seats in options.rules.seats if seats in TEAM_SEATS or not options.rules.teams]


def choices(wanted: SoloSetup, say: Words) -> Screen:
    level, cpus, options = state = wanted[:3]

    def choose(name: str, title: str, chosen: object, rows: Iterable[tuple[object, str, str | None]]) -> list[Control]:
        listed = [Choice(value, say.setting(title, label), note) for value, label, note in rows]
        return menu_row(title, listed, buttons.solo_choice.id(*state, name), chosen=chosen)

    games = [(game, say(f"game.{game}.name"), say(f"game.{game}.note")) for game in GAMES]
    levels = [(one, say(f"level.{one}"), say(f"level_note.{one}")) for one in available_levels()]
    return layout(
        paragraphs([say("home.solo"), say(f"game.{options.rules.game}.aim"), small(in_brief(options, cpus + 1, say))]),
        choose("game", say("option.game.name"), options.rules.game, games),
        choose("level", say("home.level"), level, levels),
        choose("cpus", say("home.cpus"), cpus, [(count, str(count), None) for count in cpu_counts(options)]),
        [buttons.solo_play(say, *state), buttons.solo_rules(say, *state), buttons.home(say)],
    )


def house_rules(wanted: SoloSetup, at: str, notice: str | None, say: Words) -> Screen:
    level, cpus, options = wanted[:3]
    action = buttons.solo_rule.id(level, cpus, options, "")
    back = buttons.solo.but("previous")(say, level, cpus, options)
    return editor(
        "home.solo_rules", options, action, at, notice, say, seats=cpus + 1, more=back, without=("game", "clock")
    )
