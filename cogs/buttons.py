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
from bot.errors import Refused
from bot.game.cards import Move, parse_move
from bot.game.games import GAMES
from bot.stats.rankings import RANKINGS
from bot.stats.service import PERIODS
from bot.stats.totals import is_span
from bot.tables import preferences
from bot.tables.options import CHOICES, Options, from_code
from cogs.wording import Words

PREFIX: Final = "ft"
PRIMARY: Final = ButtonStyle.primary
PLAIN: Final = ButtonStyle.secondary
GO: Final = ButtonStyle.success
DANGER: Final = ButtonStyle.danger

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
AllOptions = Annotated[Options, from_code]
OptionName = Annotated[str, _one_of(("preset", *CHOICES))]
SoloChoice = Annotated[str, _one_of(("level", "cpus", "game"))]
HandLook = Annotated[str, _one_of(("full", "short", "cards", "text"))]
MaybeSuitOrder = Annotated[str | None, _blank_or(_one_of(["".join(order) for order in permutations("SHDC")]))]
MaybeGame = Annotated[str | None, _blank_or(_one_of(GAMES))]
RankingName = Annotated[str, _one_of(RANKINGS)]
Period = Annotated[str, lambda text: text if is_span(text) else _one_of(PERIODS)(text)]
ModeratorsAction = Annotated[str, _one_of(moderation.ACTIONS)]
#: Makes ids unique where two buttons of one message would otherwise have the same id.
Tag = Annotated[str, _one_of(("open", "first", "back", "on", "key", "earlier", "later", "switch", "season"))]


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

    def __init__(self, signature: Callable[_P, None], name: str, label: str, style: ButtonStyle) -> None:
        parameters = inspect.signature(signature).parameters.values()
        self.name, self.label, self.style = name, label, style
        self.readers: tuple[Callable[[str], object], ...] = tuple(p.annotation.__metadata__[0] for p in parameters)
        self.defaults = [p.default for p in parameters if p.default is not p.empty]
        self.handler: Handler | None = None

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


def _define(name: str, label: str = "", style: ButtonStyle = PLAIN) -> Callable[[Callable[_P, None]], Button[_P]]:
    """`label` is a key of the catalogue's `button` section. A menu has none."""

    def define(signature: Callable[_P, None]) -> Button[_P]:
        ALL[name] = defined = Button(signature, name, label, style)
        return defined

    return define


# A hand. `moves` is the number of moves made when the hand was drawn, and is used to detect a stale click.
@_define("move", "pass", PRIMARY)
def move(game: Number, seat: Number, round_: Number, moves: Number, chosen: AnyMove, /) -> None: ...
@_define("foul", "confirm_foul", DANGER)
def foul(game: Number, seat: Number, round_: Number, moves: Number, chosen: AnyMove, /) -> None: ...
@_define("pick")
def pick_card(game: Number, seat: Number, round_: Number, moves: Number, menu: Number, /) -> None: ...
@_define("always", "always_pass")
def always_pass(game: Number, seat: Number, round_: Number, moves: Number, /) -> None: ...
@_define("hint", "hint")
def hint(game: Number, moves: MaybeNumber = None, /) -> None: ...
@_define("hand", "my_hand", PRIMARY)
def my_hand(game: Number, /) -> None: ...
@_define("back", "take_back", PRIMARY)
def take_back(game: Number, /) -> None: ...
@_define("next", "next_round", GO)
def next_round(game: Number, finished: Number, /) -> None: ...
@_define("finish", "finish")
def finish(game: Number, /) -> None: ...


@_define("look")
def hand_look(game: Number, look: HandLook, /) -> None: ...


