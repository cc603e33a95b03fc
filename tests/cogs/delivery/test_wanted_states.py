"""Whatever befalls any one call that the bot makes by itself, Discord ends up as it would have without the trouble."""

import asyncio
from collections import Counter
from unittest.mock import Mock

import aiohttp
import discord
import pytest
from simcord.http.client import FakeHTTPClient, FakeWebhookAdapter

from bot.tables.table import Caller
from db.errors import StorageUnavailable
from tests.support.club import text
from tests.support.payloads import labels
from tests.support.tournaments import tournament, win_by_claim

#: How many calls the evening below takes with the bot's own token.
CALLS = 24
#: The seconds that the bot is given to recover after each step.
RECOVERY = 45


def refusal(status, code=0):
    response = type("Response", (), {"status": status, "reason": "trouble"})
    return discord.HTTPException(response, {"code": code, "message": "trouble"})


class Network:
    """Stands between the bot and SimCord. It spoils one call, and honours nonces as Discord does."""

    def __init__(self, club, monkeypatch):
        self.club, self.calls, self.trouble, self.at = club, [], None, None
        self._by_nonce, self._dead = {}, None
        request, answer = FakeHTTPClient.request, FakeWebhookAdapter.request

        async def as_bot(client, route, **parts):
            async def send():
                nonce = (parts.get("json") or {}).get("nonce") or _nonce_in(parts.get("form"))
                if not nonce or nonce not in self._by_nonce:
                    self._by_nonce[nonce] = await request(client, route, **parts)
                return self._by_nonce[nonce]

            self._require_alive()
            if not route.path.startswith(("/channels", "/guilds")):
                return await request(client, route, **parts)
            self.calls.append(f"{route.method} {route.path}")
            return await (self.trouble(self, send) if len(self.calls) == self.at else send())

        async def by_token(*args, **parts):
            self._require_alive()
            return await answer(*args, **parts)

        monkeypatch.setattr(FakeHTTPClient, "request", as_bot)
        monkeypatch.setattr(FakeWebhookAdapter, "request", by_token)

    def _require_alive(self):
        if self._dead is self.club.env.bot:
            raise aiohttp.ServerDisconnectedError

    def kill(self):
        """Nothing that this bot does from now on reaches Discord or the database."""
        self._dead = self.club.env.bot
        self._dead.services.database._turn_to_write = Mock(side_effect=StorageUnavailable("killed"))
        self._require_alive()

    async def recover(self):
        if self._dead is self.club.env.bot:
            await self.club.restart()
        await self.club.env.advance_time(RECOVERY)


def _nonce_in(form):
    payload = next((part["value"] for part in form or () if part["name"] == "payload_json"), "")
    return payload.partition('"nonce":')[2][:28]


async def fails(network, send):
    raise refusal(503)


async def is_lost(network, send):
    await send()
    raise aiohttp.ServerDisconnectedError


async def is_slow(network, send):
    await network.club.env.external_wait(asyncio.sleep(8), reason="a slow network")
    return await send()


async def is_killed_before(network, send):
    network.kill()


async def is_killed_after(network, send):
    await send()
    network.kill()


def kind(message):
    words = text(message)
    kinds = {
        "Start": "open notice",
        "Manage": "running notice",
        "My table": "summons",
        "Join": "reminder",
        "My hand": "board" if message.embeds else "ping",
        "Review": "result",
        "Standings": "final notice" if message.embeds else "winner",
        "Play": "greeting",
    }
    if "Daily deal" in words or "daily deal" in words:
        return "daily post"
    return next((name for label, name in kinds.items() if label in labels(message.components)), words)


