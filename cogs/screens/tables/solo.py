"""The menus for a game against CPUs: which game, how strong, how many, and under what rules."""

from collections.abc import Iterable

import discord

from bot.cpu import expert
from bot.cpu.levels import Level
from bot.game.games import GAMES
from bot.game.rules import TEAM_SEATS
from bot.tables.options import Options
from bot.tables.setups import SoloSetup
from cogs import buttons
from cogs.screens.common.parts import Control, Screen, layout, menu, paragraphs, small
from cogs.screens.tables.options import editor, in_brief
from cogs.wording import Words


def cpu_counts(options: Options) -> list[int]:
    return [seats - 1 for seats in options.rules.rulebook.seats if seats in TEAM_SEATS or not options.rules.teams]


def choices(wanted: SoloSetup, say: Words) -> Screen:
    level, cpus, options = state = wanted[:3]

    def choose(name: str, title: str, chosen: object, rows: Iterable[tuple[object, str, str | None]]) -> list[Control]:
        listed = [
            discord.SelectOption(
                label=say.setting(title, label), value=str(value), description=note, default=value == chosen
            )
            for value, label, note in rows
        ]
        return [menu(title, listed, buttons.solo_choice.id(*state, name))]

    has_expert = not expert.loader.why_unavailable(expert.part_for(options.rules))
    games = [(game, say(f"game.{game}.name"), say(f"game.{game}.note")) for game in GAMES]
    levels = [
        (one, say(f"level.{one}"), say(f"level_note.{one}")) for one in Level if has_expert or one is not Level.EXPERT
    ]
    return layout(
        paragraphs([say("home.solo"), say(f"game.{options.rules.game}.aim"), small(in_brief(options, cpus + 1, say))]),
        choose("game", say("option.game.name"), options.rules.game, games),
        choose("level", say("home.level"), level, levels),
        choose("cpus", say("home.cpus"), cpus, [(count, str(count), None) for count in cpu_counts(options)]),
        [buttons.solo_play(say, *state), buttons.solo_rules(say, *state), buttons.home(say)],
    )


def house_rules(wanted: SoloSetup, notice: str | None, say: Words) -> Screen:
    return editor(
        say("home.solo_rules"),
        wanted.options,
        wanted.cpus + 1,
        buttons.solo_rule.name,
        *wanted[:3],
        notice=notice,
        more=buttons.solo.but("previous")(say, *wanted[:3]),
        without=("game", "clock"),
        say=say,
    )
