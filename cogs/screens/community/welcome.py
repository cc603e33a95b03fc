"""The bot's one greeting to a server."""

from cogs import buttons
from cogs.screens.common.parts import Screen, controls
from cogs.wording import Words


def hello(say: Words) -> Screen:
    return Screen(say("welcome.hello"), view=controls([buttons.play(say)]))
