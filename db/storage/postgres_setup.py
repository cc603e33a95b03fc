"""How PostgreSQL is connected to, in a way that also works through a pooler in transaction mode.

Such a pooler may give each transaction another server connection, so nothing may outlast a transaction: no
start-up parameter, named statement or session setting.
"""

import ssl
from typing import Any
from urllib.parse import urlencode

import certifi
from sqlalchemy import URL
from sqlalchemy.ext.asyncio import AsyncConnection

from db.storage.postgres_parameters import TLS_PARAMETERS


def connection_arguments(url: URL, patience: float) -> dict[str, Any]:
    """asyncpg's connection arguments. They carry the TLS parameters, which the caller must remove from the URL."""
    tls = {name: str(url.query[name]) for name in TLS_PARAMETERS if name in url.query}
    if tls.get("sslrootcert") == "system":
        tls["sslrootcert"] = ssl.get_default_verify_paths().cafile or certifi.where()
    return {
        "dsn": f"postgresql://?{urlencode(tls)}",  # asyncpg takes these in no other form
        # Longer than a click waits, so that a slow connection to a distant server is ready for the next click.
        "timeout": 10 * patience,
        "command_timeout": 1.5 * patience,
        "statement_cache_size": 0,
        "prepared_statement_cache_size": 0,
        "server_settings": {"application_name": "fantan"},  # the one setting that poolers pass on
    }


async def begin(connection: AsyncConnection, patience: float) -> None:
    """Begin a transaction, with time limits on waiting for locks and on sitting idle, in one round trip."""
    driver: Any = (await connection.get_raw_connection()).driver_connection
    try:
        await driver.execute(
            f"BEGIN; SET LOCAL lock_timeout = {int(1000 * patience)}; "
            f"SET LOCAL idle_in_transaction_session_timeout = {int(10_000 * patience)}"
        )
    except BaseException:
        driver.terminate()  # the transaction may have begun, and the pool must not lend it out
        await connection.invalidate()
        raise


def hang_up(connection: Any, _record: object) -> None:
    """Drop a connection at once. Closing it politely would make the pool wait on a silent server, and log an error."""
    connection.driver_connection.terminate()
