"""The editor of house rules. The game, the preset and the length are in front, and the rest are a tap away."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Final

from bot.errors import Refused
from bot.game.rules import ALL_ROUND_OPTIONS, NO_TARGET, PRESETS, Value
from bot.tables.options import Options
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
    cleared = [say(f"option.{name}.name") for name in before.changes() if name not in (*changes, *after.changes())]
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
    counts: bool = True,
) -> Screen:
    """The page that `at` names, or that has that option. A control's id is `action`, and then one of those names.

    Ratings are spoken of only if the game `counts`.
    """
    current: dict[str, Value | None] = {"game": None, "preset": options.preset}
    current |= {name: options.chosen(name) for name in options.values()}
    without = (*without, *["next_dealer"] * options.match.single_round)
    pages = {name: _PAGE_OF.get(name, "of_play") for name in current if name not in without and options.applies(name)}
    page = pages.get(at) or (at if at in pages.values() else FRONT)

    def menu(name: str) -> list[Control]:
        values: list[Value] = list(PRESETS) if name == "preset" else options.choices(name)
        if name == "target" and "rounds" in without:  # there is no other way to do without one
            values, current[name] = [NO_TARGET, *values], options.match.goal
        choices = [
            _choice(options, name, one, seats, counts, say) for one in (sorted(values) if name == "clock" else values)
        ]
        return menu_row(say(f"option.{name}.name"), choices, f"{action}:{name}", options, chosen=key(current[name]))

    unseen = [setting(name, value, say) for name, value in options.changes().items() if pages.get(name, page) != page]
    text = [
        say(title),
        say("editor.rated" if options.rated else "editor.unrated") if counts else None,
        small(dotted(*unseen)) if page == FRONT else None,
        notice and f"> {notice}",
    ]
    menus = [menu(name) for name in pages if pages[name] == page]
    onward = [more] if more and page == FRONT else []
    return layout(paragraphs(text), *menus, page_buttons(action, page, pages.values(), say), onward)


def _choice(options: Options, name: str, value: Value, seats: int, counts: bool, say: Words) -> Choice:
    unrates = False
    with suppress(Refused):  # picking it then says what it clashes with
        unrates = counts and name in ALL_ROUND_OPTIONS and options.rated and not options.changed({name: value}).rated
    text = setting(name, value, say, options.rules)
    text = say("format.aside", text=text, note=say("editor.makes_unrated")) if unrates else text
    note = say(f"preset_note.{value}") if name == "preset" else rule(options, name, value, seats, say)
    return Choice(key(value), text, note)
