"""The bot on other people's machines and networks, and with their applications."""

import asyncio
import socket
import ssl
import sys

import aiohttp
import pytest
from yarl import URL

from tests.support.certificates import self_signed
from tests.support.command import fantan
from tests.support.paths import ROOT
from tests.support.postgres import free_port
from tests.support.relays import splice
from tests.wire.people import Channel, until
from tests.wire.process import FANTAN, GUILD, OTHER_GUILD
from tests.wire.surroundings import BAN_PAGE, Portal, Proxy

CHECK = (FANTAN, "check")


@pytest.fixture
async def discord():
    async with Portal() as standin:
        yield standin
    assert standin.violations == []


async def ended(bot):
    await bot.launch()
    return await bot.exit_status(), bot.log


async def play(channel):
    person = channel.person()
    await person.start()
    before = person.moves()
    await person.play()
    await until(lambda: person.moves() != before)


async def page(port, path="/healthz", host="127.0.0.1"):
    async with aiohttp.ClientSession() as session, session.get(f"http://{host}:{port}{path}") as answer:
        return answer.status, await answer.json() if answer.status != 404 else None


@pytest.mark.parametrize(
    ("config", "installs", "contexts"),
    [(None, [0], [0, 1]), ({"0": {}, "1": {}}, [0, 1], [0, 1, 2]), ({"1": {}}, [1], [0, 1, 2])],
)
async def test_commands_are_offered_wherever_the_application_allows(discord, process, config, installs, contexts):
    discord.application = {"integration_types_config": config} if config else {}
    bot = await process().start()
    assert {str((one["integration_types"], one["contexts"])) for one in discord.synced} == {str((installs, contexts))}
    await until(lambda: "Logged in" in bot.log)
    assert ("tick User Install" in bot.log) == (1 not in installs)
    assert ("tick Guild Install" in bot.log) == (0 not in installs)
    assert "scope=bot+applications.commands" in bot.log
    assert "scope=applications.commands&integration_type=1" in bot.log


async def test_check_says_what_to_change_on_the_installation_page(discord, process):
    default = {"oauth2_install_params": {"scopes": ["applications.commands"], "permissions": "2048"}}
    discord.application = {"integration_types_config": {"0": default}}
    status, said = await ended(process(command=CHECK))
    assert status == 0
    assert "applications/4242/installation), under Installation Contexts, tick User Install" in said
    assert (
        "add the scope bot and the permissions View Channels, Embed Links, Attach Files, Create Public Threads" in said
    )
    assert f"permissions={2**38 + 2**35 + 52224}" in said
    assert "(once User Install is on)" in said

    default["oauth2_install_params"] = {"scopes": ["bot"], "permissions": str(2**38 + 2**35 + 52224)}
    discord.application["integration_types_config"]["1"] = {}
    status, said = await ended(process(command=CHECK))
    assert status == 0
    assert "Installation: fine" in said
    assert "To change" not in said


async def test_a_failed_sync_fails_the_health_page_until_a_retry_succeeds(discord, process, channel):
    discord.fail("PUT", "applications/*/commands", 503, times=1000)
    bot = await process(health_port=(port := free_port())).start()
    await play(channel)
    assert await page(port) == (503, {"gateway": True, "database": True, "commands": False})
    discord.mend()
    await until(lambda: "synced now" in bot.log, 60)
    assert discord.synced
    assert await page(port) == (200, {"gateway": True, "database": True})


async def test_a_reconnect_waits_while_few_log_ins_are_left(discord, bot, channel):
    discord.log_ins_left, discord.log_ins_renewed_in = 50, 1
    await discord.gateway.end_sessions()
    await until(lambda: bot.log.count("Few of today's log-ins") >= 2)
    assert len(discord.gateway.log_ins) == 1
    discord.log_ins_left = 1000
    await until(lambda: len(discord.gateway.log_ins) == 2 and discord.gateway.connected(GUILD))
    await play(channel)


async def test_processes_that_start_together_log_in_by_turns(discord, process, database_url):
    first, second = (process(database_url=database_url, shard_count=2, shard_ids=shard) for shard in (0, 1))
    await asyncio.gather(first.start(GUILD), second.start(OTHER_GUILD))
    assert len(discord.gateway.log_ins) == 2
    assert discord.gateway.clashes == 0


async def test_a_second_copy_stops_but_a_backup_and_a_start_after_kill_9_work(discord, process, channel, database_url):
    first = await process(database_url=database_url).start()
    calls = discord.count(area="users")
    for shards, remedy in ({}, "Stop that one first"), ({"shard_count": 2, "shard_ids": 1}, "a SHARD_COUNT of 1"):
        status, said = await ended(process(database_url=database_url, **shards))
        assert status == 1
        assert "Another copy" in said
        assert remedy in said
        assert database_url.rpartition("/")[2] in said.splitlines()[-1]
    assert discord.count(area="users") == calls
    if database_url.startswith("sqlite"):
        assert (await asyncio.to_thread(fantan, "backup", "copy.db", DATABASE_URL=database_url)).returncode == 0
    await first.kill()
    discord.gateway.log_ins.clear()
    await first.start()
    await play(channel)


