"""`/fantan moderate`. The moderator must confirm every action."""

from typing import Any

from bot.community.moderation import ABOUT_PEOPLE, Person, require_moderator
from cogs import buttons
from cogs.actions.tables.invitations import picked_people
from cogs.requests.request import Request
from cogs.screens.common.names import seat_names
from cogs.screens.community import moderation as screens
from cogs.screens.tables.questions import if_ended


async def panel(request: Request, notice: str | None = None) -> None:
    overview = await request.services.moderation.overview(request.caller)
    schedules = await request.services.schedules.in_server(request.caller.guild_id)
    await request.reply.replace(screens.panel(overview, request.say, notice, schedules))


buttons.panel.route(panel)


@buttons.dossier.route
async def dossier(request: Request) -> None:
    found = await request.services.moderation.dossier(request.caller, request.picked_number())
    name = picked_people(request).get(found.user_id) or found.name or request.say("name.unknown")
    await request.reply.replace(screens.person(found, name, request.say))


@buttons.pick_target.route
async def pick_target(request: Request, action: str) -> None:
    await moderate(request, action, request.picked_number(), False)


@buttons.moderate.route
async def moderate(request: Request, action: str, target: int, sure: bool) -> None:
    moderation = request.services.moderation
    require_moderator(request.caller)
    if not sure:
        about = await _described(request, action, target)
        await request.reply.replace(screens.confirm(action, target, request.say, **about))
        return
    effect = None
    if action == "end":
        await moderation.end(request.caller, target)
    else:
        person = await _person(request, target) if action in ABOUT_PEOPLE else Person()
        effect = await moderation.do(request.caller, action, target, person)
    await panel(
        request, request.say.sentences(request.say("moderate.done"), effect and request.say(f"moderate.{effect}"))
    )


async def _person(request: Request, user_id: int) -> Person:
    guild = request.context.bot.get_guild(request.caller.guild_id)
    member = guild and await request.context.departed.member(guild, user_id)
    return Person(member.display_name, member.guild_permissions.manage_guild) if member else Person()


async def _described(request: Request, action: str, target: int) -> dict[str, Any]:
    moderation = request.services.moderation
    if action in ("end", "void"):
        say, look_up = request.say, moderation.game_to_end if action == "end" else moderation.game
        table = await look_up(request.caller, target)
        note = if_ended(table, say) if action == "end" else table.occasion.tournament_id and say("moderate.points_stay")
        return {"number": target, "names": say.listed(seat_names(table, say)), "note": note}
    if action == "undo":
        past = await moderation.past_action(request.caller, target)
        return {"deed": screens.deed(past, f"<@{past['user_id']}>", request.say)}
    return {"number": target, "name": f"<@{target}>", "note": action == "bar" and request.say("moderate.waits")}
