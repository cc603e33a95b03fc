"""Logging that never prints a secret."""

import logging
import re
from typing import Final

import aiohttp
import discord

from bot.runtime.settings import Settings

# An interaction's token is part of its addresses, which errors quote.
_TOKEN_IN_ADDRESS: Final = re.compile(r"(/(?:webhooks|interactions)/\d+/)[^/\s'\"?]+")
_LOGIN_IN_ADDRESS: Final = re.compile(r"(https?://)[^/\s]+@")
# Cloudflare, which sits in front of Discord, answers with whole HTML pages.
_WEB_PAGE: Final = re.compile(r"(?is)<(?:!doctype html|html).*?(?:</html>|\Z)")


def printable(text: str) -> str:
    """An error's text without the secrets in its addresses, and with any web page left out."""
    text = _LOGIN_IN_ADDRESS.sub(r"\1[hidden]@", _TOKEN_IN_ADDRESS.sub(r"\1[hidden]", text))
    return _WEB_PAGE.sub(lambda page: f"[a web page{' from Cloudflare' * ('cloudflare' in page[0].lower())}]", text)


def _shorten_reconnects(record: logging.LogRecord) -> bool:
    """discord.py logs a traceback for each failed connection, which it then retries. One line is enough."""
    error = record.exc_info[1] if record.exc_info else None
    if isinstance(error, OSError | aiohttp.ClientError | discord.ConnectionClosed) and "connect" in str(record.msg):
        record.msg, record.args = f"{record.getMessage()} ({str(error) or 'no answer in time'})", None
        record.exc_info, record.levelno, record.levelname = None, logging.WARNING, "WARNING"
    return True


class Redacting(logging.Formatter):
    def __init__(self, secrets: list[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        line = printable(super().format(record))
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
    for theirs in ("discord.client", "discord.shard"):
        logging.getLogger(theirs).addFilter(_shorten_reconnects)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
