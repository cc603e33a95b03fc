"""Every button and menu, each defined once: its id, the arguments that the id carries, its label and its route.

An id is `ft:<name>:<argument>…` and holds all that a click needs, so old buttons outlive restarts and releases.
A new argument therefore goes last, with a default. Only a move button's id may end in a move.
"""

import inspect
import re
from collections.abc import Awaitable, Callable, Collection
from datetime import date
from itertools import permutations
from typing import Annotated, Any, Concatenate, Final, Generic, ParamSpec, TypeVar

from discord import ButtonStyle, PartialEmoji, ui

from bot.community import moderation, policy
from bot.cpu.levels import Level
from bot.cpu.rivals import RIVALS, Rival
from bot.errors import Refused
from bot.game.cards import Move, parse_move
from bot.game.games import GAMES
from bot.game.rules import PRESETS
from bot.stats.rankings import RANKINGS
from bot.stats.service import PERIODS
from bot.stats.totals import is_span
from bot.tables import preferences
from bot.tables.options import CHOICES, FORMS, Options, from_code
from cogs.wording import Words

PREFIX: Final = "ft"
PRIMARY: Final = ButtonStyle.primary
PLAIN: Final = ButtonStyle.secondary
GO: Final = ButtonStyle.success
DANGER: Final = ButtonStyle.danger
#: The pages of the two editors. Where an id names an option, it can name one of these instead.
FRONT: Final = "front"
RULE_PAGES: Final = (FRONT, "of_play", "of_score", "of_table")
PREFERENCE_PAGES: Final = (FRONT, "of_hand", "of_moves", "of_others")

_P = ParamSpec("_P")
_T = TypeVar("_T")
Handler = Callable[..., Awaitable[None]]
# `Request` is defined in a layer above this one, so the type variable `_T` stands in for it.
_Action = Callable[Concatenate[_T, _P], Awaitable[None]]


def _number(text: str) -> int:
    if not re.fullmatch("[0-9]{1,19}", text) or int(text) >= 2**63:
        raise ValueError(text)
    return int(text)


def _one_of(choices: Collection[str]) -> Callable[[str], str]:
    def check(text: str) -> str:
        if text not in choices:
            raise ValueError(text)
        return text

    return check


def _blank_or(read: Callable[[str], _T]) -> Callable[[str], _T | None]:
    return lambda text: read(text) if text else None


# Each kind of argument, with the function that reads it back from an id.
Number = Annotated[int, _number]
MaybeNumber = Annotated[int | None, _blank_or(_number)]
Flag = Annotated[bool, lambda text: _one_of(("False", "True"))(text) == "True"]
Day = Annotated[date, date.fromisoformat]
MaybeDay = Annotated[date | None, _blank_or(date.fromisoformat)]
AnyMove = Annotated[Move, parse_move]
AnyLevel = Annotated[Level, Level]
AnyRival = Annotated[Rival, RIVALS.__getitem__]
MaybeRival = Annotated[Rival | None, _blank_or(RIVALS.__getitem__)]
AllOptions = Annotated[Options, from_code]
OptionName = Annotated[str, _one_of(("preset", *CHOICES, *RULE_PAGES))]
SoloChoice = Annotated[str, _one_of(("level", "cpus", "game"))]
HandLook = Annotated[str, _one_of(("full", "short", "cards", "text"))]
MaybeSuitOrder = Annotated[str | None, _blank_or(_one_of(["".join(order) for order in permutations("SHDC")]))]
MaybeGame = Annotated[str | None, _blank_or(_one_of(GAMES))]
MaybeForm = Annotated[str | None, _blank_or(_one_of(FORMS))]
MaybePreset = Annotated[str | None, _blank_or(_one_of(PRESETS))]
RankingName = Annotated[str, _one_of(RANKINGS)]
Period = Annotated[str, lambda text: text if is_span(text) else _one_of(PERIODS)(text)]
ModeratorsAction = Annotated[str, _one_of(moderation.ACTIONS)]
#: Makes ids unique where two buttons of one message would otherwise have the same id.
Tag = Annotated[str, _one_of(("open", "first", "back", "on", "key", "earlier", "later", "switch", "season", "more"))]


def write_id(name: str, *arguments: object) -> str:
    texts = (one.code() if isinstance(one, Options) else "" if one is None else str(one) for one in arguments)
    return ":".join((PREFIX, name, *texts)).rstrip(":")


class Face(ui.Button[Any]):
    """A discord.py button, ready to add to a view."""

    def __init__(
        self, label: str, custom_id: str, style: ButtonStyle, enabled: bool, emoji: PartialEmoji | None = None
    ) -> None:
        super().__init__(label=label, custom_id=custom_id, style=style, disabled=not enabled, emoji=emoji)


