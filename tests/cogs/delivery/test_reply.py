"""Slow work is deferred, and its answer still reaches the right audience."""

import asyncio

import pytest

from cogs.delivery import reply
from cogs.requests import handler
from cogs.requests.admission import Admission
from db.errors import StorageUnavailable, WritesQueued
from tests.support.club import private_answer, text
from tests.support.english import say


@pytest.fixture
def slow(club, monkeypatch):
    async def dawdle(_caller):
        await asyncio.sleep(0.05)

    monkeypatch.setattr(reply, "DEFER_AFTER", 0.01)
    monkeypatch.setattr(club.env.bot.services.profiles, "refresh_name", dawdle)


async def test_a_deferred_game_is_played_as_any_other(club, slow):
    started = await club.slash(club.ann, "start")
    assert not started.response.ephemeral
    assert started.followups[0].ephemeral
    assert (await club.turn(club.ann)).deferred
    assert "**Ann** · 25 cards" in text(started.response)
    assert "Your turn" in private_answer(await club.slash(club.ann, "hand"))
    assert "do not have a seat" in text((await club.bob.click(club.board(), label="My hand")).followups[0])
    assert "**Ann** · 25 cards" in text(club.board())


async def test_a_refusal_after_a_public_deferral_is_still_private(club, slow):
    refused = await club.slash(club.ann, "start", teams=True, cpus=2)
    assert refused.response is None
    (message,) = club.messages()
    assert message.ephemeral
    assert "`teams`" in text(message)


async def test_a_board_after_a_private_deferral_is_still_public(club, slow):
    first = (await club.slash(club.ann, "start")).response
    await club.chat(5)
    assert (await club.slash(club.ann, "hand")).response.ephemeral
    assert [one.id for one in club.boards()] == [club.game("board_id")]
    assert club.game("board_id") != first.id


async def test_past_its_capacity_the_bot_says_so_and_changes_nothing(club, monkeypatch):
    await club.slash(club.ann, "start")
    monkeypatch.setattr(handler, "MOST_REQUESTS", 0)
    await club.restart()
    before = club.games()
    assert "very busy" in private_answer(await club.turn(club.ann))
    assert club.games() == before


@pytest.mark.parametrize(
    ("error", "crowded", "reason"),
    [(WritesQueued, True, "busy"), (WritesQueued, False, "storage"), (StorageUnavailable, True, "storage")],
)
async def test_a_write_that_only_queued_behind_a_crowd_is_not_blamed_on_the_database(
    club, monkeypatch, caplog, error, crowded, reason
):
    async def refuse(_statement):
        raise error

    await club.slash(club.ann, "start")
    monkeypatch.setattr(Admission, "crowded", crowded)
    monkeypatch.setattr(club.env.bot.services.database, "submit", refuse)
    assert private_answer(await club.turn(club.ann)) == say(f"refused.{reason}")
    assert ("database is unavailable" in caplog.text) == (reason == "storage")


async def test_in_a_crowd_slow_work_is_deferred_sooner(club, slow, monkeypatch):
    await club.slash(club.ann, "start")
    monkeypatch.setattr(reply, "DEFER_AFTER", 600)
    monkeypatch.setattr(handler, "_WAY_OUT_IN_A_CROWD", 600)
    assert not (await club.turn(club.ann)).deferred
    monkeypatch.setattr(Admission, "crowded", True)
    assert (await club.turn(club.ann)).deferred


async def test_a_game_that_is_private_by_preference_keeps_even_its_thinking_private(club, monkeypatch):
    async def dawdle(table):
        replies[0]._start_deferring()
        await replies[0]._deferral
        shown.extend(message.ephemeral for message in club.messages())
        return await create(table)

    await club.prefer(club.ann, private=True)
    tables, replies, shown = club.env.bot.services.tables, [], []
    create = tables.create
    monkeypatch.setattr(tables, "create", dawdle)
    monkeypatch.setattr(
        handler, "Reply", lambda *args, **kwargs: replies.append(reply.Reply(*args, **kwargs)) or replies[0]
    )
    await club.slash(club.ann, "start")
    assert shown == [True]
    assert "Your turn" in text(club.hand(club.ann))
