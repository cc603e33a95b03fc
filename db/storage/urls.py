"""Database addresses, in the spellings that people paste."""

import importlib.util
import os
import re
from pathlib import Path
from typing import Final

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

_SHAPES = "write sqlite:///fantan.db or postgresql://user:password@host/name"
_TLS_FILES: Final = ("sslrootcert", "sslcert", "sslkey", "sslcrl")
TLS_PARAMETERS: Final = (
    *_TLS_FILES,
    "sslpassword",
    "sslnegotiation",
    "ssl_min_protocol_version",
    "ssl_max_protocol_version",
)
_SSL_MODES: Final = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
#: Values of `sslmode` as other languages' drivers spell them.
_SSL_SYNONYMS: Final = {"true": "require", "1": "require", "no-verify": "require", "false": "disable", "0": "disable"}


def parse_url(text: str) -> URL:
    """Parse an address, with our async driver and an absolute path, or raise a ValueError that never quotes it."""
    try:
        url = make_url(_escape_password(text))
    except (ArgumentError, ValueError):
        raise ValueError(f"is not a database address; {_SHAPES}") from None
    backend = url.get_backend_name().lower()
    if backend in ("sqlite", "sqlite3"):
        if url.host or not url.database or url.database == ":memory:":
            raise ValueError("must name a file, after three slashes, as in sqlite:///fantan.db")
        return URL.create("sqlite+aiosqlite", database=str(Path(url.database).expanduser().resolve()))
    if backend not in ("postgres", "postgresql"):
        raise ValueError(f"is neither SQLite nor PostgreSQL; {_SHAPES}")
    if importlib.util.find_spec("asyncpg") is None:
        raise ValueError(
            'needs the PostgreSQL driver; in the project folder, run pip install -c constraints.txt ".[postgres]"'
        )
    log_in = {name: values[-1] for name, values in url.normalized_query.items()}
    user, password = url.username or log_in.get("user"), url.password or log_in.get("password")
    return url.set(drivername="postgresql+asyncpg", username=user, password=password, query=_parameters(url))


def _escape_password(text: str) -> str:
    """Escape each @ in the password. The last @ before the query parameters is taken to begin the host."""
    address = re.split(r"\?(?=\w+=)", text)[0]
    if login := re.match(r"(?i)(postgres[\w+]*://[^:/]*:)(.*)@", address):
        return login[1] + login[2].replace("@", "%40") + text[login.end(2) :]
    return text


def _parameters(url: URL) -> dict[str, str | tuple[str, ...]]:
    """Hosting services hand out libpq's parameters, which asyncpg takes under other names or not at all."""
    given = {"ssl" if name == "sslmode" else name: values[-1] for name, values in url.normalized_query.items()}
    tls = {name: given[name] for name in ("ssl", *TLS_PARAMETERS) if name in given}
    if tls.get("sslrootcert") == "system":
        tls.setdefault("ssl", "verify-full")
    if mode := tls.get("ssl", "").lower().replace("_", "-"):
        tls["ssl"] = _SSL_SYNONYMS.get(mode, mode)
        if tls["ssl"] not in _SSL_MODES:
            raise ValueError(f"has an unknown sslmode; use one of {', '.join(_SSL_MODES)}")
    for name in _TLS_FILES:
        if tls.get(name, "system") != "system":
            path = Path(tls[name]).expanduser().resolve()
            if not os.access(path, os.R_OK) or path.is_dir():
                raise ValueError(f"has {name}={path}, which cannot be read; put your provider's file there")
            tls[name] = str(path)
    return {name: url.query[name] for name in ("host", "port") if name in url.query} | tls


def sqlite_path(url: URL) -> Path | None:
    return Path(url.database) if url.database and url.get_backend_name() == "sqlite" else None


def describe(url: URL) -> str:
    """The file's full path, or the server's address without its password."""
    shown = url.set(drivername="postgresql").difference_update_query(TLS_PARAMETERS)
    return str(sqlite_path(url) or shown.render_as_string(hide_password=True).replace("ssl=", "sslmode="))
