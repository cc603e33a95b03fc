"""Every catalogue key that the source can ask for.

A key that is built at run time has a shape, such as `level.{}`, and each shape is listed here with what can fill it.
"""

import ast
import re
from typing import get_args, get_type_hints

from bot.achievements.goals import ACHIEVEMENTS
from bot.coaching.puzzles.lessons import LESSONS
from bot.coaching.puzzles.themes import THEMES
from bot.community import moderation, policy
from bot.cpu import expert
from bot.cpu.daily import WEEK
from bot.cpu.levels import Level
from bot.cpu.review import Verdict
from bot.errors import Reason
from bot.game.cards import Suit
from bot.game.games import GAMES
from bot.game.packs import Pack
from bot.game.rules import PRESETS
from bot.game.turns import Act, Ask
from bot.stats.rankings import RANKINGS
from bot.stats.ratings import TIERS
from bot.stats.service import PERIODS
from bot.tables import occasions, preferences
from bot.tables.occasions import OCCASIONS
from bot.tables.options import CHOICES, FORMS
from bot.tournaments.events import Ruling
from bot.tournaments.formats import FORMATS
from bot.tournaments.schedule import REPEATS
from bot.tournaments.times import WEEKDAYS
from bot.tournaments.tournament import WINDOWS
from cogs import buttons
from cogs.delivery import channel_access
from cogs.screens.stats.downloads import COLUMNS
from cogs.screens.tables.options import key
from cogs.slash import _BY_TAPS_ONLY, FanTanCommands
from cogs.wording import CATALOGUE
from tests.support.paths import ROOT


def _nodes(*patterns):
    for pattern in patterns:
        for path in ROOT.glob(pattern):
            yield from ast.walk(ast.parse(path.read_text("utf-8")))


def _words(node):
    """The names that an expression can come to, not counting those in its conditions."""
    if isinstance(node, ast.IfExp):
        return _words(node.body) | _words(node.orelse)
    return {node.value} if isinstance(node, ast.Constant) and isinstance(node.value, str) else set()


def _arguments(functions, position, *patterns):
    calls = (node for node in _nodes(*patterns) if isinstance(node, ast.Call) and len(node.args) > position)
    named = (call for call in calls if ast.unparse(call.func).rpartition(".")[2] in functions)
    return {word for call in named for word in _words(call.args[position])}


def _described():
    calls = (node for node in _nodes("cogs/slash.py") if isinstance(node, ast.Call))
    given = (
        (*one.args, *(named.value for named in one.keywords)) for one in calls if ast.unparse(one.func) == "_described"
    )
    return {word for nodes in given for node in nodes for word in _words(node)}


_WORDED = [(name, key(value)) for name, values in CHOICES.items() for value in values if type(value) is not int]
_WORDED = [(name, value) for name, value in _WORDED if name not in ("game", "start")] + [("start", "first")]
_MENUS = {
    **{f"preference.{name}": set(values) - GAMES.keys() for name, values in preferences.CHOICES.items()},
    **{f"policy.{name}": (False, True) for name in policy.SWITCHES},
    **{f"{whose}.language": [preferences.ANY] for whose in ("preference", "policy")},
}
_OCCASIONS = [one for one in vars(occasions).values() if isinstance(one, type) and issubclass(one, occasions.Occasion)]
_PICKED = (Ask.GIVE, Ask.DISCARD)
_TOLD = ("played", "passed", "fouled", "burst", "stopped", "gave", "gave_unseen", "discarded", "discarded_unseen")
_TOLD += ("skipped",)
_EMPTY = [("empty", ranking) for ranking in RANKINGS] + [
    ("empty_month", name) for name, one in RANKINGS.items() if one.covers != "day"
]
_LABELS = {
    *(button.label for button in buttons.ALL.values() if button.label),
    *_arguments({"but"}, 0, "cogs/**/*.py"),
    *_arguments({"to"}, 0, "cogs/screens/coaching/review.py"),
    *("pass_counted", "stop", "burst", "foul", "hide", "unhide", "bar", "unbar"),
    *(f"look_{look}" for name in ("hand", "rows") for look in preferences.CHOICES[name]),
    *(f"repeats_{name}" for name in REPEATS),
    *("this_month", "all_time", "earlier", "later", "this_season"),
    *buttons.RULE_PAGES[1:],
    *buttons.PREFERENCE_PAGES[1:],
}

_REMARKS = {
    name.value for node in _nodes("bot/achievements/remarks.py") if isinstance(node, ast.Dict) for name in node.keys
}

