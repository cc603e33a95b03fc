"""The bot's one greeting to a server, and its answer to anyone who speaks to it."""

import discord

from cogs import buttons
from cogs.screens.common.parts import Screen, controls, menu
from cogs.wording import Words, language_names


def hello(say: Words) -> Screen:
    languages = [discord.SelectOption(label=name, value=code) for code, name in language_names().items()]
    choice = menu(say("welcome.language"), languages, buttons.greeting_language.id(), say.code)
    return Screen(say("welcome.hello"), view=controls([buttons.play(say), buttons.home(say)], [choice]))


def answer(say: Words) -> Screen:
    return Screen(say("welcome.answer"), view=controls([buttons.play(say), buttons.home(say)]))
