"""How to play, in one screen."""

import discord

from bot.game.cards import parse_card
from bot.game.layout import Layout
from cogs.screens.cards import board_picture
from cogs.screens.parts import GREEN, Screen
from cogs.wording import say


def guide() -> Screen:
    example = Layout()
    for end in ("5S", "9S", "7H", "JD"):
        example = example.reaching(parse_card(end))
    picture = board_picture(example, [])
    embed = discord.Embed(title=say("rules.title"), description=say("rules.text"), colour=GREEN)
    embed.add_field(name=say("rules.tactics_title"), value=say("rules.tactics"))
    return Screen(embed=embed.set_image(url=picture.url).set_footer(text=say("rules.footer")), attachment=picture)
