"""Settings: from the environment, then from `.env` in the working folder."""

import difflib
import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Final, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, SecretStr, ValidationError, model_validator
from sqlalchemy import URL

from bot.runtime.envfile import BadSettings, read_env
from db.shards import Shards
from db.storage.copies import MOST_DAYS
from db.storage.urls import parse_url

ENV_FILE: Final = Path(".env")
DEFAULT_FILE: Final = "fantan.db"
_HTTP: Final = ("http", "https")
_DEFAULT_URL: Final[Any] = f"sqlite:///{DEFAULT_FILE}"
_MENDS: Final = {
    "shard_count": "must be a whole number from 1 up, such as 4",
    "health_port": "must be a port number from 1 to 65535, such as 8080",
    "log_level": "must be DEBUG, INFO, WARNING or ERROR",
    "expert": "must be on or off",
    "contact": "must be at most 200 characters, such as an email address or a server invite",
    "forget_after_days": "must be a whole number of days from 1 up, such as 30, or never",
    "backup_days": f"must be a whole number from 0 to {MOST_DAYS}, since no copy is kept for longer than that",
}
#: Left out of the check for misspellings: other programs have settings a letter away, such as HTTP_PROXY.
_COMMON_NAMES: Final = ("CONTACT", "EXPERT", "HTTPS_PROXY", "NO_PROXY", "PORT")


def _checked_address(value: str, *, schemes: tuple[str, str]) -> str:
    with suppress(ValueError):
        parts = urlsplit(value)
        if parts.scheme in schemes and parts.hostname and parts.port != 0:
            return value
    raise ValueError(f"must be an address that begins with {schemes[0]}:// or {schemes[1]}://")


def clean_token(pasted: str) -> str:
    token = "".join(re.sub(r"(?i)^bot\s+", "", pasted.strip().strip("\"'").strip()).split())
    if not re.fullmatch(r"[A-Za-z0-9._-]+", token):
        raise ValueError("has characters that no token has; copy it again from the Developer Portal's Bot page")
    return token


def _proxy_address(value: str) -> str:
    return _checked_address(value if "://" in value else f"http://{value}", schemes=_HTTP)


def _never_as_none(value: object) -> object:
    return None if str(value).lower() == "never" else value


def _folder(value: Path) -> Path:
    if (value := value.expanduser().resolve()).is_file():
        raise ValueError("must name a folder, not a file")
    return value


def _shard_list(value: str) -> list[int]:
    parts = [re.fullmatch(r"([0-9]{1,5})(?:-([0-9]{1,5}))?", part) for part in re.findall(r"[^\s,;\[\]]+", value)]
    spans = [range(int(part[1]), int(part[2] or part[1]) + 1) if part else range(0) for part in parts]
    if not spans or not all(spans):
        raise ValueError("must list shard numbers, such as 0,1 or 0-3")
    return sorted({shard for span in spans for shard in span})


class Settings(BaseModel, frozen=True, extra="forbid", arbitrary_types_allowed=True, hide_input_in_errors=True):
    discord_token: Annotated[SecretStr, BeforeValidator(clean_token)] | None = None
    database_url: Annotated[URL, BeforeValidator(parse_url)] = Field(_DEFAULT_URL, validate_default=True, repr=False)
    discord_api_url: Annotated[str, AfterValidator(partial(_checked_address, schemes=_HTTP))] | None = None
    discord_gateway_url: Annotated[str, AfterValidator(partial(_checked_address, schemes=("ws", "wss")))] | None = None
    shard_count: Annotated[int, Field(ge=1)] | None = None
    shard_ids: Annotated[tuple[int, ...], BeforeValidator(_shard_list)] | None = None
    health_port: Annotated[int, Field(ge=1, le=65535)] | None = None
    health_host: str = "127.0.0.1"
    log_level: Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(lambda name: name.upper())] = (
        "INFO"
    )
    #: How players reach whoever runs this bot.
    contact: Annotated[str, Field(max_length=200)] | None = None
    #: Days from the bot's removal from a server until that server's data is deleted. None is never.
    forget_after_days: Annotated[Annotated[int, Field(ge=1)] | None, BeforeValidator(_never_as_none)] = 180
    #: Where the daily copies of a SQLite file go, if not in `backups` beside it, and how many are kept.
    backup_dir: Annotated[Path, AfterValidator(_folder)] | None = None
    backup_days: Annotated[int, Field(ge=0, le=MOST_DAYS)] = 7
    expert: bool = True
    #: The hosting platform's PORT, unchecked. It may be meant for another program, so a bad value only gives a warning.
    port: str | None = None
    https_proxy: Annotated[SecretStr, BeforeValidator(_proxy_address)] | None = None
    no_proxy: str | None = None

    @property
    def shards(self) -> Shards:
        total = self.shard_count or 1
        return Shards(total, self.shard_ids or tuple(range(total)))

    @property
    def names_database(self) -> bool:
        """Whether DATABASE_URL is set."""
        return "database_url" in self.model_fields_set

    @model_validator(mode="after")
    def _shards_agree(self) -> Self:
        if self.shard_ids and self.shard_count is None:
            raise ValueError("SHARD_IDS needs SHARD_COUNT, the number of shards over all processes")
        if self.shard_ids and max(self.shard_ids) >= (self.shard_count or 1):
            raise ValueError("SHARD_IDS must all be less than SHARD_COUNT; shards are numbered from 0")
        return self


def _unquoted(value: str) -> str:
    """`docker run --env-file` and some hosting panels pass on the quotes around a value."""
    return re.sub(r"""^(["'])((?:(?!\1).)*)\1$""", r"\2", value.strip()).strip()


def load_settings() -> Settings:
    """Read the settings now, or raise BadSettings. A blank value counts as unset."""
    known = [name.upper() for name in Settings.model_fields]
    saved = read_env(ENV_FILE, known)
    given = saved | {name: bare for name, value in os.environ.items() if (bare := _unquoted(value))}
    for name in ("https_proxy", "no_proxy"):  # by convention, these are also spelt in lower case, which wins
        if name in given:
            given[name.upper()] = given[name]
    for name in saved.keys() - known:
        # Other programs' settings are allowed, but a misspelt DATABASE_URL would silently start an empty database.
        unset = [one for one in known if one not in given and one not in _COMMON_NAMES]
        for meant in difflib.get_close_matches(name, unset, 1, 0.9):
            raise BadSettings(f"{name} in {ENV_FILE.resolve()} is not a setting. Rename it to {meant}, or remove it.")
    values: dict[str, Any] = {name: given[name.upper()] for name in Settings.model_fields if name.upper() in given}
    try:
        return Settings(**values)
    except ValidationError as error:
        problems = []
        for problem in error.errors():
            name = str(problem["loc"][0]) if problem["loc"] else ""
            mend = _MENDS.get(name) or problem["msg"].removeprefix("Value error, ")
            problems.append(f"{name.upper()} {mend}.".strip())
        raise BadSettings("\n".join(problems)) from None
