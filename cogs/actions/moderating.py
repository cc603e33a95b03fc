"""`/fantan moderate`. Every action is asked about first."""

from typing import Any

from bot.community.moderation import require_moderator
from bot.errors import Refused
from cogs import buttons
from cogs.actions.inviting import picked_people
from cogs.desk import Ask
from cogs.screens import moderation as screens
from cogs.screens.names import seat_names
from cogs.screens.questions import if_ended


@buttons.panel.route
async def panel(ask: Ask) -> None:
    await ask.reply.replace(screens.panel(await ask.services.moderation.overview(ask.caller), ask.say))


def _picked(ask: Ask) -> int:
    if not ask.choice.isdecimal() or int(ask.choice) >= 2**63:
        raise Refused("bad_option")
    return int(ask.choice)


@buttons.dossier.route
async def dossier(ask: Ask) -> None:
    found = await ask.services.moderation.dossier(ask.caller, _picked(ask))
    name = picked_people(ask).get(found.user_id) or found.name or ask.say("name.unknown")
    await ask.reply.replace(screens.person(found, name, ask.say))


@buttons.pick_target.route
async def pick_target(ask: Ask, action: str) -> None:
    await moderate(ask, action, _picked(ask), False)


@buttons.moderate.route
async def moderate(ask: Ask, action: str, target: int, sure: bool) -> None:
    moderation = ask.services.moderation
    require_moderator(ask.caller)
    if not sure:
        await ask.reply.replace(screens.confirm(action, target, ask.say, **await _described(ask, action, target)))
        return
    if action == "end":
        ask.touch(await moderation.end(ask.caller, target))
    else:
        await moderation.do(ask.caller, action, target)
    await ask.reply.replace(screens.panel(await moderation.overview(ask.caller), ask.say, ask.say("moderate.done")))


async def _described(ask: Ask, action: str, target: int) -> dict[str, Any]:
    moderation = ask.services.moderation
    if action in ("end", "void"):
        table, say = await moderation.game(ask.caller, target), ask.say
        note = if_ended(table, say) if action == "end" else table.fixture and say("moderate.points_stay")
        return {"number": target, "names": say.listed(seat_names(table, say)), "note": note}
    if action == "undo":
        past = await moderation.past_action(ask.caller, target)
        return {"deed": screens.deed(past, f"<@{past['user_id']}>", ask.say)}
    return {"number": target, "name": f"<@{target}>"}
