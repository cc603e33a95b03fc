import shutil
import sqlite3
import time
from contextlib import closing

from db.storage.migrate import migrate
from db.storage.urls import parse_url
from tests.support.games import DATA


async def test_a_removed_servers_days_start_at_the_upgrade_and_an_erased_seat_is_cleared():
    with closing(sqlite3.connect(shutil.copy(DATA / "release-1.2.0.db", "fantan.db"))) as old, old:
        old.execute("INSERT INTO servers (guild_id, options, removed_at) VALUES (5, '{}', 1000)")
        reports = old.execute("SELECT game_id, seat FROM seats WHERE report IS NOT NULL").fetchall()
        old.execute("UPDATE seats SET user_id = NULL WHERE game_id = ? AND seat = ?", reports[0])
    began = time.time()
    await migrate(parse_url("sqlite:///fantan.db"))
    with closing(sqlite3.connect("fantan.db")) as new:
        assert new.execute("SELECT guild_id FROM servers WHERE removed_at >= ?", (began,)).fetchall() == [(5,)]
        assert new.execute("SELECT game_id, seat FROM seats WHERE report IS NOT NULL").fetchall() == reports[1:]