async def test_a_whole_game_is_played_through_a_pooler(discord, process, pooler):
    address, folder = await pooler("p@ss", client_tls_sslmode="require")
    bot = await process(database_url=f"{address}?sslmode=verify-full&sslrootcert={folder}/server.crt").start()
    ann = Channel(discord, GUILD).person()
    await ann.start()
    while ann.moves():
        await ann.play()
    assert "unavailable" not in bot.log
    assert (await asyncio.to_thread(fantan, "export", DATABASE_URL=address)).stdout.count("\n") == 1


@pytest.fixture
async def secure(discord, tmp_path):
    """The stand-in behind TLS: its port, the settings that lead there, and its certificate."""
    certificate, key = self_signed(tmp_path)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, key)

    async def relay(*near):
        await splice(near, await asyncio.open_connection("127.0.0.1", URL(discord.api_url).port))

    server = await asyncio.start_server(relay, "127.0.0.1", ssl=context)
    port = server.sockets[0].getsockname()[1]
    api, gateway = f"https://127.0.0.1:{port}", f"wss://127.0.0.1:{port}/gateway"
    yield port, {"discord_api_url": api, "discord_gateway_url": gateway}, certificate
    server.close()


async def test_calls_answers_and_the_gateway_all_go_through_the_proxy(process, channel, secure):
    port, _, certificate = secure
    # Nothing listens on this port, so only requests that go through the proxy arrive.
    addresses = {"discord_api_url": "https://127.0.0.1:1", "discord_gateway_url": "wss://127.0.0.1:1/gateway"}
    async with Proxy(port) as proxy:
        bot = await process(https_proxy=proxy.url, ssl_cert_file=certificate, **addresses).start()
        await play(channel)
        assert set(proxy.asked) == {"CONNECT 127.0.0.1:1 HTTP/1.1"}
        assert "s3cret" not in bot.log


async def test_no_proxy_can_name_the_calls_and_leave_the_gateway(discord, process, channel):
    port = URL(discord.api_url).port
    async with Proxy(port) as proxy:
        gateway = "ws://127.0.0.1:1/gateway"
        await process(https_proxy=proxy.url, no_proxy=f"a.test, 127.0.0.1:{port}", discord_gateway_url=gateway).start()
        await play(channel)
        assert proxy.relayed("/gateway")
        assert not proxy.relayed("/api")


async def test_a_proxy_that_refuses_is_named_without_its_password(process, secure):
    port, addresses, _ = secure
    async with Proxy(port) as proxy:
        status, said = await ended(process(command=CHECK, https_proxy=proxy.url.replace("ann", "bob"), **addresses))
    assert status == 1
    assert "407" in said
    assert "Check the proxy in HTTPS_PROXY" in said
    assert "s3cret" not in said


async def test_a_python_with_no_root_certificates_uses_the_bundled_ones(process, secure, tmp_path):
    _, addresses, certificate = secure
    bare = {"ssl_cert_file": tmp_path / "none.pem", "ssl_cert_dir": tmp_path / "none"} | addresses
    status, said = await ended(process(command=CHECK, **bare))
    assert status == 1
    assert "certificate verify failed" in said
    assert "SSL_CERT_FILE" in said
    # No real authority vouches for the stand-in, so its certificate takes the bundle's place.
    program = f"import certifi, bot.__main__ as m; certifi.where = lambda: {str(certificate)!r}; m.main()"
    await process(command=(sys.executable, "-c", program), **bare).start()


@pytest.mark.parametrize(
    ("status", "command", "cause"),
    [
        (429, (FANTAN,), "Cloudflare has banned"),
        (403, CHECK, "Cloudflare has banned"),
        (200, CHECK, "something else answered"),
    ],
)
async def test_a_web_page_in_discords_place_is_explained_and_not_printed(discord, process, status, command, cause):
    discord.page = status, BAN_PAGE
    status, said = await ended(process(command=command))
    assert status == 1
    assert cause in said
    assert "<div>" not in said


async def test_a_gateway_that_cannot_be_reached_is_named(process):
    status, said = await ended(process(discord_gateway_url="ws://127.0.0.1:1"))
    assert status == 1
    assert "cannot be reached at ws://127.0.0.1:1: Cannot connect" in said


async def test_a_platforms_port_has_the_health_page_alone_and_its_wiped_disk_is_warned_of(process, channel):
    psutil = pytest.importorskip("psutil")
    bot = await process(port=(port := free_port()), dyno="web.1").start()
    await play(channel)
    assert await page(port) == (200, {"gateway": True, "database": True})
    assert await page(port, "/metrics") == (404, None)
    assert ("0.0.0.0", port) in [one.laddr for one in psutil.Process(bot.child.pid).net_connections()]
    assert "DYNO is set" in bot.log


@pytest.mark.parametrize("wrong", [None, "tcp://pipe"])
async def test_a_busy_or_wrong_port_is_only_a_warning(process, wrong):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        bot = await process(port=wrong or busy.getsockname()[1]).start()
        await until(lambda: "/healthz is not served" in bot.log)


async def test_a_panel_can_run_main_py(process, channel):
    await process(command=(sys.executable, ROOT / "main.py")).start()
    await play(channel)
