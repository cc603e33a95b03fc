"""Databases for the tests that run on both kinds."""

import asyncio
import os
import secrets
import shutil
import socket
import tempfile
from pathlib import Path

import asyncpg
import pytest
from sqlalchemy import make_url

from tests.support.certificates import self_signed


@pytest.fixture
async def postgres_url():
    """An empty database on the server that FANTAN_TEST_POSTGRES names."""
    server = os.environ.get("FANTAN_TEST_POSTGRES")
    if not server:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no PostgreSQL: set FANTAN_TEST_POSTGRES to its address")
    name = f"fantan_test_{secrets.token_hex(6)}"
    admin = await asyncpg.connect(server)
    await admin.execute(f"CREATE DATABASE {name}")
    yield make_url(server).set(database=name).render_as_string(hide_password=False)
    await admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
    await admin.close()


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    return request.getfixturevalue("postgres_url") if request.param == "postgres" else f"sqlite:///{tmp_path}/games.db"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
async def pooler(postgres_url):
    """A function that starts PgBouncer in front of `postgres_url`, and returns its address and its folder.

    PgBouncer runs in transaction mode and rotates its server connections, so code that leaves state on a connection
    soon fails. The folder has the certificates `server.crt` and `client.crt`, and their keys.
    """
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no PgBouncer: install it")
    server, folder, children = make_url(postgres_url), Path(tempfile.mkdtemp()), []

    async def start(password="secret", **settings):
        port, (certificate, key), (client, _) = free_port(), self_signed(folder), self_signed(folder, "client")
        settings = {
            "listen_addr": "127.0.0.1", "listen_port": port, "unix_socket_dir": "", "pool_mode": "transaction",
            "server_round_robin": 1, "min_pool_size": 3, "auth_type": "md5", "auth_file": folder / "users",
            "client_tls_cert_file": certificate, "client_tls_key_file": key, "client_tls_ca_file": client,
        } | settings  # fmt: skip
        login = f"user={server.username}" + (f" password={server.password}" if server.password else "")
        (folder / "users").write_text(f'"ann" "{password}"\n')
        (folder / "pooler.ini").write_text(
            f"[databases]\ncards = host={server.host} port={server.port or 5432} dbname={server.database} {login}\n"
            "[pgbouncer]\n" + "".join(f"{name} = {value}\n" for name, value in settings.items())
        )
        user = ["--user", "nobody"] if os.geteuid() == 0 else []  # PgBouncer refuses to run as root
        for path in (folder, *folder.iterdir()) if user else ():
            shutil.chown(path, "nobody")
        children.append(await asyncio.create_subprocess_exec(program, "--quiet", *user, folder / "pooler.ini"))
        while children[-1].returncode is None:
            with socket.socket() as client:
                if client.connect_ex(("127.0.0.1", port)) == 0:
                    return f"postgresql://ann:{password}@127.0.0.1:{port}/cards", folder
            await asyncio.sleep(0.02)
        pytest.fail("PgBouncer did not start")

    yield start
    for child in children:
        if child.returncode is None:
            child.kill()
        await child.wait()
    shutil.rmtree(folder)
