"""House rules in plain words, and the menus that change them."""

from collections.abc import Iterator

import discord

from bot.game.rules import PRESETS, ROUND_OPTIONS, Value
from bot.tables.errors import Refused
from bot.tables.options import CHOICES, Options
from cogs.screens.parts import Control, Screen, dotted, layout, select
from cogs.wording import say

#: Said even when left at their defaults, because a newcomer needs them.
_ALWAYS_SAID = ("ace", "opening", "scoring", "passing", "target", "pot", "clock")


def key(value: Value) -> str:
    """A value as it is written in the catalogue and in menus."""
    return str(value).lower()


def read_choice(name: str, chosen: str) -> Value:
    """The value behind a menu's choice."""
    for value in tuple(PRESETS) if name == "preset" else CHOICES[name]:
        if key(value) == chosen:
            return value
    raise Refused("bad_option")


def label(name: str, value: Value) -> str:
    if name == "preset":
        return say(f"preset.{value}")
    if name == "clock":
        units = (("days", 86_400), ("hours", 3600), ("minutes", 60), ("seconds", 1))
        unit, size = next((unit, size) for unit, size in units if int(value) % size == 0)
        return say(f"count.{unit}", count=int(value) // size)
    if name in ("target", "rounds"):
        return say("count.points" if name == "target" else "count.rounds", count=value)
    return say(f"option.{name}.{key(value)}.label")


def _rule(options: Options, name: str, value: Value, seats: int) -> str:
    if type(value) is not int:
        return say(f"option.{name}.{key(value)}.rule")
    likely = options.changed({name: value}).likely_rounds(seats) if name == "target" else 0
    return say(f"option.{name}.rule", value=label(name, value), rounds=say("count.rounds", count=likely))


def in_plain_words(options: Options, seats: int) -> list[str]:
    return [
        "• " + _rule(options, name, value, seats)
        for name, value in options.values().items()
        if value != CHOICES[name][0] or (name in _ALWAYS_SAID and (options.applies(name) or name == "passing"))
        if name != "board"
    ]


def in_brief(options: Options, seats: int) -> str:
    """The preset, or each option that differs from the classic game."""
    values = options.values()
    differing = [name for name in (*ROUND_OPTIONS, "pot") if values[name] != CHOICES[name][0]]
    if options.preset:
        differing = [name for name in differing if name not in ROUND_OPTIONS]
    notes = [f"{say(f'option.{name}.name')}: {label(name, values[name])}" for name in differing]
    if options.rules.scoring == "points":
        likely = say("count.rounds", count=options.likely_rounds(seats))
        notes.append(say("option.target.brief", value=label("target", options.match.target), rounds=likely))
    return dotted(options.preset and label("preset", options.preset), *notes)


def editor(heading: str, options: Options, seats: int, *action: object) -> Screen:
    """A menu for each option that applies. Each one's custom id is `action` and the option's name."""
    return layout(heading, *([menu] for menu in _menus(options, seats, action)))


def _menus(options: Options, seats: int, action: tuple[object, ...]) -> Iterator[Control]:
    current: dict[str, Value | None] = {"preset": options.preset, **options.values()}
    for name, chosen in current.items():
        if not options.applies(name) or (name == "next_dealer" and options.match.single_round):
            continue
        title = say(f"option.{name}.name")
        values: list[Value] = list(PRESETS) if name == "preset" else list(CHOICES[name])
        choices = [
            discord.SelectOption(
                label=f"{title}: {label(name, value)}",
                value=key(value),
                description=say(f"preset_note.{value}") if name == "preset" else _rule(options, name, value, seats),
                default=value == chosen,
            )
            for value in (sorted(values) if name == "clock" else values)
        ]
        yield select(title, choices, str(action[0]), *action[1:], name, state=options)