class Evening:
    """A server is greeted and gets its daily post. Then a series has a tournament, and the title changes hands."""

    def __init__(self, club):
        self.club, self.role = club, club.guild.create_role("Champion")

    async def prepare(self):
        club, boss = self.club, self.club.member("Boss", manage_guild=True)
        manager = Caller(boss.id, "Boss", club.guild.id, club.channel.id, manager=True)
        await club.env.bot.services.servers.set(manager, champion_role_id=self.role.id)
        await tournament(club, [club.bob, club.ann], organiser=boss, rounds=1)
        await win_by_claim(club, club.bob, club.ann)
        notice = (await club.slash(boss, "tournament", time="20:00", repeat="daily", rounds=1, play=False)).response
        await club.press(boss, notice, "ft:calloff:2:True")
        await club.env.advance_time(RECOVERY)
        self._old = {message.id for message in self._public()}
        club.sql("UPDATE schedules SET options = json_set(options, '$.clock', 86400)")

    def _public(self):
        everywhere = (self.club.messages(channel) for channel in (self.club.channel, *self.club.channel.threads))
        return [
            message
            for messages in everywhere
            for message in messages
            if not (message.ephemeral or message._message.type)
        ]

    def shown(self):
        """The new public messages, and who has the role."""
        members = self.club.env.backend.get_guild(self.club.guild.id).members
        champions = [user_id for user_id, member in members.items() if self.role.id in member.role_ids]
        return Counter(kind(one) for one in self._public() if one.id not in self._old), champions

    async def _dispatch(self, *event):
        with self.club.env._bot_scope():
            self.club.env.bot.dispatch(*event)
        await self.club.env.settle()

    async def notice_falls_due(self):
        self.club.sql("UPDATE schedules SET due_at = ?1, starts_at = ?1 + 1250, clock_from = ?1", self.club.now())
        for event in "disconnect", "resumed":
            await self._dispatch(event)

    async def steps(self):
        """Takes each step, and then yields what Discord should show."""
        club, bob = self.club, [self.club.bob.id]
        club.sql("UPDATE servers SET greeted = false, daily_channel_id = ?", club.channel.id)
        await self._dispatch("guild_join", club.env.bot.get_guild(club.guild.id))
        yield (always := Counter(["greeting", "daily post"])), bob
        await self.notice_falls_due()
        yield always + Counter(["open notice"]), bob
        for person in club.ann, club.bob:
            await club.press(person, self._public()[0], "ft:enter:3")
            yield always + Counter(["open notice"]), bob
        await club.env.advance_time(550)
        yield (always := always + Counter(["reminder"])) + Counter(["open notice"]), bob
        await club.env.advance_time(650)
        yield (always := always + Counter(["summons"])) + Counter(["running notice", "board", "ping"]), bob
        game, message = club.game("id"), self._public()[-1]
        club.sql("UPDATE games SET own_moves = '3 3', version = version + 1 WHERE id = ?", game)
        await club.press(club.bob, message, f"ft:resign:{game}")
        yield None
        await club.press(club.ann, self._public()[-1], f"ft:claim:{game}")
        yield always + Counter(["final notice", "winner", "result"]), [club.ann.id]


@pytest.fixture
async def evening(club):
    await (evening := Evening(club)).prepare()
    return evening


async def play(evening, network):
    async for expected in evening.steps():
        await network.recover()
        if expected:
            assert evening.shown() == expected


async def test_an_evening_takes_the_calls_that_are_spoilt_below(evening, monkeypatch):
    await play(evening, network := Network(evening.club, monkeypatch))
    assert len(network.calls) == CALLS, network.calls


@pytest.mark.slow
@pytest.mark.parametrize("call", range(1, CALLS + 1))
@pytest.mark.parametrize("trouble", [fails, is_lost, is_slow, is_killed_before, is_killed_after])
async def test_discord_ends_up_right_when_one_call(evening, monkeypatch, trouble, call):
    network = Network(evening.club, monkeypatch)
    network.trouble, network.at = trouble, call
    await play(evening, network)
    assert len(network.calls) >= call


async def test_a_notice_that_falls_due_while_the_bot_is_timed_out_is_posted_afterwards(evening):
    club = evening.club
    club.env.inject_error("POST", "/channels/*", status=403, code=50013, times=None)
    await evening.notice_falls_due()
    await club.env.advance_time(300)
    assert not evening.shown()[0]
    club.env.backend.faults.clear()
    await club.env.advance_time(160)
    assert evening.shown()[0] == Counter(["open notice"])


async def test_a_leg_waits_while_its_players_cannot_be_called_but_not_for_ever(club):
    club.env.inject_error("POST", "/channels/*", status=403, code=50013, times=None)
    await tournament(club, [club.ann, club.bob], rounds=1, clock=86_400)
    await club.env.advance_time(600)
    assert club.sql("SELECT count(*) FROM games") == [(0,)]
    await club.env.advance_time(900)
    assert club.sql("SELECT count(*) FROM games") == [(1,)]


async def test_the_winner_is_named_though_the_notice_cannot_be_edited(club):
    notice = await tournament(club, [club.ann, club.bob], rounds=1)
    club.env.inject_error("PATCH", f"/channels/*/{notice.id}", status=403, code=50013, times=None)
    await win_by_claim(club, club.ann, club.bob)
    assert [kind(message) for message in club.messages()].count("winner") == 1


async def test_erasing_someone_after_a_restart_takes_their_name_off_their_board(club):
    board = (await club.slash(club.ann, "start")).response
    await club.restart()
    await club.press(club.ann, (await club.slash(club.ann, "privacy")).response, f"ft:erase:{club.ann.id}")
    assert [one.id for one in club.boards()] == [board.id]
    assert "Ann" not in text(board)
