"""Lobbies, their house rules, and a server's defaults."""

from collections.abc import Mapping

from bot.cpu.levels import Level
from bot.game.rules import Value
from bot.tables import lobby
from bot.tables.errors import Refused
from bot.tables.table import Table
from bot.tables.thinking import require_expert
from cogs.actions.showing import post_board, update_lobby
from cogs.desk import Ask
from cogs.screens.options import editor, read_choice
from cogs.screens.parts import Screen
from cogs.wording import say

#: The table size for which a server's defaults estimate a match's length.
_TYPICAL_SEATS = 4


async def host(ask: Ask, changes: Mapping[str, Value]) -> None:
    ask.require_permissions()
    await post_board(ask, await ask.services.opening.host(ask.caller, changes))


async def join(ask: Ask, game_id: int) -> None:
    await update_lobby(ask, await ask.act(game_id, lobby.join))


async def stand_up(ask: Ask, game_id: int) -> None:
    """The lobby's own Leave, which must not give up a game that was dealt a moment before."""
    await update_lobby(ask, await ask.act(game_id, lobby.leave))


async def deal(ask: Ask, game_id: int) -> None:
    await update_lobby(ask, await ask.act(game_id, lobby.deal))


async def add_cpu(ask: Ask, game_id: int) -> None:
    level = _level(ask.choice)
    if level is Level.EXPERT:
        require_expert()
    await update_lobby(ask, await ask.act(game_id, lobby.add_cpu, level))


async def remove(ask: Ask, game_id: int) -> None:
    who = int(ask.choice) if ask.choice.isdecimal() else _level(ask.choice)
    await update_lobby(ask, await ask.act(game_id, lobby.remove, who))


def _level(choice: str) -> Level:
    if choice not in list(Level):
        raise Refused("bad_option")
    return Level(choice)


def _house_rules(table: Table) -> Screen:
    return editor(say("lobby.editor"), table.options, len(table.seats), "option", table.id)


async def open_options(ask: Ask, game_id: int) -> None:
    await ask.reply.private(_house_rules(await ask.act(game_id, lobby.set_options, {})))


async def set_option(ask: Ask, game_id: int, name: str) -> None:
    table = await ask.act(game_id, lobby.set_options, {name: read_choice(name, ask.choice)})
    await ask.reply.replace(_house_rules(table))


async def settings(ask: Ask, changes: Mapping[str, Value]) -> None:
    defaults = await ask.services.profiles.set_defaults(ask.caller, changes)
    await ask.reply.replace(editor(say("settings.title"), defaults, _TYPICAL_SEATS, "default"))


async def set_default(ask: Ask, name: str) -> None:
    await settings(ask, {name: read_choice(name, ask.choice)})
