"""Asking to hear of a server's open tables, and to stop."""

from cogs import buttons
from cogs.requests.request import Request
from cogs.screens.tables.alerts import switched


@buttons.alerts.route
async def switch(request: Request, on: bool) -> None:
    alerts, caller = request.services.alerts, request.caller
    await (alerts.turn_on(caller) if on else alerts.turn_off(caller.guild_id, caller.id))
    await request.reply.replace(switched(request.say, on=on))
