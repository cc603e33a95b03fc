"""No parameter of a PostgreSQL address, and none of libpq's variables, is dropped if it protects the password."""

import asyncio
import os
import ssl
from contextlib import suppress

import pytest

from db.errors import StorageUnavailable
from db.storage.migrate import migrate
from db.storage.urls import parse_url
from tests.support.certificates import self_signed

SSL_REQUEST = (80877103).to_bytes(4)
ASK_FOR_THE_PASSWORD = b"R" + (8).to_bytes(4) + (3).to_bytes(4)


@pytest.fixture(autouse=True)
def no_libpq_settings(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("PG")]:
        monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return self_signed(tmp_path_factory.mktemp("certificate"))


class Server:
    """Asks whoever connects for their password in the clear, notes it, and hangs up."""

    def __init__(self, certificate):
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(*certificate)
        self.passwords, self.visits, self.port = [], 0, None

    async def serve(self, reader, writer):
        async def message():
            return await reader.readexactly(int.from_bytes(await reader.readexactly(4)) - 4)

        self.visits += 1
        with suppress(OSError, asyncio.IncompleteReadError):
            if await message() == SSL_REQUEST:
                writer.write(b"S" if self.tls else b"N")
                if self.tls:
                    await writer.start_tls(self.tls)
                await message()
            writer.write(ASK_FOR_THE_PASSWORD)
            await reader.readexactly(1)
            self.passwords.append((await message()).rstrip(b"\0").decode())
        writer.close()

    async def is_tried_with(self, parameters, login="ann:s3cret", host="127.0.0.1"):
        """The error that the bot gives."""
        with pytest.raises(StorageUnavailable) as failure:
            await migrate(parse_url(f"postgresql://{login}@{host}:{self.port}/cards?{parameters}"))
        assert self.visits
        return str(failure.value)


@pytest.fixture
async def server(certificate):
    ours = Server(certificate)
    async with await asyncio.start_server(ours.serve, "127.0.0.1", 0) as listening:
        ours.port = listening.sockets[0].getsockname()[1]
        yield ours


def given(setting, monkeypatch):
    """The query for a setting, which goes into the environment instead if it is one of libpq's variables."""
    if not setting.startswith("PG"):
        return setting
    monkeypatch.setenv(*setting.split("="))
    return ""


@pytest.mark.parametrize(
    "setting",
    [
        "sslmode=require&channel_binding=require",
        "channel_binding=require&sslmode=disable",
        "channelBinding=REQUIRE",
        "sslaccept=strict",
        "sslMode=VerifyFull",
        "ssl-mode=verify_ca",
        "sslmode=verify-full&ssl=true",
        "ssl=true&sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory",
        "PGCHANNELBINDING=require",
        "PGSSLMODE=verify-full",
        "PGSSLROOTCERT=system",
    ],
)
async def test_a_server_with_a_self_signed_certificate_never_gets_the_password(server, setting, monkeypatch):
    assert "certificate verify failed" in await server.is_tried_with(given(setting, monkeypatch))
    assert server.passwords == []


@pytest.mark.parametrize("setting", ["channel_binding=require", "requiressl=1", "PGREQUIRESSL=1", "sslrootcert={}"])
async def test_a_server_without_tls_never_gets_the_password(server, certificate, setting, monkeypatch):
    server.tls = None
    assert "offers no TLS" in await server.is_tried_with(given(setting.format(certificate[0]), monkeypatch))
    assert server.passwords == []


@pytest.mark.parametrize("parameters", ["channel_binding=require", "sslmode=verify-ca", "sslrootcert=system&ssl=1"])
async def test_a_public_certificate_serves_only_for_its_own_name(server, certificate, parameters, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate[0]))
    assert "mismatch" in await server.is_tried_with(parameters, host="localhost")
    assert server.passwords == []
    await server.is_tried_with(parameters)
    assert set(server.passwords) == {"s3cret"}


@pytest.mark.parametrize("parameters", ["", "sslmode=require&channel_binding=prefer&gssencmode=disable&sslsni=1"])
async def test_an_address_that_asks_for_no_check_gets_none(server, parameters):
    await server.is_tried_with(parameters)
    assert set(server.passwords) == {"s3cret"}