# The home card, and the screens that it leads to.
@_define("home", "home")
def home() -> None: ...
@_define("more", "more")
def more() -> None: ...
@_define("friends", "friends")
def friends() -> None: ...
@_define("host", "open_table", GO)
def open_table() -> None: ...
@_define("dare", "challenge_anyone")
def challenge_anyone() -> None: ...
@_define("rival")
def pick_rival() -> None: ...
@_define("cup", "tournament")
def call_tournament() -> None: ...
@_define("solo", "choose_game")
def solo(level: AnyLevel, cpus: Number, options: AllOptions, /) -> None: ...
@_define("soloset")
def solo_choice(level: AnyLevel, cpus: Number, options: AllOptions, name: SoloChoice, /) -> None: ...
@_define("solorules", "house_rules")
def solo_rules(level: AnyLevel, cpus: Number, options: AllOptions, /) -> None: ...
@_define("solorule")
def solo_rule(level: AnyLevel, cpus: Number, options: AllOptions, name: OptionName, /) -> None: ...
@_define("sologo", "play", GO)
def solo_play(level: AnyLevel, cpus: Number, options: AllOptions, /) -> None: ...
@_define("mine", "my_games")
def my_games(page: Number, tag: Tag, /) -> None: ...
@_define("past")
def past_game() -> None: ...
@_define("me", "my_stats")
def my_stats() -> None: ...
@_define("prefs", "preferences")
def my_preferences() -> None: ...
@_define("data", "my_data")
def my_data() -> None: ...
@_define("quit", "end_a_game")
def end_a_game() -> None: ...
@_define("setup", "server_settings")
def server_settings() -> None: ...
@_define("mod", "moderate")
def moderators_panel() -> None: ...
@_define("greet")
def greeting_language() -> None: ...


# Starting.
@_define("play", "play", GO)
def play(game: MaybeGame = None, /) -> None: ...
@_define("rematch", "rematch", GO)
def rematch(game: Number, /) -> None: ...
@_define("harder", "harder", PRIMARY)
def harder(game: Number, /) -> None: ...
@_define("easier", "easier")
def easier(game: Number, /) -> None: ...
@_define("anew", "resign", DANGER)
def resign_and_start(game: Number, level: AnyLevel, cpus: Number, private: Flag, options: AllOptions, /) -> None: ...
@_define("retry", "retry")
def retry(game: Number, round_: Number, moves: Number, /) -> None: ...
@_define("swap", "swap")
def swap_hands(game: Number, round_: Number, /) -> None: ...
@_define("post", "share")
def share_result(game: Number, /) -> None: ...


# The daily deal.
@_define("daily", "play", GO)
def daily() -> None: ...
@_define("practise", "practise")
def practise(day: Day, /) -> None: ...
@_define("share", "share", GO)
def share(day: Day, /) -> None: ...
@_define("day", "days_results")
def days_results(day: Day, /) -> None: ...


# Puzzles and lessons.
@_define("puzzle", "next_puzzle", GO)
def puzzle() -> None: ...
@_define("solve", "try_puzzle", GO)
def shared_puzzle(number: Number, suits: MaybeSuitOrder = None, /) -> None: ...
@_define("slip", "fix_slip")
def own_slip(game: Number, /) -> None: ...
@_define("again", "try_again", PRIMARY)
def try_again(game: Number, /) -> None: ...
@_define("pose", "share")
def share_puzzle(game: Number, /) -> None: ...
@_define("learn", "learn")
def learn(lesson: Number, /) -> None: ...


# Finding a game, and ending it early.
@_define("bring", "carry_on", PRIMARY)
def bring(game: Number, /) -> None: ...
@_define("leave", "leave")
def leave(game: Number, /) -> None: ...
@_define("resign", "resign", DANGER)
def resign(game: Number, /) -> None: ...
@_define("end", "yes", DANGER)
def end(game: Number, sure: Flag = False, /) -> None: ...
@_define("agree", "agree_to_end", DANGER)
def agree(game: Number, /) -> None: ...
@_define("withdraw", "withdraw")
def withdraw(game: Number, /) -> None: ...
@_define("claim", "claim", GO)
def claim(game: Number, /) -> None: ...
@_define("exit", "exit")
def ways_out(game: Number, /) -> None: ...


# A lobby or a challenge.
@_define("join", "join", GO)
def join(game: Number, /) -> None: ...
@_define("stand", "leave")
def stand(game: Number, /) -> None: ...
@_define("decline", "decline")
def decline(game: Number, /) -> None: ...
@_define("deal", "deal", PRIMARY)
def deal(game: Number, /) -> None: ...
@_define("cpu")
def add_cpu(game: Number, /) -> None: ...
@_define("remove")
def remove(game: Number, /) -> None: ...
@_define("seat")
def change_seat(game: Number, /) -> None: ...
@_define("same", "same_as_last", PRIMARY)
def same_as_last(game: Number, /) -> None: ...
@_define("afresh", "fresh_start")
def fresh_start(game: Number, /) -> None: ...
@_define("guests", "invite")
def guests(game: Number, /) -> None: ...
@_define("invite")
def invite(game: Number, /) -> None: ...
@_define("only", "invite_only")
def invite_only(game: Number, only: Flag, /) -> None: ...
@_define("options", "house_rules")
def house_rules(game: Number, /) -> None: ...
@_define("option")
def option(game: Number, name: OptionName, /) -> None: ...


