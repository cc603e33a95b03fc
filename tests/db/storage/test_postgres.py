"""PostgreSQL as providers offer it: behind a pooler, over TLS, and with a role that is not the owner."""

import asyncio
import re
import secrets
import shutil

import asyncpg
import pytest
from sqlalchemy import make_url, select, text

from db.errors import StorageUnavailable, UnusableDatabase
from db.models import heartbeats
from db.shards import Shards
from db.storage.engine import Database
from db.storage.migrate import migrate
from db.storage.transfer import transfer
from db.storage.urls import describe, parse_url
from db.tables.uptime import beat
from tests.support.games import DATA
from tests.support.in_process import call_main
from tests.support.relays import splice


async def write_and_read(address):
    url = parse_url(address)
    await migrate(url)
    database = Database(url, patience=10)

    async def once(shard):
        async with database.write() as connection:
            await beat(connection, Shards(20, (shard,)), 1.0)
        async with database.read() as connection:
            return await connection.scalar(select(heartbeats.c.seen_at).where(heartbeats.c.shards == f"{shard}/20"))

    try:
        return await asyncio.gather(*map(once, range(20))) == [1.0] * 20
    finally:
        await database.close()


@pytest.fixture
async def owner(postgres_url):
    connection = await asyncpg.connect(postgres_url)
    await connection.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    yield connection
    await connection.close()


@pytest.fixture
async def guest(postgres_url, owner):
    """The address for a role that has been granted nothing."""
    role = f"guest_{secrets.token_hex(6)}"
    await owner.execute(f"CREATE ROLE {role} LOGIN PASSWORD 'secret'")
    yield make_url(postgres_url).set(username=role, password="secret").render_as_string(hide_password=False)
    await owner.execute(f"DROP OWNED BY {role} CASCADE; DROP ROLE {role}")


async def test_a_pooler_in_transaction_mode_works_and_keeps_none_of_our_settings(pooler):
    address, _ = await pooler()
    assert await write_and_read(address)
    database = Database(parse_url(address), patience=7)
    async with database.write() as connection:
        assert await connection.scalar(text("SHOW lock_timeout")) == "7s"
    async with database.read() as connection:
        assert {await connection.scalar(text("SHOW lock_timeout")) for _ in range(20)} == {"0"}
    await database.close()


async def test_a_providers_certificates_and_a_password_with_an_at_sign_are_used(pooler):
    address, folder = await pooler("p@ss/w@rd", client_tls_sslmode="verify-ca")
    ours = f"sslcert={folder}/client.crt&sslkey={folder}/client.key&sslmode=verify-full"
    assert await write_and_read(f"{address}?{ours}&sslrootcert={folder}/server.crt&ssl_min_protocol_version=TLSv1.2")
    for untrusted in (f"&sslrootcert={folder}/client.crt", "&sslrootcert=system", ""):
        with pytest.raises(StorageUnavailable, match=r"127\.0\.0\.1.*certificate verify failed.*sslrootcert names"):
            await write_and_read(f"{address}?{ours}{untrusted}")


async def test_a_file_that_is_no_certificate_is_explained(pooler):
    address, folder = await pooler(client_tls_sslmode="require")
    with pytest.raises(StorageUnavailable, match="sslrootcert names"):
        await write_and_read(f"{address}?sslmode=require&sslrootcert={folder}/users")


@pytest.mark.parametrize("password", ["p@ss", "p%40ss", "@p@s:s/@", "p@ss?#"])
def test_a_password_needs_no_escaping_and_is_never_shown(password):
    url = parse_url(f"postgres://ann@azure:{password}@db.example/cards?ssl=true&application_name=a@b&sslpassword=k3y")
    assert url.username == "ann@azure"
    assert url.password == password.replace("%40", "@")
    assert url.host == "db.example"
    assert describe(url) == "postgresql://ann%40azure:***@db.example/cards?sslmode=require"


