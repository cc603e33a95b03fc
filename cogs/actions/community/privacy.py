"""Seeing, downloading and erasing one's own data."""

import gzip
from functools import partial

from bot.errors import Refused
from cogs import buttons
from cogs.requests.request import Request
from cogs.screens.common.parts import Attachment, Screen, layout
from cogs.screens.community import privacy as screens


async def privacy(request: Request) -> None:
    settings = request.context.bot.settings
    await request.reply.private(screens.privacy(settings.contact, settings.forget_after_days, say=request.say))


@buttons.export.route
async def export(request: Request) -> None:
    data = await request.services.privacy.export(request.caller)
    if len(data) < request.interaction.filesize_limit:
        file = Attachment("fantan-data.json", lambda: data)
    else:
        file = Attachment("fantan-data.json.gz", partial(gzip.compress, data))
    await request.reply.private(Screen(request.say("privacy.file"), attachment=file))


@buttons.forget.route
async def ask_to_erase(request: Request) -> None:
    await request.reply.replace(screens.confirm_erasure(request.caller.id, request.say))


@buttons.erase.route
async def erase(request: Request, user_id: int) -> None:
    if user_id != request.caller.id:
        raise Refused("not_yours")
    await request.services.privacy.erase(request.caller)
    await request.reply.replace(layout(request.say("privacy.erased")))


@buttons.cancel.route
async def cancel(request: Request) -> None:
    await request.reply.replace(layout(request.say("done.cancelled")))
