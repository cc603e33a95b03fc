"""The bot's token: asking for it, and logging in with it."""

import getpass
import sys
from contextlib import suppress
from typing import Final

import discord

from bot.cli.exits import BAD_CONFIGURATION, Stop
from bot.runtime.envfile import save_setting
from bot.runtime.settings import ENV_FILE, Settings, clean_token

_HOW_TO_GET_A_TOKEN: Final = """\
Fan-Tan needs a Discord bot token. Getting one is free and takes two minutes:

  1. Open https://discord.com/developers/applications and choose New Application.
  2. On its Bot page, choose Reset Token, then Copy.

To try the game first, with no token and no Discord account, press Enter and run: fantan demo (or make demo)
"""


def require_token(settings: Settings) -> str:
    if settings.discord_token is None:
        misnamed = ENV_FILE.with_name(".env.txt")
        raise Stop(
            f"DISCORD_TOKEN is not set. Put DISCORD_TOKEN=your-token in {ENV_FILE.resolve()} or in the "
            "environment, or run fantan at a terminal to be guided. To play without one: fantan demo"
            + (f"\nThere is a {misnamed} here: rename it to {ENV_FILE}." if misnamed.exists() else ""),
            BAD_CONFIGURATION,
        )
    return settings.discord_token.get_secret_value()


def ask_for_token() -> None:
    print(_HOW_TO_GET_A_TOKEN)
    with suppress(EOFError):
        while pasted := getpass.getpass("Paste the token (it will not show), then press Enter: ").strip():
            if pasted.isdecimal():
                print("That is the application's id. The token is on the Bot page, and has dots in it.")
                continue
            try:
                token = clean_token(pasted)
            except ValueError as error:
                print(f"That {error}.")
                continue
            save_setting(ENV_FILE, "DISCORD_TOKEN", token)
            secrecy = ". Keep that folder private" if sys.platform == "win32" else ", which only you can read"
            print(f"Saved in {ENV_FILE.resolve()}{secrecy}.")
            return


async def log_in(client: discord.Client, token: str) -> None:
    try:
        await client.login(token)
    except (TypeError, KeyError) as error:
        if client.user:
            raise
        raise ConnectionError("something else answered in its place") from error
