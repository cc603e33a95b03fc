"""The `/fantan` command: its subcommands and their options."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import discord
from discord import Interaction, app_commands
from discord.app_commands import Choice
from discord.ext import commands

from bot.cpu.levels import Level
from bot.game.rules import MAX_SEATS, PRESETS, Value
from bot.tables.options import CHOICES
from bot.tables.stats import PERIODS, RANKINGS
from cogs.actions import finding, hosting, playing, privacy, reading
from cogs.desk import Desk
from cogs.screens.options import label
from cogs.wording import say

_Callback = TypeVar("_Callback", bound=Callable[..., Any])


def _subcommand(callback: Any) -> Any:
    return app_commands.command(description=say(f"command.{callback.__name__}"))(callback)


def _choices(section: str, values: Iterable[str]) -> list[Choice[str]]:
    return [Choice(name=say(f"{section}.{value}"), value=str(value)) for value in values]


def _house_rules(*, without: tuple[str, ...] = ()) -> Callable[[_Callback], _Callback]:
    """Spell a callback's `**options` out as one optional slash option for each house rule."""
    offered: dict[str, tuple[Value, ...]] = {"preset": tuple(PRESETS), **CHOICES}

    def decorate(callback: _Callback) -> _Callback:
        signature = inspect.signature(callback)
        *parameters, _ = signature.parameters.values()
        for name, values in offered.items():
            if name not in without:
                kind: Any = app_commands.Range[int, 1, len(values)] if name == "rounds" else type(values[0])
                parameters.append(
                    inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
                )
                app_commands.describe(**{name: say(f"option.{name}.help")})(callback)
                if kind in (str, int):
                    ordered: list[Any] = sorted(values) if kind is int else list(values)
                    choices = [Choice(name=label(name, value), value=value) for value in ordered]
                    app_commands.choices(**{name: choices})(callback)
        callback.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        return callback

    return decorate


def _given(options: dict[str, Value | None]) -> dict[str, Value]:
    return {name: value for name, value in options.items() if value is not None}


class FanTan(commands.GroupCog, group_name="fantan", group_description=say("command.fantan")):
    def __init__(self, desk: Desk) -> None:
        self._serve = desk.serve

    @_subcommand
    @app_commands.describe(level=say("argument.level"), cpus=say("argument.cpus"))
    @app_commands.choices(level=_choices("level", Level))
    @_house_rules(without=("clock",))
    async def start(
        self,
        interaction: Interaction,
        level: str = Level.NORMAL.value,
        cpus: app_commands.Range[int, 1, MAX_SEATS - 1] = 1,
        **options: Value | None,
    ) -> None:
        await self._serve(interaction, lambda ask: playing.start(ask, Level(level), cpus, _given(options)), public=True)

    @_subcommand
    @_house_rules()
    async def host(self, interaction: Interaction, **options: Value | None) -> None:
        await self._serve(interaction, lambda ask: hosting.host(ask, _given(options)), public=True)

    @_subcommand
    async def hand(self, interaction: Interaction) -> None:
        await self._serve(interaction, finding.hand_command)

    @_subcommand
    async def leave(self, interaction: Interaction) -> None:
        await self._serve(interaction, finding.leave_command)

    @_subcommand
    async def end(self, interaction: Interaction) -> None:
        await self._serve(interaction, finding.end_command)

    @_subcommand
    @app_commands.describe(player=say("argument.player"), by=say("argument.by"), period=say("argument.period"))
    @app_commands.choices(by=_choices("stats.ranking", RANKINGS), period=_choices("stats.period", PERIODS))
    async def stats(
        self,
        interaction: Interaction,
        player: discord.User | None = None,
        by: str = "wins",
        period: str = "all",
    ) -> None:
        await self._serve(interaction, lambda ask: reading.stats(ask, player, by, period), public=True)

    @_subcommand
    async def daily(self, interaction: Interaction) -> None:
        await self._serve(interaction, playing.daily)

    @_subcommand
    async def rules(self, interaction: Interaction) -> None:
        await self._serve(interaction, reading.rules)

    @_subcommand
    @_house_rules()
    async def settings(self, interaction: Interaction, **options: Value | None) -> None:
        await self._serve(interaction, lambda ask: hosting.settings(ask, _given(options)))

    @_subcommand
    async def privacy(self, interaction: Interaction) -> None:
        await self._serve(interaction, privacy.privacy)
