"""Achievements: their page, and what the home card, a result and a player's page say of them."""

from bot.achievements.goals import ACHIEVEMENTS, Achievement
from bot.achievements.record import Record
from bot.cpu.rivals import Rival
from cogs import buttons
from cogs.screens.common.names import rival_name
from cogs.screens.common.parts import Control, Screen, layout, paragraphs, small
from cogs.wording import Words


def described(one: Achievement, say: Words) -> str:
    name = rival_name(one.rival, say) if one.rival else one.game and say(f"game.{one.game}.name")
    return say(f"achievement.{one.kind}", name=name, count=one.goal)


def _with_face(one: Achievement, say: Words) -> str:
    return f"{'🪜' if one.rival else one.face} {described(one, say)}"  # a rival's face is beside its name


def goal_line(one: Achievement, record: Record, streak: int, say: Words) -> str:
    return f"{described(one, say)} `{record.progress(one, streak)}/{one.goal}`"


def newly_earned(record: Record, game_id: int, say: Words) -> list[str]:
    earned = [_with_face(one, say) for one in record.earned_in(game_id)]
    return [say("achievements.new", count=len(earned)), *earned] if earned else []


def tally(record: Record, say: Words) -> str:
    return say("achievements.tally", earned=len(record.earned), total=len(ACHIEVEMENTS))


def faces(record: Record) -> str:
    return " ".join(one.face for one in record.earned)


def climb_button(rival: Rival, after_game: int | None, say: Words) -> Control:
    return buttons.climb.but(name=rival_name(rival, say))(say, rival, after_game)


def page(record: Record, streak: int, say: Words) -> Screen:
    def line(one: Achievement) -> str:
        if one in record.earned:
            return f"✅ {_with_face(one, say)}"
        return f"-# {goal_line(one, record, streak, say) if one.goal > 1 else described(one, say)}"

    goals = sorted((one for one in ACHIEVEMENTS if not one.rival), key=lambda one: one not in record.earned)
    text = paragraphs(
        [f"### {tally(record, say)}", *map(line, goals)],
        [say("achievements.ladder"), *(line(one) for one in ACHIEVEMENTS if one.rival)],
        small(say("achievements.which_count")),
    )
    onward = [climb_button(record.next_rival, None, say)] if record.next_rival else []
    return layout(text, [*onward, buttons.home(say)])
