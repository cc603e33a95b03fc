"""The editor of house rules. The game, the preset and the length are in front, and the rest are a tap away."""

from collections.abc import Collection, Mapping
from typing import Final

from bot.game.rules import ALL_ROUND_OPTIONS, PRESETS, Value
from bot.tables.options import CHOICES, Options
from cogs.buttons import FRONT
from cogs.screens.common.parts import Control, Screen, dotted, layout, paragraphs, small
from cogs.screens.menus import Choice, menu_row, page_buttons
from cogs.screens.tables.options import key, rule, setting
from cogs.wording import Words

#: The page that has each option. Any other is a rule of play.
_PAGE_OF: Final = {
    **dict.fromkeys(("game", "preset", "rounds", "target"), FRONT),
    **dict.fromkeys(("scoring", "passing", "card_penalty", "pot"), "of_score"),
    **dict.fromkeys(("clock", "auto_pass", "board", "next_dealer"), "of_table"),
}
#: The number of seats assumed when a match's length is estimated for no table in particular.
_TYPICAL_SEATS: Final = 4


def side_effects(before: Options, after: Options, changes: Mapping[str, Value], say: Words) -> str | None:
    """A notice naming the other options that `changes` reset to their defaults, or None if there are none."""
    cleared = [
        say(f"option.{name}.name")
        for name, value in after.values().items()
        if name not in changes and value == CHOICES[name][0] != before.values()[name]
    ]
    return say("editor.cleared", names=say.listed(cleared)) if cleared else None


def editor(
    title: str,
    options: Options,
    action: str,
    at: str,
    notice: str | None,
    say: Words,
    *,
    seats: int = _TYPICAL_SEATS,
    more: Control | None = None,
    without: Collection[str] = (),
) -> Screen:
    """The page that `at` names, or that has that option. A control's id is `action`, and then one of those names."""
    current: dict[str, Value | None] = {"game": None, "preset": options.preset, **options.values()}
    without = (*without, *["next_dealer"] * options.match.single_round)
    pages = {name: _PAGE_OF.get(name, "of_play") for name in current if name not in without and options.applies(name)}
    page = pages.get(at) or (at if at in pages.values() else FRONT)

    def menu(name: str) -> list[Control]:
        values: list[Value] = list(PRESETS) if name == "preset" else list(CHOICES[name])
        choices = [_choice(options, name, one, seats, say) for one in (sorted(values) if name == "clock" else values)]
        return menu_row(say(f"option.{name}.name"), choices, f"{action}:{name}", options, chosen=key(current[name]))

    changed = {name: value for name, value in options.values().items() if value != CHOICES[name][0]}
    unseen = [setting(name, value, say) for name, value in changed.items() if pages.get(name, page) != page]
    text = [
        say(title),
        say("editor.rated" if options.rated else "editor.unrated"),
        small(dotted(*unseen)) if page == FRONT else None,
        notice and f"> {notice}",
    ]
    menus = [menu(name) for name in pages if pages[name] == page]
    onward = [more] if more and page == FRONT else []
    return layout(paragraphs(text), *menus, page_buttons(action, page, pages.values(), say), onward)


def _choice(options: Options, name: str, value: Value, seats: int, say: Words) -> Choice:
    unrates = name in ALL_ROUND_OPTIONS and options.rated and not options.changed({name: value}).rated
    text = setting(name, value, say)
    text = say("format.aside", text=text, note=say("editor.makes_unrated")) if unrates else text
    note = say(f"preset_note.{value}") if name == "preset" else rule(options, name, value, seats, say)
    return Choice(key(value), text, note)
