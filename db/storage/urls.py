"""Database addresses, in the spellings that people paste."""

import importlib.util
import re
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from db.storage.postgres_parameters import TLS_PARAMETERS, read_parameters

_SHAPES = "write sqlite:///fantan.db or postgresql://user:password@host/name"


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
    return url.set(drivername="postgresql+asyncpg", username=user, password=password, query=read_parameters(url))


def _escape_password(text: str) -> str:
    """Escape each @ in the password. The last @ before the query parameters is taken to begin the host."""
    address = re.split(r"\?(?=\w+=)", text)[0]
    if login := re.match(r"(?i)(postgres[\w+]*://[^:/]*:)(.*)@", address):
        return login[1] + login[2].replace("@", "%40") + text[login.end(2) :]
    return text


def sqlite_path(url: URL) -> Path | None:
    return Path(url.database) if url.database and url.get_backend_name() == "sqlite" else None


def describe(url: URL) -> str:
    """The file's full path, or the server's address without its password."""
    shown = url.set(drivername="postgresql").difference_update_query(TLS_PARAMETERS)
    return str(sqlite_path(url) or shown.render_as_string(hide_password=True).replace("ssl=", "sslmode="))
