"""What the bot's PostgreSQL role may do, and what to tell the operator when the bot cannot start on that server."""

import ssl
from typing import Final

from sqlalchemy import URL, false, text

from db.errors import StorageUnavailable, UnusableDatabase
from db.models import games, metadata
from db.storage.engine import Connection
from db.storage.faults import PERMISSION_DENIED, driver_error
from db.storage.urls import describe

_READ_ONLY: Final = "25006"
_NO_SCHEMA: Final = "3F000"
_NO_DATABASE: Final = "3D000"
_NOT_LET_IN: Final = "28"

_NEEDS_A_SCHEMA: Final = text(
    "SELECT to_regclass('alembic_version') IS NULL "
    "AND NOT coalesce(has_schema_privilege(current_schema(), 'CREATE'), false) "
    "AND has_database_privilege(current_database(), 'CREATE') "
    "AND position('$user' IN current_setting('search_path')) > 0"
)
_WITHHELD: Final = text(
    "SELECT relname FROM pg_class WHERE pg_table_is_visible(oid) AND relkind = 'r' AND relname = ANY(:tables) "
    "AND EXISTS (SELECT FROM unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) AS needed "
    "WHERE NOT has_table_privilege(oid, needed))"
)


async def find_a_schema(connection: Connection) -> None:
    """Create a schema for the role if it needs one and may: since PostgreSQL 15, `public` is closed by default."""
    if await connection.scalar(_NEEDS_A_SCHEMA):
        await connection.exec_driver_sql("CREATE SCHEMA IF NOT EXISTS AUTHORIZATION CURRENT_USER")


async def require_writes(connection: Connection, name: str) -> None:
    if withheld := await connection.scalar(_WITHHELD, {"tables": list(metadata.tables)}):
        role = await connection.scalar(text("SELECT current_user"))
        raise UnusableDatabase(f"{name} does not let its role change the table {withheld}. {_grant_rows(role)}")
    await connection.execute(games.delete().where(false()))  # which a read-only server refuses


def server_trouble(url: URL, error: StorageUnavailable) -> StorageUnavailable | UnusableDatabase:
    """Turn a PostgreSQL failure at start-up into an error that gives the address and the remedy."""
    cause, name, role = driver_error(error.__cause__ or error), describe(url), url.username or "the_role"
    state = getattr(cause, "sqlstate", None) or ""
    if state == PERMISSION_DENIED and "for database" in str(cause):
        return UnusableDatabase(
            f'{name} keeps its role out. As the owner, run GRANT CONNECT ON DATABASE "{url.database}" TO "{role}";'
        )
    if state == _NO_SCHEMA or (state == PERMISSION_DENIED and "alembic_version" not in str(cause)):
        return UnusableDatabase(
            f"{name} needs its tables made or upgraded, and its role may not do that ({error}). "
            f'As the owner, run GRANT CREATE ON SCHEMA public TO "{role}"; or run fantan check --offline with the '
            f"owner's DATABASE_URL, which does the work. {_grant_rows(role)}"
        )
    if state == PERMISSION_DENIED:
        return UnusableDatabase(f"{name} does not let its role read the tables. {_grant_rows(role)}")
    if state == _READ_ONLY:
        return StorageUnavailable(f"{name} is read-only. Give the primary server's address, or free up its quota.")
    if state.startswith((_NOT_LET_IN, _NO_DATABASE)):
        remedy = "Check the user, the password, the name and sslmode against your provider's."
    elif isinstance(cause, ssl.SSLError):
        remedy = (
            "Check that sslrootcert names your provider's certificate file, and the host's name. "
            "The bot checks both for channel_binding=require too."
        )
    elif "rejected SSL" in str(cause):
        remedy = (
            "That server offers no TLS. Turn it on there, "
            "or on a private network leave out sslmode, sslrootcert and channel_binding."
        )
    else:
        remedy = "Check the address, and that the server is running and lets this machine in."
    return StorageUnavailable(f"{name}: {str(error).rstrip('.')}. {remedy}")


def _grant_rows(role: object) -> str:
    return f'To play, the role needs: GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO "{role}";'
