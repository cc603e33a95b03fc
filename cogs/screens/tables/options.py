"""House rules in plain words, and the menus that change them."""

from collections.abc import Collection
from functools import lru_cache

from bot.errors import Refused
from bot.game.layout import Layout
from bot.game.rules import ALL_ROUND_OPTIONS, NEEDS_SCORING, NO_TARGET, PRESETS, TEAM_SEATS, Rules, Value
from bot.tables.options import CHOICES, Options
from bot.tables.table import Table
from cogs.screens.common.parts import dotted
from cogs.screens.tables.daily import difficulty, hearts
from cogs.wording import Words

#: Options that are stated even at their defaults, because a newcomer needs them.
_ALWAYS_SAID = ("pack", "ace", "opening", "scoring", "passing", "target", "pot")
#: Options that set up a table, and are left out when explaining how to play.
_NOT_RULES = ("game", "board", "clock")


def key(value: Value | None) -> str:
    """A value as it is written in the catalogue and in menus."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def read_choice(name: str, chosen: str) -> Value:
    """The value behind a menu's choice."""
    for value in tuple(PRESETS) if name == "preset" else CHOICES[name]:
        if key(value) == chosen:
            return value
    raise Refused("bad_option")


def label(name: str, value: Value, say: Words, rules: Rules | None = None) -> str:
    """With `rules`, a value is named as their game names it."""
    value = rules.spelt(name, value) if rules and name == "start" else value
    if name == "preset":
        return say(f"preset.{value}")
    if name == "game":
        return say(f"game.{value}.name")
    if name == "clock":
        return say(f"duration.{value}")
    if name == "target" and value == NO_TARGET:
        return say("count.rounds", count=1)
    if name == "target":
        kinds = (rules.score_kind,) if rules else NEEDS_SCORING.get((name, value), ("points",))
        unit = "option.target.pips" if kinds == ("pips",) else "option.target.label"
        return say(unit, value=value) if len(kinds) == 1 else str(value)
    if name == "rounds":
        return say("count.rounds", count=value)
    if name == "start" and value != "first":
        return str(value)
    return say(f"option.{name}.{key(value)}.label")


def rule(options: Options, name: str, value: Value, seats: int, say: Words) -> str:
    if name == "game":
        return say(f"game.{value}.note")
    if name == "target" and value == NO_TARGET:
        name, value = "rounds", 1
    if name == "rounds" and options.rules.score_kind != "chips" and value != 1:
        won_by = "most_rounds" if options.rules.score_kind == "none" else "lowest_total"
        return say(f"option.rounds.{won_by}", value=label(name, value, say))
    if name == "start" and (rank := options.rules.spelt(name, value)) != "first":
        return say("option.start.rule", rank=label(name, rank, say))
    if name == "teams" and value and TEAM_SEATS[-1] not in options.rules.seats:
        return say("option.teams.small_pack")
    if type(value) is not int:
        return say(f"option.{name}.{key(options.rules.spelt(name, value))}.rule")
    likely = options.changed({name: value}).likely_rounds(seats) if name == "target" else 0
    return say(
        f"option.{name}.rule", value=label(name, value, say, options.rules), rounds=say("count.rounds", count=likely)
    )


def game_name(options: Options, say: Words) -> str:
    return label("game", options.rules.game, say)


def goal(rules: Rules, rows: Layout, say: Words) -> str:
    return say(f"game.{rules.game}.{'goal_undecided' if rows.undecided else 'goal'}", rank=rows.start_face)


def occasion_label(table: Table, say: Words) -> str | None:
    return say(table.occasion.label, **table.occasion.details()) if table.occasion.label else None


