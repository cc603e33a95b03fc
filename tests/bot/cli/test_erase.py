import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.runtime.single_copy import ShardLock
from tests.support.command import fantan
from tests.support.in_process import call_main
from tests.support.tournaments import moderate


def names(club):
    return club.sql("SELECT name FROM players ORDER BY name")


@pytest.fixture
async def played(club):
    for person in (club.ann, club.bob):
        await club.slash(person, "start")
    assert names(club) == [("Ann",), ("Bob",)]
    return club


@pytest.mark.slow
async def test_a_person_and_then_a_server_are_erased_beside_a_running_bot(played):
    assert "Erased person" in fantan("erase", "--person", played.ann.id, "--yes").stdout
    assert names(played) == [("Bob",)]
    assert "Nothing is stored" in call_main("erase", "--person", played.ann.id, "--yes").stdout
    assert "Erased server" in call_main("erase", "--server", played.guild.id, "--yes").stdout
    assert names(played) == []
    assert played.sql("SELECT * FROM games") == []


async def test_an_id_that_is_kept_for_a_bar_is_not_called_erased(played):
    await moderate(played, played.member("Mod", manage_messages=True), "bar", played.ann)
    for opening in "Erased person", "Nothing but their id is stored":
        said = call_main("erase", "--person", played.ann.id, "--yes").stdout
        assert said.startswith(opening)
        assert f"Their id is kept while they are barred in server {played.guild.id}." in said


@pytest.mark.slow
async def test_a_game_among_people_is_not_changed_behind_a_running_bots_back(club):
    await club.pair()
    before, running = club.games(), ShardLock(club.env.bot.settings)
    await running.stake()
    refused = fantan("erase", "--person", club.ann.id, "--yes")
    await running.release()
    assert refused.returncode == 1
    assert "Stop the bot first" in refused.stderr
    assert club.games() == before
    assert "Erased person" in fantan("erase", "--person", club.ann.id, "--yes").stdout


@pytest.mark.slow
async def test_a_name_that_another_programs_read_keeps_in_the_log_is_not_called_erased(played):
    def in_the_log():
        return b"Ann" in Path("fantan.db-wal").read_bytes()

    with closing(sqlite3.connect("fantan.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM players").fetchall()
        done = fantan("erase", "--person", played.ann.id, "--yes")
        assert done.returncode == 1
        assert done.stdout == ""
        assert "run this again" in done.stderr
        assert in_the_log()
    assert fantan("erase", "--person", played.ann.id, "--yes").returncode == 0
    assert not in_the_log()


async def test_nothing_is_erased_without_a_yes(played):
    def at_a_terminal(answer):
        ours, theirs = pytest.importorskip("pty").openpty()
        os.write(ours, answer)
        with os.fdopen(theirs) as terminal:
            done = call_main("erase", "--person", played.ann.id, stdin=terminal)
        os.close(ours)
        assert "cannot be undone" in done.stdout
        return done.returncode

    piped = call_main("erase", "--person", played.ann.id, stdin=b"yes\n")
    assert piped.returncode == 2
    assert "--yes" in piped.stderr
    assert at_a_terminal(b"\n") == 1
    assert len(names(played)) == 2
    assert at_a_terminal(b"Y\n") == 0
    assert len(names(played)) == 1


@pytest.mark.parametrize("given", ["", "--person Ann", "--server 0", f"--person {2**63}", "--person 1 --server 2"])
def test_exactly_one_real_id_is_needed(given):
    assert call_main("erase", "--yes", *given.split()).returncode == 2


def test_a_wrong_folder_is_not_taken_for_an_empty_database():
    done = call_main("erase", "--person", 1, "--yes")
    assert done.returncode == 1
    assert "no Fan-Tan database" in done.stderr
    assert list(Path().iterdir()) == []
