"""The `/fantan` command: its subcommands and their options."""

import asyncio
import inspect
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

import discord
from discord import Interaction, app_commands
from discord.app_commands import Choice
from discord.ext import commands

from bot.cpu.levels import Level
from bot.game.games.sevens import MAX_SEATS
from bot.game.rules import PRESETS, Value
from bot.stats.rankings import RANKINGS
from bot.stats.service import PERIODS
from bot.tables.options import CHOICES, FORMS
from bot.tables.preferences import ANY
from bot.tournaments import zones
from bot.tournaments.formats import FORMATS
from bot.tournaments.schedule import REPEATS
from bot.tournaments.times import WEEKDAYS
from bot.tournaments.tournament import LONGEST_NAME, MOST_ROUNDS, WINDOWS
from bot.tournaments.transitions import MATCH_LENGTH
from cogs.actions import home, puzzles, stats, tournaments
from cogs.actions.community import moderation, privacy, settings
from cogs.actions.tables import daily, invitations, lobby, open_games, rules, start
from cogs.delivery.languages import own_locale
from cogs.requests.handler import RequestHandler
from cogs.screens.common.parts import MOST_OPTIONS
from cogs.screens.tables.options import label
from cogs.translator import translated
from cogs.wording import language_names, language_of

_Callback = TypeVar("_Callback", bound=Callable[..., Any])
#: Discord limits the size of a command, so these are only under House rules.
_BY_TAPS_ONLY = ("joker", "pack", "start")


def _subcommand(callback: Any) -> Any:
    return app_commands.command(description=translated(f"command.{callback.__name__}"))(callback)


def _described(*names: str, **keys: str) -> Callable[[_Callback], _Callback]:
    """Describe options from the catalogue's `argument` section, under their own `names` or under other `keys`."""
    keys |= {name: name for name in names}
    return app_commands.describe(**{name: translated(f"argument.{key}") for name, key in keys.items()})


def _labelled(name: str, values: Iterable[Any]) -> list[Choice[Any]]:
    return [Choice(name=translated(partial(label, name, value)), value=value) for value in values]


def _choices(section: str, values: Iterable[str]) -> list[Choice[str]]:
    return [Choice(name=translated(f"{section}.{value}"), value=str(value)) for value in values]


def _house_rules(*, without: tuple[str, ...] = ()) -> Callable[[_Callback], _Callback]:
    """Replace `**options` in a callback's signature with one optional slash option a house rule."""
    offered: dict[str, tuple[Value, ...]] = {"game": CHOICES["game"], "preset": tuple(PRESETS), **CHOICES}
    offered["target"] = tuple(filter(None, CHOICES["target"]))

    def decorate(callback: _Callback) -> _Callback:
        signature = inspect.signature(callback)
        *parameters, _ = signature.parameters.values()
        for name, values in offered.items():
            if name not in (*without, *_BY_TAPS_ONLY):
                kind: Any = app_commands.Range[int, 1, len(values)] if name == "rounds" else type(values[0])
                parameters.append(
                    inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
                )
                app_commands.describe(**{name: translated(f"option.{name}.help")})(callback)
                if kind in (str, int):
                    app_commands.choices(**{name: _labelled(name, sorted(values) if kind is int else values)})(callback)
        callback.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        return callback

    return decorate


def _game_option(games: Iterable[Value]) -> Callable[[_Callback], _Callback]:
    described = app_commands.describe(game=translated("option.game.help"))
    return lambda callback: app_commands.choices(game=_labelled("game", games))(described(callback))


def _language_option(callback: _Callback) -> _Callback:
    choices = [Choice(name=translated("preference.language.any.label"), value=ANY)]
    choices += [Choice(name=name, value=code) for code, name in language_names().items()]
    return app_commands.choices(language=choices)(_described("language")(callback))


def _given(options: dict[str, Value | None]) -> dict[str, Value]:
    return {name: value for name, value in options.items() if value is not None}