def occasion(table: Table, say: Words, why_private: str | None = None) -> str:
    """Which game a hand belongs to, if it is not the default, and what a board would say if there is none."""
    which = table.occasion
    game = game_name(table.options, say) if table.options.rules.game != CHOICES["game"][0] else None
    forfeitable = not which.has_board and which.counts == "results" and not (table.ending or table.has_newcomer)
    title = why_private or (say(which.title, **which.details()) if which.title else None)
    if which.judged:
        lives = None if table.ending else hearts(table.play.lives)
        return dotted(title, difficulty(which.details()["difficulty"], say), lives)
    unrated = None if which.has_board or table.rated else say("board.unrated")
    return dotted(game, title, unrated, say("board.patience") if forfeitable else None)


def in_plain_words(
    options: Options, seats: int, say: Words, *, teaching: bool = False, without: Collection[str] = ()
) -> list[str]:
    """The game's own rules, then its options. `teaching` also states the default rule for runs."""
    rules, said = options.rules, (*_ALWAYS_SAID, "runs") if teaching else _ALWAYS_SAID
    told = [name for name in said if options.applies(name) and options.chosen(name) is not None]
    # The rule for the short pack has the order of a row, and the game's own rules have where it starts.
    untold = (*_NOT_RULES, *without, "start", *["ace"] * (rules.pack == "32"))
    chosen = [
        rule(options, name, value, seats, say)
        for name, value in options.values().items()
        if name not in untold and (name in options.changes() or name in told)
    ]
    first = rules.first_layout
    own = say(f"game.{rules.game}.{'rules_undecided' if first.undecided else 'rules'}", rank=first.start_face)
    return [f"• {line}" for line in (*own.splitlines(), *chosen)]


def summary(table: Table, say: Words) -> list[str]:
    """A challenge's rules, with its clock. They are spelt out, since accepting deals at once."""
    options = table.options
    name = (
        label("preset", options.preset, say) if options.preset else game_name(options, say) if options.rated else None
    )
    clock = say("option.clock.rule", value=label("clock", options.clock, say))
    return [
        f"**{say('lobby.rules', preset=name or say('lobby.own_rules'))}**",
        *in_plain_words(options, 2, say),
        "• " + say.sentences(clock, say("lobby.no_pings") if table.place.tokens_only else None),
    ]


def in_a_line(table: Table, say: Words) -> str:
    """A lobby's rules, length and clock."""
    options, rounds = table.options, table.options.match.rounds
    return dotted(
        in_brief(options, max(len(table.seats), 2), say),
        label("rounds", rounds, say) if rounds > 1 else None,
        say("lobby.clock", value=label("clock", options.clock, say)),
        None if options.rated else say("board.unrated"),
    )


@lru_cache(maxsize=256)
def in_brief(options: Options, seats: int, say: Words) -> str:
    """The preset, or each option that differs from the game's usual form."""
    values = options.values()
    differing = [name for name in (*ALL_ROUND_OPTIONS, "pot") if name != "game" and values[name] != CHOICES[name][0]]
    if options.preset:
        differing = [name for name in differing if name not in ALL_ROUND_OPTIONS]
    notes = [setting(name, values[name], say) for name in differing]
    if options.match.goal:
        likely = say("count.rounds", count=options.likely_rounds(seats))
        notes.append(
            say("option.target.brief", value=label("target", options.match.goal, say, options.rules), rounds=likely)
        )
    return dotted(options.preset and label("preset", options.preset, say), *notes)


def game_and_rules(options: Options, say: Words) -> str:
    return dotted(game_name(options, say), in_force(options, say))


def in_force(options: Options, say: Words) -> str:
    """Each rule of a round that differs from the game's usual form, for a reader who may know no presets."""
    values = options.values()
    differing = [name for name in ALL_ROUND_OPTIONS if name != "game" and values[name] != CHOICES[name][0]]
    return dotted(*(setting(name, values[name], say) for name in differing)) or say("rules.usual")


def setting(name: str, value: Value, say: Words, rules: Rules | None = None) -> str:
    return say.setting(say(f"option.{name}.name"), label(name, value, say, rules))