# A tournament.
@_define("enter", "join", GO)
def enter(tournament: Number, /) -> None: ...
@_define("drop", "leave")
def drop_out(tournament: Number, sure: Flag = False, /) -> None: ...
@_define("begin", "start", PRIMARY)
def begin(tournament: Number, /) -> None: ...
@_define("compete", "play", GO)
def compete(tournament: Number, /) -> None: ...
@_define("ranks", "standings")
def ranks(tournament: Number, page: Number, tag: Tag, /) -> None: ...
@_define("compare", "my_deals")
def compare(tournament: Number, /) -> None: ...
@_define("manage", "manage")
def manage(tournament: Number, /) -> None: ...
@_define("expel", "remove", DANGER)
def expel(tournament: Number, user: MaybeNumber = None, /) -> None: ...
@_define("calloff", "call_off", DANGER)
def call_off(tournament: Number, sure: Flag, /) -> None: ...
@_define("terms", "house_rules")
def event_rules(tournament: Number, /) -> None: ...
@_define("term")
def event_option(tournament: Number, name: OptionName, /) -> None: ...


@_define("standingscsv", "download_csv")
def download_standings(tournament: Number, /) -> None: ...


# A series of tournaments.
@_define("series", "series")
def series(schedule: Number, tag: Tag, /) -> None: ...
@_define("allseries")
def pick_series() -> None: ...
@_define("retime")
def series_choice(schedule: Number, name: Annotated[str, _one_of(("day", "hour", "minute", "rounds"))], /) -> None: ...
@_define("seriesrules", "house_rules")
def series_rules(schedule: Number, /) -> None: ...
@_define("seriesrule")
def series_rule(schedule: Number, name: OptionName, /) -> None: ...
@_define("stopseries", "stop_series", DANGER)
def stop_series(schedule: Number, sure: Flag, /) -> None: ...


# Moderating.
@_define("panel", "previous")
def panel() -> None: ...
@_define("dossier")
def dossier() -> None: ...
@_define("target")
def pick_target(action: ModeratorsAction, /) -> None: ...
@_define("moderate")
def moderate(action: ModeratorsAction, target: Number, sure: Flag, /) -> None: ...


# Settings and preferences.
@_define("default")
def default(name: OptionName, /) -> None: ...
@_define("where", "where")
def where() -> None: ...
@_define("policy")
def switch(name: Annotated[str, _one_of(policy.SWITCHES)], /) -> None: ...
@_define("tongue")
def server_language() -> None: ...
@_define("channels")
def channels() -> None: ...
@_define("bulletin")
def daily_channel() -> None: ...
@_define("crown")
def champion_role() -> None: ...
@_define("makerole", "make_role")
def make_role() -> None: ...
@_define("prefer")
def prefer(name: Annotated[str, _one_of(("language", *preferences.CHOICES))], /) -> None: ...


# Looking things up.
@_define("rules", "how_to_play")
def rules(game: MaybeNumber = None, /) -> None: ...
@_define("stats", "next")
def stats(
    owner: Number,
    by: RankingName,
    period: Period,
    page: Number,
    tag: Tag,
    game: MaybeGame = None,
    day: MaybeDay = None,
    /,
) -> None: ...
@_define("csv", "download_csv")
def download_board(by: RankingName, period: Period, game: MaybeGame = None, day: MaybeDay = None, /) -> None: ...
@_define("rank")
def rank(owner: Number, period: Period, game: MaybeGame = None, /) -> None: ...
@_define("filter")
def filter_games(owner: Number, by: RankingName, period: Period, /) -> None: ...
@_define("review", "review")
def review(game: Number, round_: Number, step: Number, tag: Tag, /) -> None: ...
@_define("position", "share")
def share_position(game: Number, round_: Number, step: Number, /) -> None: ...
@_define("record", "record")
def record(game: Number, /) -> None: ...


# Privacy.
@_define("export", "download")
def export() -> None: ...
@_define("forget", "erase", DANGER)
def forget() -> None: ...
@_define("erase", "confirm_erase", DANGER)
def erase(user: Number, /) -> None: ...
@_define("cancel", "cancel")
def cancel() -> None: ...
