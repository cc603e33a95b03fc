"""Logging that never prints a secret."""

import logging
import re
from typing import Final

import discord

from bot.settings import Settings

# An interaction's token is part of its addresses, which errors quote.
_TOKEN_IN_ADDRESS: Final = re.compile(r"(/(?:webhooks|interactions)/\d+/)[^/\s'\"?]+")


class Redacting(logging.Formatter):
    def __init__(self, secrets: list[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        line = _TOKEN_IN_ADDRESS.sub(r"\1[hidden]", super().format(record))
        for secret in self._secrets:
            line = line.replace(secret, "[hidden]")
        return line


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Redacting([settings.discord_token.get_secret_value()] if settings.discord_token else []))
    # Libraries stay at WARNING: their debug lines hold whole payloads, tokens and hands included.
    logging.basicConfig(
        level=max(logging.WARNING, logging.getLevelNamesMapping()[settings.log_level]), handlers=[handler]
    )
    for ours in ("bot", "cogs", "db"):
        logging.getLogger(ours).setLevel(settings.log_level)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
