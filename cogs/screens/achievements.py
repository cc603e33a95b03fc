"""Achievements: their page, and what the home card, a result and a player's page say of them."""

from typing import Final

from bot.achievements.goals import ACHIEVEMENTS, Achievement
from bot.achievements.record import Feats, Record
from bot.cpu.rivals import Rival
from cogs import buttons
from cogs.screens.common.names import rival_name
from cogs.screens.common.parts import Control, Screen, layout, paragraphs, small
from cogs.wording import Words

_MOST_EARLIER: Final = 3
_MOST_SHOWN_OFF: Final = 3


def described(one: Achievement, say: Words) -> str:
    name = rival_name(one.rival, say) if one.rival else one.game and say(f"game.{one.game}.name")
    return say(f"achievement.{one.kind}", name=name, count=one.goal)


def _with_face(one: Achievement, say: Words) -> str:
    return f"{'🪜' if one.rival else one.face} {described(one, say)}"  # a rival's face is beside its name


def goal_line(one: Achievement, record: Record, streak: int, say: Words) -> str:
    return f"{described(one, say)} `{record.progress(one, streak)}/{one.goal}`"


def _ticked(one: Achievement, say: Words) -> str:
    return f"✅ {_with_face(one, say)}"


def announced(record: Record, game: Feats, say: Words) -> list[str]:
    """What a game earned, and then what was earned in games whose results the person was not shown."""
    told = [one for one in record.earned if one.name in game.told.split()]
    new = [one for one in told if record.earned[one] is game]
    earlier, lines = [one for one in told if one not in new], []
    if new:
        lines += [say("achievements.new", count=len(new)), *(_ticked(one, say) for one in new)]
    if any(one.rival for one in new) and all(one in record.earned for one in ACHIEVEMENTS if one.rival):
        lines.append(say("achievements.top"))
    if earlier:
        lines += [say("achievements.earlier"), *(_ticked(one, say) for one in earlier[:_MOST_EARLIER])]
        lines[-1] += f" (+{len(earlier) - _MOST_EARLIER})" * (len(earlier) > _MOST_EARLIER)
    return lines


def tally(record: Record, say: Words) -> str:
    return say("achievements.tally", earned=len(record.earned), total=len(ACHIEVEMENTS))


def proudest(record: Record, say: Words) -> list[str]:
    """The highest rung of the ladder, and the hardest of the rest."""
    rungs, others = ([one for one in record.earned if bool(one.rival) is wanted] for wanted in (True, False))
    return [_ticked(one, say) for one in [*rungs[-1:], *reversed(others)][:_MOST_SHOWN_OFF]]


def climb_button(rival: Rival, after_game: int | None, say: Words) -> Control:
    return buttons.climb.but(name=rival_name(rival, say))(say, rival, after_game)


def page(record: Record, streak: int, say: Words) -> Screen:
    def line(one: Achievement) -> str:
        if one in record.earned:
            return _ticked(one, say)
        return f"-# {goal_line(one, record, streak, say) if one.goal > 1 else described(one, say)}"

    goals = sorted((one for one in ACHIEVEMENTS if not one.rival), key=lambda one: one not in record.earned)
    text = paragraphs(
        [f"### {tally(record, say)}", *map(line, goals)],
        [say("achievements.ladder"), *(line(one) for one in ACHIEVEMENTS if one.rival)],
        small(say("achievements.which_count")),
    )
    onward = [climb_button(record.next_rival, None, say)] if record.next_rival else []
    return layout(text, [*onward, buttons.home(say)])