class Button(Generic[_P]):
    """Call it with the reader's language and its arguments to draw a button. `route` sets the action of a click."""

    def __init__(self, signature: Callable[_P, None], name: str, label: str = "", style: ButtonStyle = PLAIN) -> None:
        """`label` is a key of the catalogue's `button` section. A menu has none."""
        parameters = inspect.signature(signature).parameters.values()
        self.name, self.label, self.style = name, label, style
        self.readers: tuple[Callable[[str], object], ...] = tuple(p.annotation.__metadata__[0] for p in parameters)
        self.defaults = [p.default for p in parameters if p.default is not p.empty]
        self.handler: Handler | None = None
        ALL[name] = self

    def id(self, *args: _P.args, **kwargs: _P.kwargs) -> str:
        return write_id(self.name, *args)

    def __call__(self, say: Words, /, *args: _P.args, **kwargs: _P.kwargs) -> ui.Button[Any]:
        return self.but()(say, *args, **kwargs)

    def but(
        self, label: str | None = None, *, style: ButtonStyle | None = None, enabled: bool = True, **values: object
    ) -> Callable[Concatenate[Words, _P], ui.Button[Any]]:
        """Return a function that draws this button with another label key, another style, or disabled."""

        def draw(say: Words, /, *args: _P.args, **kwargs: _P.kwargs) -> ui.Button[Any]:
            text, custom_id = say(f"button.{label or self.label}", **values), self.id(*args, **kwargs)
            return Face(text, custom_id, style or self.style, enabled)

        return draw

    def route(self, handler: _Action[_T, _P]) -> _Action[_T, _P]:
        self.handler = handler
        return handler


ALL: Final[dict[str, Button[Any]]] = {}


def read_id(custom_id: str) -> tuple[Button[Any], list[object]]:
    """Return the button and the arguments that a custom id names, or raise Refused."""
    try:
        prefix, name, *texts = custom_id.split(":")
        found = ALL[name]
        missing = len(found.readers) - len(texts)
        if prefix == PREFIX and 0 <= missing <= len(found.defaults):
            given = [read(text) for read, text in zip(found.readers, texts, strict=False)]
            return found, given + found.defaults[len(found.defaults) - missing :]
    except (ValueError, KeyError):
        pass
    raise Refused("bad_button")


# The arguments that an id can carry. Only the signatures are used.
def _game(game: Number, /) -> None: ...
def _nothing() -> None: ...
def _day(day: Day, /) -> None: ...
def _tournament(tournament: Number, /) -> None: ...
def _schedule(schedule: Number, /) -> None: ...
def _move(game: Number, seat: Number, round_: Number, moves: Number, chosen: AnyMove, /) -> None: ...
def _pick_card(game: Number, seat: Number, round_: Number, moves: Number, menu: Number, /) -> None: ...
def _always_pass(game: Number, seat: Number, round_: Number, moves: Number, /) -> None: ...
def _always_play(game: Number, seat: Number, chosen: AnyMove, round_: Number, moves: Number, /) -> None: ...
def _round(game: Number, round_: Number, /) -> None: ...
def _alerts(on: Flag, /) -> None: ...
def _figures(user: Number, period: Period, game: MaybeForm = None, /) -> None: ...
def _hint(game: Number, moves: MaybeNumber = None, /) -> None: ...
def _next_round(game: Number, finished: Number, /) -> None: ...
def _hand_look(game: Number, look: HandLook, /) -> None: ...
def _solo_setup(level: AnyLevel, cpus: Number, options: AllOptions, /) -> None: ...
def _solo_choice(level: AnyLevel, cpus: Number, options: AllOptions, name: SoloChoice, /) -> None: ...
def _solo_rule(level: AnyLevel, cpus: Number, options: AllOptions, name: OptionName, /) -> None: ...
def _my_games(page: Number, tag: Tag, /) -> None: ...
def _play(game: MaybeGame = None, preset: MaybePreset = None, /) -> None: ...
def _resign_and_start(
    game: Number, level: AnyLevel, cpus: Number, private: Flag, options: AllOptions, rival: MaybeRival = None, /
) -> None: ...
def _climb(rival: AnyRival, after_game: MaybeNumber = None, /) -> None: ...
def _achievements(tag: Tag, /) -> None: ...
def _retry(game: Number, round_: Number, moves: Number, /) -> None: ...
def _shared_puzzle(number: Number, suits: MaybeSuitOrder = None, /) -> None: ...
def _learn(lesson: Number, /) -> None: ...
def _end(game: Number, sure: Flag = False, /) -> None: ...
def _invite_only(game: Number, only: Flag, /) -> None: ...
def _option(game: Number, name: OptionName, /) -> None: ...
def _drop_out(tournament: Number, sure: Flag = False, /) -> None: ...
def _ranks(tournament: Number, page: Number, tag: Tag, /) -> None: ...
def _expel(tournament: Number, user: MaybeNumber = None, /) -> None: ...
def _call_off(tournament: Number, sure: Flag, /) -> None: ...
def _event_option(tournament: Number, name: OptionName, /) -> None: ...
def _series(schedule: Number, tag: Tag, /) -> None: ...
def _series_choice(schedule: Number, name: Annotated[str, _one_of(("day", "hour", "minute", "rounds"))], /) -> None: ...
def _series_rule(schedule: Number, name: OptionName, /) -> None: ...
def _stop_series(schedule: Number, sure: Flag, /) -> None: ...
def _pick_target(action: ModeratorsAction, /) -> None: ...
def _moderate(action: ModeratorsAction, target: Number, sure: Flag, /) -> None: ...
def _default(name: OptionName, /) -> None: ...
def _switch(name: Annotated[str, _one_of(policy.SWITCHES)], /) -> None: ...
def _prefer(name: Annotated[str, _one_of(("language", *preferences.CHOICES, *PREFERENCE_PAGES))], /) -> None: ...
def _rules(game: MaybeNumber = None, /) -> None: ...
def _stats(
    owner: Number,
    by: RankingName,
    period: Period,
    page: Number,
    tag: Tag,
    game: MaybeForm = None,
    day: MaybeDay = None,
    /,
) -> None: ...
def _download_board(by: RankingName, period: Period, game: MaybeForm = None, day: MaybeDay = None, /) -> None: ...
def _rank(owner: Number, period: Period, game: MaybeForm = None, /) -> None: ...
def _filter_games(owner: Number, by: RankingName, period: Period, /) -> None: ...
def _review(game: Number, round_: Number, step: Number, tag: Tag, /) -> None: ...
def _share_position(game: Number, round_: Number, step: Number, /) -> None: ...
def _erase(user: Number, /) -> None: ...