@pytest.mark.parametrize(
    ("parameter", "said"), [("sslrootcert=ca.pem", r"sslrootcert=.+[/\\]ca\.pem"), ("sslmode=yes", "verify-full")]
)
def test_a_wrong_tls_parameter_is_named(parameter, said):
    with pytest.raises(ValueError, match=said):
        parse_url(f"postgres://db.example/cards?{parameter}")


async def test_a_role_that_may_not_create_tables_plays_once_the_advice_is_followed(postgres_url, owner, guest):
    with pytest.raises(UnusableDatabase, match=r"GRANT CREATE ON SCHEMA public.*fantan check"):
        await write_and_read(guest)
    await migrate(parse_url(postgres_url))
    with pytest.raises(UnusableDatabase, match="the role needs") as refused:
        await write_and_read(guest)
    await owner.execute(re.findall("GRANT.*?;", str(refused.value))[0])
    assert await write_and_read(guest)


async def test_a_role_that_may_only_play_can_make_a_transfer(postgres_url, owner, guest):
    await migrate(parse_url(postgres_url))
    role = make_url(guest).username
    await owner.execute(f"GRANT ALL ON ALL TABLES IN SCHEMA public TO {role}")
    old = parse_url(f"sqlite:///{shutil.copy(DATA / 'release-1.0.0.db', 'old.db')}")
    assert (await transfer(old, parse_url(guest)))["games"] == 5


async def test_a_role_that_may_make_only_a_schema_of_its_own_does_so(owner, guest):
    url = make_url(guest)
    await owner.execute(f"GRANT CREATE ON DATABASE {url.database} TO {url.username}")
    assert await write_and_read(guest)
    assert await owner.fetchval("SELECT schemaname FROM pg_tables WHERE tablename = 'games'") == url.username


async def test_a_read_only_server_fails_the_check_but_can_be_exported(postgres_url, owner):
    url = parse_url(postgres_url)
    await migrate(url)
    await owner.execute(f"ALTER DATABASE {url.database} SET default_transaction_read_only = on")
    assert call_main("export", DATABASE_URL=postgres_url).returncode == 0
    with pytest.raises(StorageUnavailable, match="is read-only"):
        await migrate(url)


async def test_a_wrong_name_is_told_from_a_server_that_is_down(postgres_url):
    url = parse_url(postgres_url)
    with pytest.raises(StorageUnavailable, match=r"does not exist.*Check the user"):
        await migrate(url.set(database="no_such_name"))
    with pytest.raises(StorageUnavailable, match=r"127\.0\.0\.1:1.*server is running"):
        await migrate(url.set(host="127.0.0.1", port=1))


def test_a_log_in_can_be_given_as_parameters():
    url = parse_url("postgres://db.example/cards?user=ann&password=k3y")
    assert url.username == "ann"
    assert url.password == "k3y"
    assert describe(url) == "postgresql://ann:***@db.example/cards"


async def test_a_role_that_may_not_connect_is_let_in_once_the_advice_is_followed(owner, guest):
    await owner.execute(f"REVOKE CONNECT ON DATABASE {make_url(guest).database} FROM PUBLIC")
    with pytest.raises(UnusableDatabase, match="keeps its role out") as refused:
        await write_and_read(guest)
    await owner.execute(re.findall("GRANT.*?;", str(refused.value))[0])
    await (await asyncpg.connect(guest)).close()


async def test_a_server_that_is_slow_to_connect_to_serves_the_next_click(postgres_url):
    url, let_in = parse_url(postgres_url), asyncio.Event()

    async def relay(reader, writer):
        await let_in.wait()
        await splice((reader, writer), await asyncio.open_connection(url.host, url.port))

    async with await asyncio.start_server(relay, "127.0.0.1", 0) as server:
        database = Database(url.set(host="127.0.0.1", port=server.sockets[0].getsockname()[1]))
        with pytest.raises(StorageUnavailable):
            async with database.read():
                pass
        let_in.set()
        await asyncio.wait(database._abandoned)
        assert database.engine.pool.checkedin() == 1
        await database.close()
