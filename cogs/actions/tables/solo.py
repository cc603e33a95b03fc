"""Choosing a game against CPUs from menus. The choices so far travel in the ids, so nothing is stored."""

from bot.cpu.levels import Level
from bot.game.games import GAMES
from bot.game.games.sevens import MAX_SEATS
from bot.tables.options import Options, usual_cpus
from bot.tables.setups import SoloSetup
from cogs import buttons
from cogs.actions.tables import start
from cogs.requests.request import Request
from cogs.screens.tables import solo as screens
from cogs.screens.tables.house_rules import side_effects


@buttons.solo.route
async def choose(request: Request, level: Level, cpus: int, options: Options) -> None:
    await request.reply.replace(screens.choices(SoloSetup(level, cpus, options), request.say))


@buttons.solo_choice.route
async def change_choice(request: Request, level: Level, cpus: int, options: Options, name: str) -> None:
    if name == "game":
        options = options.changed({"game": request.pick(GAMES)})
        cpus = usual_cpus(options)
    elif name == "level":
        level = request.pick(Level)
    else:
        cpus = request.pick(range(1, MAX_SEATS))
    await choose(request, level, cpus, options)


@buttons.solo_rules.route
async def open_rules(request: Request, level: Level, cpus: int, options: Options) -> None:
    await request.reply.replace(screens.house_rules(SoloSetup(level, cpus, options), buttons.FRONT, None, request.say))


@buttons.solo_rule.route
async def change_rule(request: Request, level: Level, cpus: int, options: Options, name: str) -> None:
    changes = request.rule_change(name)
    changed = options.changed(changes)
    wanted = SoloSetup(level, min(screens.cpu_counts(changed), key=lambda count: abs(count - cpus)), changed)
    notice = side_effects(options, changed, changes, request.say)
    await request.reply.replace(screens.house_rules(wanted, name, notice, request.say))


@buttons.solo_play.route
async def play(request: Request, level: Level, cpus: int, options: Options) -> None:
    options.check_seats(min(cpus, MAX_SEATS) + 1)
    wishes = await request.services.profiles.preferences(request.caller.id)
    await start.begin(request, SoloSetup(level, cpus, options, wishes.private))
