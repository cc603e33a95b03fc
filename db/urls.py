"""Database addresses, in the spellings that people paste."""

import importlib.util
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

_SHAPES = "write sqlite:///fantan.db or postgresql://user:password@host/name"


def parse_url(text: str) -> URL:
    """The address with our async driver and an absolute path, or raise ValueError. Errors never quote it."""
    try:
        url = make_url(text)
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
        raise ValueError('needs the PostgreSQL driver; in the project folder, run pip install ".[postgres]"')
    # Hosting services hand out libpq's parameters, which asyncpg takes under other names or not at all.
    query = {"ssl" if key == "sslmode" else key: value for key, value in url.query.items()}
    query = {key: value for key, value in query.items() if key in ("ssl", "host", "port")}
    return url.set(drivername="postgresql+asyncpg", query=query)


def sqlite_path(url: URL) -> Path | None:
    return Path(url.database) if url.database and url.get_backend_name() == "sqlite" else None


def describe(url: URL) -> str:
    """The file's full path, or the server's address without its password."""
    return str(sqlite_path(url) or url.set(drivername="postgresql").render_as_string(hide_password=True))
