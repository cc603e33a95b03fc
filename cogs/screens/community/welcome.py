"""The bot's one greeting to a server, and its answer to anyone who speaks to it."""

from bot.cpu import expert
from cogs import buttons
from cogs.screens.common.parts import Screen, controls
from cogs.screens.menus import Choice, menu_row
from cogs.wording import Words, language_names


def hello(say: Words) -> Screen:
    languages = [Choice(code, name) for code, name in language_names().items()]
    choice = menu_row(say("welcome.language"), languages, buttons.greeting_language.id(), say.code)
    daily = [] if expert.loader.why_unavailable() else [buttons.daily_here(say)]
    return Screen(say("welcome.hello"), view=controls([buttons.play(say), buttons.home(say)], daily, choice))


def answer(say: Words) -> Screen:
    return Screen(say("welcome.answer"), view=controls([buttons.play(say), buttons.home(say)]))
