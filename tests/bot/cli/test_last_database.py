"""Which database a command uses when DATABASE_URL is unset, and that reading makes and changes nothing."""

import shutil
from pathlib import Path

import pytest

from bot.app import create_bot
from bot.runtime import last_database
from bot.runtime.settings import Settings
from tests.support.in_process import call_main
from tests.support.paths import OUTDATED, RELEASED

TOKEN, RESET_TOKEN, OTHER_BOT = "first.a.b", "first.c.d", "second.a.b"


def check(token=TOKEN, **environment):
    return call_main("check", "--offline", DISCORD_TOKEN=token, **environment)


@pytest.fixture
def earlier(tmp_path, monkeypatch):
    """The file that the bot last ran on. The working folder is another one."""
    shutil.copy(OUTDATED, "fantan.db")
    last_database.remember(Settings(discord_token=TOKEN))
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    return tmp_path / "fantan.db"


def test_every_command_finds_the_bots_file_from_another_folder(earlier):
    assert f"Database: fine, {earlier}" in check(RESET_TOKEN).stdout
    assert call_main("export", DISCORD_TOKEN=TOKEN).stdout.count("\n") == 8
    assert f"Copied {earlier}" in call_main("backup", "copy.db", DISCORD_TOKEN=TOKEN).stdout
    earlier.unlink()
    assert f"Restored {earlier}" in call_main("restore", "copy.db", DISCORD_TOKEN=TOKEN).stdout
    assert f"in {earlier}" in call_main("erase", "--server", "5", "--yes", DISCORD_TOKEN=TOKEN).stdout
    assert list(Path().iterdir()) == [Path("copy.db")]


def test_another_bot_a_named_file_and_create_bot_are_not_redirected(earlier, monkeypatch):
    here = Path("fantan.db").resolve()
    for done in check(OTHER_BOT), check(DATABASE_URL="sqlite:///fantan.db"):
        assert f"none yet. The bot will start a new one, with no games, at {here}" in done.stdout
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    assert create_bot().services.database.path == here


def test_an_empty_file_here_is_passed_over_and_a_played_one_is_asked_about(earlier, migrated_file):
    here = Path(shutil.copy(migrated_file, "fantan.db")).resolve()
    assert f"Database: fine, {earlier}" in check().stdout
    shutil.copy(earlier, here)
    assert (done := check()).returncode == 78
    assert f"last ran on {earlier}, and there is another database here, {here}" in done.stderr
    assert done.stderr.count("# 16 games, last written 20") == 2
    assert {f"DATABASE_URL=sqlite:///{path}" for path in (earlier, here)} <= set(done.stderr.splitlines())


def test_a_restore_replaces_no_database_in_another_folder_unasked(earlier):
    before = earlier.read_bytes()
    assert (done := call_main("restore", RELEASED[0], DISCORD_TOKEN=TOKEN)).returncode == 78
    choices = {f"DATABASE_URL=sqlite:///{path}" for path in (earlier, Path("fantan.db").resolve())}
    assert choices <= set(done.stderr.splitlines())
    assert earlier.read_bytes() == before


def test_a_file_that_was_cut_to_nothing_is_no_new_database(earlier):
    earlier.write_bytes(b"")
    assert f"{earlier}, which is empty" in check().stderr


def test_a_bot_that_ran_on_postgresql_starts_no_file_in_its_place():
    last_database.remember(Settings(discord_token=TOKEN, database_url="postgres://ann:s3cret@db.example/cards"))
    assert (done := call_main(DISCORD_TOKEN=TOKEN)).returncode == 78
    assert "last ran on postgresql://ann:***@db.example/cards" in done.stderr
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("held", [None, *RELEASED], ids=lambda path: path and path.stem)
def test_a_command_that_only_reads_makes_and_changes_nothing(held):
    if held:
        shutil.copy(held, "fantan.db")
    for command in ("check", "--offline"), ("export",):
        done = call_main(*command, DISCORD_TOKEN=TOKEN)
        assert done.returncode == 0
        assert bool(held) != ("none yet. The bot will start" in done.stdout or "There is no Fan-Tan" in done.stderr)
    assert [path.read_bytes() for path in Path().iterdir()] == ([held.read_bytes()] if held else [])
    assert not Path.home().exists()


async def test_only_an_offline_check_makes_tables_on_postgresql(postgres_url):
    for _ in range(2):
        assert "There is no Fan-Tan database" in call_main("export", DATABASE_URL=postgres_url).stderr
        assert "Database: none yet" in call_main("check", DATABASE_URL=postgres_url).stdout
    assert "made its tables.\nStored: 0 servers, 0 players, 0 games" in check(DATABASE_URL=postgres_url).stdout
    assert "its tables" not in check(DATABASE_URL=postgres_url).stdout
