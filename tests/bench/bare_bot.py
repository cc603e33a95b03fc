"""The yardstick for CPU time: a discord.py bot that only answers each click with the same 27 buttons."""

import os

import discord
import yarl

from bot.game.cards import DECK

discord.http.Route.BASE = os.environ["DISCORD_API_URL"]
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["DISCORD_GATEWAY_URL"])
client = discord.Client(intents=discord.Intents(guilds=True), max_messages=None)
NAMES = [*map(str, DECK[::2]), "pass"]


def hand():
    view = discord.ui.LayoutView(timeout=None)
    view.add_item(discord.ui.TextDisplay("Your turn"))
    for start in range(0, len(NAMES), 5):
        buttons = (discord.ui.Button(label=name, custom_id=f"bare:{name}") for name in NAMES[start : start + 5])
        view.add_item(discord.ui.ActionRow(*buttons))
    view.stop()
    return view


@client.event
async def on_interaction(interaction):
    if interaction.message:
        await interaction.response.edit_message(view=hand())
    else:
        await interaction.response.send_message(view=hand(), ephemeral=True)


if __name__ == "__main__":
    client.run(os.environ["DISCORD_TOKEN"], log_handler=None)
