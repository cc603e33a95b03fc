"""Seeing, downloading and erasing one's own data."""

import gzip
from functools import partial

from bot.errors import Refused
from cogs import buttons
from cogs.desk import Ask
from cogs.screens import questions
from cogs.screens.parts import Attachment, Screen, layout


async def privacy(ask: Ask) -> None:
    settings = ask.desk.bot.settings
    await ask.reply.private(questions.privacy(settings.contact, settings.forget_after_days, say=ask.say))


@buttons.export.route
async def export(ask: Ask) -> None:
    data = await ask.services.privacy.export(ask.caller)
    if len(data) < ask.interaction.filesize_limit:
        file = Attachment("fantan-data.json", lambda: data)
    else:
        file = Attachment("fantan-data.json.gz", partial(gzip.compress, data))
    await ask.reply.private(Screen(ask.say("privacy.file"), attachment=file))


@buttons.forget.route
async def ask_to_erase(ask: Ask) -> None:
    await ask.reply.replace(questions.confirm_erasure(ask.caller.id, ask.say))


@buttons.erase.route
async def erase(ask: Ask, user_id: int) -> None:
    if user_id != ask.caller.id:
        raise Refused("not_yours")
    entered = await ask.services.tournaments.entered_by(user_id)
    for table in await ask.services.privacy.erase(ask.caller):
        ask.touch(table)
    ask.services.tournaments.person_erased(entered)
    await ask.reply.replace(layout(ask.say("privacy.erased")))


@buttons.cancel.route
async def cancel(ask: Ask) -> None:
    await ask.reply.replace(layout(ask.say("done.cancelled")))