SHAPES = {
    "achievement.{}": {one.kind for one in ACHIEVEMENTS},
    "difficulty.{}": {one.name for one in WEEK},
    "remark.{}": _REMARKS,
    "tier.{}": TIERS,
    "advice.{}": (*Act, "foul"),
    "advice.{}_alone": {*Act, "foul"} - {Act.BURST},
    "argument.{}": _described(),
    "asked.{}": set(Ask) - {Ask.NOTHING},
    "asked_help.{}": (*_PICKED, Ask.BURST),
    "button.{}": _LABELS,
    "choose.resign_{}": {"rated", "unrated", "daily", "tournament"},
    "choose.{}": set(OCCASIONS) - {"puzzle"},
    "column.{}": {name for names in COLUMNS.values() for name in names},
    "every.{}": WEEKDAYS,
    "tournament.format.{}": FORMATS,
    "command.{}": [command.name for command in FanTanCommands.__cog_app_commands__],
    "count.{}": ("points", "pips"),
    "deed.{}": (*_TOLD, "gave_you", "gave_away", "skipped_you", "skipped_someone"),
    "duration.{}": (*CHOICES["clock"], *WINDOWS),
    **{f"game.{{}}.{part}": GAMES for part in ("aim", "note", "tactics")},
    "game.{}.name": FORMS,
    "game.{}.{}": [
        *((game, part) for game in GAMES for part in ("goal", "rules")),
        *(("domino", f"{part}_undecided") for part in ("goal", "rules")),
    ],
    "hint.{}": _arguments({"Reason", "_about"}, 0, "bot/cpu/claims.py"),
    "lesson.{}": [lesson.name for lesson in LESSONS],
    "theme.{}": THEMES.values(),
    "level.{}": Level,
    "level_note.{}": Level,
    "moderate.confirm_{}": moderation.ACTIONS,
    "moderate.did_{}": {*moderation.ACTIONS, *get_args(get_type_hints(Ruling)["action"])} - {"undo"},
    "moderate.{}": get_args(get_args(moderation.Effect)[0]),
    "moderate.is_{}": ("hide", "bar"),
    "moderate.usage_{}": ("month", "last_month", "all"),
    "no_expert.{}": expert.CAUSES,
    "option.rounds.{}": ("most_rounds", "lowest_total"),
    "option.{}.help": {"preset", *CHOICES} - set(_BY_TAPS_ONLY),
    "option.{}.name": ("preset", *CHOICES),
    "option.{}.rule": [name for name, values in CHOICES.items() if type(values[0]) is int],
    "option.{}.{}.label": _WORDED,
    "option.{}.{}.rule": _WORDED,
    "past.{}": ("win", "draw", "loss", "no_result"),
    "permission.{}": ("view_channel", *channel_access._NEEDED),
    "pick.{}": _PICKED,
    "legend.{}": ("points", "pips", "chips", "rounds_won"),
    "repeat.{}": REPEATS,
    "weekday.{}": WEEKDAYS,
    "player.no_games.{}": PERIODS,
    "player.no_games_of.{}": PERIODS,
    "policy.{}": (),
    "preference.{}": (),
    "preference.rows.{}.label": preferences.CHOICES["rows"],
    "preset.{}": PRESETS,
    "preset_note.{}": PRESETS,
    "rating.{}": ("hint", "ceiling", "repeat"),
    "refused.{}": get_args(Reason),
    "review.{}": (*get_args(get_type_hints(Verdict)["kind"]), "handed"),
    "stats.period.{}": PERIODS,
    "stats.ranking.{}": RANKINGS,
    "stats.{}.any": ("empty", "empty_month"),
    "stats.{}.{}": _EMPTY,
    "suit.{}": {pack.suit_name(suit) for pack in Pack for suit in Suit},
    "tournament.{}": ("cancelled", "lapsed", "gave_up", "best_unknown", "best_line"),
    "tournament.{}.about": FORMATS,
    "tournament.{}.points": FORMATS,
    "turn.{}": _TOLD,
    "{}.name": _MENUS,
    "{}.{}": [
        (section, name)
        for section, names in (("tournament.format", FORMATS), ("weekday", WEEKDAYS), ("repeat", REPEATS))
        for name in names
    ],
    **{
        f"{{}}.{{}}.{part}": [(menu, key(value)) for menu, values in _MENUS.items() for value in values]
        for part in ("label", "note")
    },
}


def _is_key(text):
    return re.fullmatch(r"[\w{}]+(\.[\w{}]+)+", text) and text.partition(".")[0] in (*CATALOGUE, "{}")


def shapes_in_source():
    built = (node for node in _nodes("cogs/**/*.py") if isinstance(node, ast.JoinedStr))
    shapes = ("".join(part.value if isinstance(part, ast.Constant) else "{}" for part in one.values) for one in built)
    return {shape for shape in shapes if _is_key(shape) and not shape.endswith(".toml")}


def all_keys():
    written = {word for node in _nodes("cogs/**/*.py") for word in _words(node) if _is_key(word)}
    written = {word for word in written if not word.endswith("_")}  # the start of a shape
    written |= {key for one in _OCCASIONS for key in (one.label, one.title) if key}
    written -= {"board.png", "rating.png", "policy.language", "tournament.format", "stats.period", "stats.ranking"}
    filled = ((shape, fill if isinstance(fill, tuple) else (fill,)) for shape in SHAPES for fill in SHAPES[shape])
    return written | {shape.format(*fill) for shape, fill in filled}
