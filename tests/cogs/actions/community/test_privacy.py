import json

import pytest

from bot import limits
from tests.support.club import private_answer, text
from tests.support.tournaments import beat, moderate


async def history_for(club, person):
    """A finished table, a daily deal, a game in direct messages, and one of each kind still open."""
    await club.table(person, club.bob)
    await club.finish(person, club.bob)
    await club.slash(person, "daily")
    await person.user.slash("fantan start")
    await club.slash(person, "start")
    lobby = await club.table(person, club.bob, deal=False)
    return lobby, await club.table(person, club.bob, cpus=["easy"])


@pytest.mark.slow
async def test_the_download_holds_the_callers_data_and_no_hidden_card_or_other_person(club):
    await history_for(club, club.ann)
    screen = (await club.slash(club.ann, "privacy")).response
    assert "stores your Discord id" in text(screen)
    sent = (await club.ann.click(screen, label="Download my data")).response
    data = json.loads(club.file(sent))
    assert sent.ephemeral
    assert {row["name"] for row in data["players"]} == {"Ann"}
    assert len(data["games"]) == 6
    assert len(data["results"]) == 1
    assert len(data["dailies"]) == 1
    assert [row["record"] for row in data["rounds"]] == [json.loads(club.game("record", 1))]
    assert club.file(sent).count(b'"hands"') == 1
    assert str(club.bob.id).encode() not in club.file(sent)

    for _ in range(limits.EXPORTS[0]):
        answer = await club.ann.click(screen, label="Download my data")
    assert "a lot at once" in private_answer(answer)


@pytest.mark.slow
async def test_erasure_leaves_no_trace_and_other_peoples_games_whole(club):
    gone = club.member("Zebulon")
    lobby, board = await history_for(club, gone)
    bobs = [club.sql(f"SELECT * FROM {table} WHERE user_id = ?", club.bob.id) for table in ("results", "standings")]
    screen = (await club.slash(gone, "privacy")).response
    await gone.click(screen, label="Erase my data")
    assert b"Zebulon" in b"".join(file.read_bytes() for file in club.path.parent.glob("fantan.db*"))
    assert "someone else's" in private_answer(await club.press(club.bob, board, f"ft:erase:{gone.id}"))
    await gone.click(screen, label="Yes, erase it all")

    def traces():
        dump = club.dump()
        return [trace for trace in ("Zebulon", str(gone.id), str(gone.user.dm_channel.id)) if trace in dump]

    assert traces() == []
    assert not any(b"Zebulon" in file.read_bytes() for file in club.path.parent.glob("fantan.db*"))
    assert [club.sql(f"SELECT * FROM {table}") for table in ("results", "standings")] == bobs
    assert "**Bob** · host" in text(lobby)
    assert "Former player" in text(board)
    assert not any("Zebulon" in text(message) for message in club.boards()[1:])
    await club.finish(club.bob)
    assert [user for user, _ in club.results()] == [club.bob.id] * 2
    assert "Review" in private_answer(await club.bob.click(club.boards()[0], label="Review"))
    assert traces() == []


@pytest.mark.slow
async def test_the_coach_marks_no_seat_whose_owner_was_erased_in_mid_game(club):
    await club.pair()
    await club.press(club.ann, club.board(), f"ft:erase:{club.ann.id}")
    await club.finish(club.bob, every_tap=True)
    assert club.sql("SELECT user_id FROM seats WHERE report IS NOT NULL") == [(club.bob.id,)]


async def test_cancelling_erases_nothing(club):
    await club.slash(club.ann, "start")
    before = club.games()
    screen = (await club.slash(club.ann, "privacy")).response
    await club.ann.click(screen, label="Erase my data")
    await club.ann.click(screen, label="Cancel")
    assert club.games() == before


async def test_the_download_has_resigned_rounds_and_readable_dates(club):
    await club.prefer(club.ann, deck="two")
    await club.slash(club.ann, "daily")
    await club.turn(club.ann)
    await club.slash(club.ann, "leave")
    screen = (await club.slash(club.ann, "privacy")).response
    data = json.loads(club.file((await club.ann.click(screen, label="Download my data")).response))
    assert [row["record"] for row in data["unfinished_rounds"]] == [json.loads(club.game("record"))]
    assert data["dailies"][0]["day"] == "2026-01-01"
    assert data["games"][0]["created_at"][:11] == "2026-01-01T"
    assert data["preferences"][0]["choices"] == {"deck": "two"}


async def test_erasure_removes_preferences_and_invitations_either_way(club):
    gone = club.member("Zebulon")
    await club.prefer(gone, pings=False)
    challenge = (await club.slash(club.ann, "challenge", player=gone)).response
    await club.slash(gone, "challenge", player=club.bob)
    await club.slash(club.bob, "host", invite=gone)
    await club.press(gone, challenge, f"ft:erase:{gone.id}")
    dump = club.dump()
    assert "Zebulon" not in dump
    assert str(gone.id) not in dump
    assert "no longer open" in text(challenge)


async def test_the_hosts_contact_and_time_limit_are_shown(club, monkeypatch):
    monkeypatch.setenv("CONTACT", "cards@example.org")
    monkeypatch.setenv("FORGET_AFTER_DAYS", "30")
    await club.restart()
    page = private_answer(await club.slash(club.ann, "privacy"))
    assert "cards@example.org" in page
    assert "deleted 30 days after" in page


@pytest.mark.parametrize("action", ["bar", "hide"])
@pytest.mark.slow
async def test_erasure_keeps_only_the_id_for_a_bar_or_a_hiding_until_it_is_undone(club, action):
    gone, mod = club.member("Zebulon"), club.member("Mod", manage_messages=True)
    await beat(club, gone, club.bob)
    await moderate(club, mod, action, gone)
    page = (await club.slash(gone, "privacy")).response
    assert "of replies that ping it" in text(page)
    await gone.click(page, label="Erase my data")
    assert "keeps just your id" in text(page)
    await gone.click(page, label="Yes, erase it all")
    assert "keeps just your id" in text(page)
    data = json.loads(club.file((await club.press(gone, page, "ft:export")).response))
    assert {name: len(rows) for name, rows in data.items() if rows} == {"marks": 1, "moderation_about_you": 1}
    assert data["marks"] == [{"guild_id": str(club.guild.id), "user_id": str(gone.id), "mark": action}]
    assert "Zebulon" not in club.dump()

    panel = (await club.slash(mod, "moderate")).response
    assert f"<@{gone.id}>" in text(panel)
    await club.pick(mod, panel, "undo", str(club.sql("SELECT id FROM moderations")[0][0]))
    await mod.click(panel, label="Yes")
    assert "**Former player**" in text(panel)
    assert str(gone.id) not in club.dump()
    assert not (await club.slash(gone, "host")).response.ephemeral


async def test_erasure_lifts_neither_a_bar_nor_a_hiding(club):
    mod = club.member("Mod", manage_messages=True)
    for action in "bar", "hide":
        await moderate(club, mod, action, club.ann)
    await club.press(club.ann, (await club.slash(club.ann, "privacy")).response, f"ft:erase:{club.ann.id}")
    assert "has barred you" in private_answer(await club.slash(club.ann, "host"))
    await moderate(club, mod, "undo", club.sql("SELECT min(id) FROM moderations")[0][0])
    await beat(club, club.ann, club.bob)
    assert "Ann" not in text((await club.slash(club.bob, "stats")).response)