class FanTanCommands(commands.GroupCog, group_name="fantan", group_description=translated("command.fantan")):
    def __init__(self, handler: RequestHandler) -> None:
        self._serve, self._sync = handler.serve, handler.bot.command_sync
        self._services = handler.bot.services
        menu = app_commands.ContextMenu(name="Challenge to Fan-Tan", callback=self._challenge_member)
        handler.bot.tree.add_command(menu)

    def interaction_check(self, interaction: Interaction, /) -> bool:
        self._sync.command_id = int(str(dict(interaction.data or {})["id"]))
        return True

    @_subcommand
    async def help(self, interaction: Interaction) -> None:
        await self._serve(interaction, home.home)

    @_subcommand
    @_described("level", "cpus", "private")
    @app_commands.choices(level=_choices("level", Level))
    @_house_rules(without=("clock",))
    async def start(
        self,
        interaction: Interaction,
        level: str | None = None,
        cpus: app_commands.Range[int, 1, MAX_SEATS - 1] | None = None,
        private: bool | None = None,
        **options: Value | None,
    ) -> None:
        chosen = Level(level) if level else None
        action = partial(start.start, level=chosen, cpus=cpus, changes=_given(options), private=private)
        await self._serve(interaction, action, public=not private)

    @_subcommand
    @_described("thread", "invite", "invite_only")
    @_house_rules()
    async def host(
        self,
        interaction: Interaction,
        thread: bool | None = None,
        invite: discord.Member | discord.User | discord.Role | None = None,
        invite_only: bool = False,
        **options: Value | None,
    ) -> None:
        await self._serve(
            interaction, lambda request: lobby.host(request, _given(options), thread, invite, invite_only), public=True
        )

    @_subcommand
    @_described(player="rival")
    @_house_rules(without=("teams", "board", "next_dealer", "auto_pass"))
    async def challenge(
        self, interaction: Interaction, player: discord.User | None = None, **options: Value | None
    ) -> None:
        await self._serve(
            interaction, lambda request: invitations.challenge(request, player, _given(options)), public=True
        )

    async def _challenge_member(self, interaction: Interaction, member: discord.User) -> None:
        await self._serve(interaction, lambda request: invitations.challenge(request, member, {}), public=True)

    @_subcommand
    async def hand(self, interaction: Interaction) -> None:
        await self._serve(interaction, open_games.hand_command)

    @_subcommand
    async def leave(self, interaction: Interaction) -> None:
        await self._serve(interaction, open_games.leave_command)

    @_subcommand
    async def end(self, interaction: Interaction) -> None:
        await self._serve(interaction, open_games.end_command)

    @_subcommand
    @_described("player", "by", "period")
    @app_commands.choices(by=_choices("stats.ranking", RANKINGS), period=_choices("stats.period", PERIODS))
    @_game_option(FORMS)
    async def stats(
        self,
        interaction: Interaction,
        player: discord.User | None = None,
        by: str = "wins",
        period: str | None = None,
        game: str | None = None,
    ) -> None:
        await self._serve(interaction, lambda request: stats.stats(request, player, by, period, game), public=True)

    @_subcommand
    async def daily(self, interaction: Interaction) -> None:
        await self._serve(interaction, daily.daily)

    @_subcommand
    async def puzzle(self, interaction: Interaction) -> None:
        await self._serve(interaction, puzzles.next_puzzle)

    @_subcommand
    @_game_option(CHOICES["game"])
    async def rules(self, interaction: Interaction, game: str | None = None) -> None:
        await self._serve(interaction, lambda request: rules.rules(request, None, game))

    async def _suggest_zones(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        locale = own_locale(self._services.profiles.known_language(interaction.user.id), interaction.locale)
        # The first call reads every zone's file.
        found = await asyncio.to_thread(zones.suggest, typed, language_of(locale), self._services.now())
        return [Choice(name=zone, value=zone) for zone in found[:MOST_OPTIONS]]

    @_subcommand
    @_described("timezone", "champion_role", private="all_private", thread="all_threads")
    @app_commands.autocomplete(timezone=_suggest_zones)
    @_language_option
    @_house_rules()
    async def settings(
        self,
        interaction: Interaction,
        private: bool | None = None,
        thread: bool | None = None,
        language: str | None = None,
        timezone: str | None = None,
        champion_role: discord.Role | None = None,
        **options: Value | None,
    ) -> None:
        changes = _given({"private": private, "thread": thread, "language": language, **options})
        await self._serve(interaction, lambda request: settings.settings(request, changes, timezone, champion_role))

    @_subcommand
    @_described("level", "rounds", "format", "start_in", "deadline", "play", "name", "day", "time", "repeat")
    @app_commands.choices(day=_choices("weekday", WEEKDAYS), repeat=_choices("repeat", REPEATS))
    @app_commands.choices(format=_choices("tournament.format", FORMATS), level=_choices("level", Level))
    @app_commands.choices(deadline=_labelled("clock", sorted(WINDOWS)))
    @_house_rules(without=(*MATCH_LENGTH, "board", "auto_pass"))
    async def tournament(
        self,
        interaction: Interaction,
        name: app_commands.Range[str, 1, LONGEST_NAME] | None = None,
        day: str | None = None,
        time: str | None = None,
        repeat: str | None = None,
        format: str = "tables",  # noqa: A002 - the option's name
        rounds: app_commands.Range[int, 1, MOST_ROUNDS] = 3,
        start_in: app_commands.Range[int, 1, 10_080] | None = None,
        deadline: int | None = None,
        level: str = Level.NORMAL.value,
        play: bool = True,
        **options: Value | None,
    ) -> None:
        call = partial(tournaments.call, changes=_given(options), format_=format, rounds=rounds, level=Level(level))
        call = partial(call, name=name, when=tournaments.When(day, time, repeat))
        await self._serve(interaction, partial(call, start_in=start_in, window=deadline, playing=play), public=True)

    @_subcommand
    async def moderate(self, interaction: Interaction) -> None:
        await self._serve(interaction, moderation.panel)

    @_subcommand
    @_language_option
    @_described("rows")
    @app_commands.choices(
        rows=[Choice(name=translated(f"preference.rows.{rows}.label"), value=rows) for rows in ("cards", "text")]
    )
    async def preferences(self, interaction: Interaction, language: str | None = None, rows: str | None = None) -> None:
        changes = _given({"language": language, "rows": rows})
        await self._serve(interaction, lambda request: settings.show_preferences(request, changes))

    @_subcommand
    async def privacy(self, interaction: Interaction) -> None:
        await self._serve(interaction, privacy.privacy)