# A hand. `moves` is the number of moves made when the hand was drawn, and is used to detect a stale click.
move = Button(_move, "move", "pass", PRIMARY)
foul = Button(_move, "foul", "confirm_foul", DANGER)
pick_card = Button(_pick_card, "pick")
always_pass = Button(_always_pass, "always", "always_pass")
always_play = Button(_always_play, "onlycard", "always_play")
hint = Button(_hint, "hint", "hint")
my_hand = Button(_game, "hand", "my_hand", PRIMARY)
take_back = Button(_game, "back", "take_back", PRIMARY)
next_round = Button(_next_round, "next", "next_round", GO)
finish = Button(_game, "finish", "finish")
hand_look = Button(_hand_look, "look")

# The home card, and the screens that it leads to.
home = Button(_nothing, "home", "home")
more = Button(_nothing, "more", "more")
friends = Button(_nothing, "friends", "friends")
open_table = Button(_nothing, "host", "open_table", GO)
challenge_anyone = Button(_nothing, "dare", "challenge_anyone")
pick_rival = Button(_nothing, "rival")
call_tournament = Button(_nothing, "cup")
plan_tournament = Button(_nothing, "plan", "tournament")
alerts = Button(_alerts, "alerts", "alerts_on")
solo = Button(_solo_setup, "solo", "choose_game")
solo_choice = Button(_solo_choice, "soloset")
solo_rules = Button(_solo_setup, "solorules", "house_rules")
solo_rule = Button(_solo_rule, "solorule")
solo_play = Button(_solo_setup, "sologo", "play", GO)
my_games = Button(_my_games, "mine", "my_games")
past_game = Button(_nothing, "past")
achievements = Button(_achievements, "goals", "achievements")
my_stats = Button(_nothing, "me", "my_stats")
my_preferences = Button(_nothing, "prefs", "preferences")
my_data = Button(_nothing, "data", "my_data")
end_a_game = Button(_nothing, "quit", "end_a_game")
server_settings = Button(_nothing, "setup", "server_settings")
moderators_panel = Button(_nothing, "mod", "moderate")
greeting_language = Button(_nothing, "greet")
daily_here = Button(_nothing, "posthere", "daily_here")

# Starting.
play = Button(_play, "play", "play", GO)
rematch = Button(_game, "rematch", "rematch", GO)
harder = Button(_game, "harder", "harder", PRIMARY)
easier = Button(_game, "easier", "easier")
climb = Button(_climb, "climb", "climb")
resign_and_start = Button(_resign_and_start, "anew", "resign", DANGER)
retry = Button(_retry, "retry", "retry")
swap_hands = Button(_round, "swap", "swap")
share_result = Button(_game, "post", "share")