async def test_the_password_can_come_from_a_passfile(server, tmp_path):
    (tmp_path / "passwords").touch(0o600)
    (tmp_path / "passwords").write_text("127.0.0.1:*:cards:ann:filed\n")
    await server.is_tried_with("passfile=passwords&krbsrvname=cards", login="ann")
    assert set(server.passwords) == {"filed"}


async def test_channel_binding_connects_to_a_server_that_the_given_root_vouches_for(pooler):
    address, folder = await pooler(client_tls_sslmode="require")
    await migrate(parse_url(f"{address}?sslmode=require&channel_binding=require&sslrootcert={folder}/server.crt"))
    with pytest.raises(StorageUnavailable, match=r"certificate verify failed.*channel_binding"):
        await migrate(parse_url(f"{address}?sslmode=require&channel_binding=require&sslrootcert={folder}/client.crt"))


async def test_only_the_kind_of_server_that_was_asked_for_is_used(postgres_url):
    with pytest.raises(StorageUnavailable, match="target attribute"):
        await migrate(parse_url(f"{postgres_url}?target_session_attrs=standby"))
    await migrate(parse_url(f"{postgres_url}?target_session_attrs=read-write"))


@pytest.mark.parametrize(
    ("setting", "remedy"),
    [
        ("require_auth=scram-sha-256", "use sslmode=verify-full"),
        ("gssencmode=require", "use sslmode=verify-full"),
        ("sslcertmode=require", "give sslcert"),
        ("sslcertmode=disable", "give sslcert"),
        ("sslcrldir=lists", "name that in sslcrl"),
        ("sslsni=0", "remove it"),
        ("requirepeer=postgres", "remove it"),
        ("service=cards", "in the address"),
        ("channel_binding=required", "write require"),
        ("target_session_attrs=master", "read-write"),
        ("passfile=missing", "cannot be read"),
        ("sslidentity=client.p12", "does not know"),
        ("sslmod=verify-full", "spelling"),
        ("chanel_bindng=require", "spelling"),
        ("amp;channel_binding=require", "spelling"),
        ("Trust Server Certificate=false", "does not know"),
        ("pgbouncer=true?sslmode=require", "put & between"),
        ("PGREQUIREAUTH=scram-sha-256", "use sslmode=verify-full"),
        ("PGGSSENCMODE=require", "use sslmode=verify-full"),
        ("PGSSLCERTMODE=require", "give sslcert"),
        ("PGSSLCRLDIR=lists", "name that in sslcrl"),
        ("PGSSLSNI=0", "remove it"),
        ("PGREQUIREPEER=postgres", "remove it"),
        ("PGSERVICE=cards", "in the address"),
        ("PGSSLMODE=yes", "use one of"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name_with_a_remedy(setting, remedy, monkeypatch):
    with pytest.raises(ValueError, match=remedy) as refusal:
        parse_url(f"postgresql://ann:s3cret@db.example/cards?{given(setting, monkeypatch)}")
    assert setting.partition("=")[0] in str(refusal.value)
    assert "s3cret" not in str(refusal.value)


def test_channel_binding_is_refused_on_a_socket_which_has_no_tls():
    with pytest.raises(ValueError, match="Unix socket"):
        parse_url("postgresql:///cards?host=/run/postgresql&channel_binding=require")


def test_the_address_outranks_the_environment(monkeypatch):
    monkeypatch.setenv("PGCHANNELBINDING", "require")
    monkeypatch.setenv("PGSSLMODE", "verify-full")
    assert parse_url("postgresql://db.example/cards?channel_binding=disable&sslmode=allow").query == {"ssl": "allow"}


def test_harmless_parameters_are_ignored_and_an_unknown_one_is_logged(caplog):
    added = (
        "connect_timeout=10&application_name=strict&pgbouncer=true&connection_limit=1&pool_timeout=0&schema=public"
        "&supa=base-pooler.x&options=endpoint%3Dep-1&uselibpqcompat=true&sslcompression=0&colour=blue"
    )
    assert parse_url(f"postgresql://db.example/cards?sslmode=require&{added}").query == {"ssl": "require"}
    assert [record.args for record in caplog.records] == [("colour",)]
