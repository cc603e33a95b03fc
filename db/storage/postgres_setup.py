"""How PostgreSQL is connected to, in a way that also works through a pooler in transaction mode.

Such a pooler may give each transaction another server connection, so nothing may outlast a transaction: no
start-up parameter, named statement or session setting.
"""

import os
import ssl
from pathlib import Path
from typing import Any, Final
from urllib.parse import urlencode

from sqlalchemy import URL
from sqlalchemy.ext.asyncio import AsyncConnection

from db.storage.urls import TLS_PARAMETERS

_LIBPQ_ROOTS: Final = "~/.postgresql/root.crt"


def connection_arguments(url: URL, patience: float) -> dict[str, Any]:
    """What asyncpg needs beside the address, from which the TLS parameters must be taken out."""
    tls = {name: str(url.query[name]) for name in TLS_PARAMETERS if name in url.query}
    verifies = str(url.query.get("ssl", "")).startswith("verify")
    # Providers with a public certificate give a verifying mode and no file.
    if tls.get("sslrootcert") == "system" or (verifies and "sslrootcert" not in tls and not _has_libpq_roots()):
        tls["sslrootcert"] = _public_roots()
    return {
        "dsn": f"postgresql://?{urlencode(tls)}",  # asyncpg takes these in no other form
        # A click does not wait this long for a distant server, but the connection is there for the next one.
        "timeout": 10 * patience,
        "command_timeout": 1.5 * patience,
        "statement_cache_size": 0,
        "prepared_statement_cache_size": 0,
        "server_settings": {"application_name": "fantan"},  # the one that poolers pass on
    }


async def begin(connection: AsyncConnection, patience: float) -> None:
    """Begin a transaction that can neither wait nor be waited for without end, in one round trip."""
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
    """Close at once. Left to say goodbye to a server that has gone silent, the pool would wait, and log an error."""
    connection.driver_connection.terminate()


def _has_libpq_roots() -> bool:
    try:
        return "PGSSLROOTCERT" in os.environ or Path(_LIBPQ_ROOTS).expanduser().exists()
    except (OSError, RuntimeError):  # a service's user may have no home folder
        return False


def _public_roots() -> str:
    import certifi

    return ssl.get_default_verify_paths().cafile or certifi.where()