# The daily deal.
daily = Button(_nothing, "daily", "play", GO)
practise = Button(_day, "practise", "practise")
share = Button(_day, "share", "share", GO)
days_results = Button(_day, "day", "days_results")

# Puzzles and lessons.
puzzle = Button(_nothing, "puzzle", "next_puzzle", GO)
shared_puzzle = Button(_shared_puzzle, "solve", "try_puzzle", GO)
own_slip = Button(_game, "slip", "fix_slip")
try_again = Button(_game, "again", "try_again", PRIMARY)
share_puzzle = Button(_game, "pose", "share")
learn = Button(_learn, "learn", "learn")

# Finding a game, and ending it early.
bring = Button(_game, "bring", "carry_on", PRIMARY)
leave = Button(_game, "leave", "leave")
resign = Button(_game, "resign", "resign", DANGER)
end = Button(_end, "end", "yes", DANGER)
agree = Button(_game, "agree", "agree_to_end", DANGER)
withdraw = Button(_game, "withdraw", "withdraw")
claim = Button(_game, "claim", "claim", GO)
ways_out = Button(_game, "exit", "exit")

# A lobby or a challenge.
join = Button(_game, "join", "join", GO)
sit = Button(_game, "sit", "join", GO)
leave_queue = Button(_game, "unqueue", "leave_queue")
set_up = Button(_game, "arrange", "set_up")
stand = Button(_game, "stand", "leave")
decline = Button(_game, "decline", "decline")
deal = Button(_game, "deal", "deal", PRIMARY)
add_cpu = Button(_game, "cpu")
remove = Button(_game, "remove")
change_seat = Button(_game, "seat")
same_as_last = Button(_game, "same", "same_as_last", PRIMARY)
running_score = Button(_game, "tally", "running_score")
fresh_start = Button(_game, "afresh", "fresh_start")
guests = Button(_game, "guests", "invite")
invite = Button(_game, "invite")
invite_only = Button(_invite_only, "only", "invite_only")
house_rules = Button(_game, "options", "house_rules")
option = Button(_option, "option")

# A tournament.
enter = Button(_tournament, "enter", "join", GO)
drop_out = Button(_drop_out, "drop", "leave")
begin = Button(_tournament, "begin", "start", PRIMARY)
compete = Button(_tournament, "compete", "play", GO)
ranks = Button(_ranks, "ranks", "standings")
compare = Button(_tournament, "compare", "my_deals")
manage = Button(_tournament, "manage", "manage")
rename = Button(_tournament, "rename", "rename")
set_start = Button(_tournament, "when", "set_start")
expel = Button(_expel, "expel", "remove", DANGER)
call_off = Button(_call_off, "calloff", "call_off", DANGER)
play_on = Button(_tournament, "playon", "withdraw")
event_rules = Button(_tournament, "terms", "house_rules")
event_option = Button(_event_option, "term")
download_standings = Button(_tournament, "standingscsv", "download_csv")

# A series of tournaments.
series = Button(_series, "series", "series")
every_time = Button(_tournament, "regular", "every_time")
not_every_time = Button(_schedule, "irregular", "not_every_time")
rename_series = Button(_schedule, "renameseries", "rename")
pick_series = Button(_nothing, "allseries")
series_choice = Button(_series_choice, "retime")
series_rules = Button(_schedule, "seriesrules", "house_rules")
series_rule = Button(_series_rule, "seriesrule")
stop_series = Button(_stop_series, "stopseries", "stop_series", DANGER)

# Moderating.
panel = Button(_nothing, "panel", "previous")
dossier = Button(_nothing, "dossier")
pick_target = Button(_pick_target, "target")
moderate = Button(_moderate, "moderate")

# Settings and preferences.
default = Button(_default, "default")
where = Button(_nothing, "where", "where")
switch = Button(_switch, "policy")
server_language = Button(_nothing, "tongue")
channels = Button(_nothing, "channels")
daily_channel = Button(_nothing, "bulletin")
champion_role = Button(_nothing, "crown")
make_role = Button(_nothing, "makerole", "make_role")
prefer = Button(_prefer, "prefer")

# Looking things up.
rules = Button(_rules, "rules", "how_to_play")
stats = Button(_stats, "stats", "next")
download_board = Button(_download_board, "csv", "download_csv")
figures = Button(_figures, "figures", "figures")
rank = Button(_rank, "rank")
filter_games = Button(_filter_games, "filter")
review = Button(_review, "review", "review")
share_position = Button(_share_position, "position", "share")
round_extras = Button(_round, "extras", "more")
record = Button(_game, "record", "record")

# Privacy.
export = Button(_nothing, "export", "download")
forget = Button(_nothing, "forget", "erase", DANGER)
erase = Button(_erase, "erase", "confirm_erase", DANGER)
cancel = Button(_nothing, "cancel", "cancel")
