"""The copies that the bot keeps of a SQLite file: one for each day, and those made before an upgrade or a restore."""

import asyncio
import glob
import hashlib
import os
import re
import shutil
import time
from contextlib import closing, suppress
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Final

from db.errors import StorageUnavailable, UnusableDatabase
from db.storage import files
from db.storage.engine import Database

#: No copy is kept for longer, since it holds people who have since been erased.
MOST_DAYS: Final = 30
#: Bytes that a daily copy leaves free, on top of the room for the copy that an upgrade needs.
_SPARE_ROOM: Final = 20_000_000


class Copies:
    def __init__(self, database: Path, folder: Path | None) -> None:
        self._database = database
        self.folder = folder or database.with_name("backups")
        # Two bots may be given one folder, and must not take each other's copies for their own.
        tag = "" if self.folder.parent == database.parent else hashlib.sha256(os.fsencode(database)).hexdigest()[:6]
        self._prefix = f"{database.stem}-{tag}".removesuffix("-")

    def dated_name(self) -> str:
        """A name for a copy that the host asks for. Such a copy is theirs, and is never deleted."""
        return f"{self._prefix}-{time.strftime('%Y-%m-%d-%H%M%S')}.db"

    def newest_first(self) -> list[Path]:
        """The copies that could be restored."""
        named = re.compile(rf"{re.escape(self._prefix)}-(daily-)?\d{{4}}-\d\d-\d\d(-\d{{6}})?\.db")
        found = [path for path in self.folder.glob("*.db") if named.fullmatch(path.name)]
        return sorted([*found, *self._beside("schema-*[0-9]")], key=lambda path: path.stat().st_mtime, reverse=True)

    def how_to_restore(self) -> str:
        """A sentence for the host that names the newest copy which passes its check, and the command to restore it."""
        for copy in self.newest_first():
            with suppress(UnusableDatabase, StorageUnavailable):
                if files.inspect_file(copy, thorough=True):
                    quoted = copy if re.fullmatch(r"[\w/.:-]+", str(copy)) else f'"{copy}"'
                    return f"The newest good copy was made {made_at(copy)}. To restore it, run: fantan restore {quoted}"
        return f"There is no good copy in {self.folder}. If you have one elsewhere, run: fantan restore FILE"

    async def make_daily(self, database: Database, today: date, days: int) -> Path | None:
        """Make today's copy unless there is one, and keep the last `days` of them. Returns the copy if it is new."""
        target, made = self.folder / f"{self._prefix}-daily-{today}.db", None
        if not target.exists():
            await asyncio.to_thread(self._make_room)
            with closing(files.Copy(self._database, target)) as copy:
                async with database.file_held_still():
                    await asyncio.to_thread(copy.write)
                await asyncio.to_thread(copy.keep)
            made = target
        # A copy that is dated after today was made under a wrong clock.
        kept = [path for path in self._daily() if path <= target][-days:]
        await asyncio.to_thread(_delete, [path for path in self._daily() if path not in kept])
        return made

    def delete_old(self, today: date) -> None:
        """Delete each copy that would be older than MOST_DAYS by this time tomorrow."""
        ours = [*self._beside("schema-*"), *self._beside("replaced-*"), *self._beside("incoming*")]
        dailies = self.folder.glob(f"{glob.escape(self._database.stem)}-*daily-????-??-??.db*")
        _delete([path for path in (*ours, *dailies) if _age_in_days(path, today) >= MOST_DAYS - 1])

    def _beside(self, pattern: str) -> list[Path]:
        return list(self._database.parent.glob(f"{glob.escape(self._database.name)}.{pattern}"))

    def _daily(self) -> list[Path]:
        """Oldest first."""
        return sorted(self.folder.glob(f"{glob.escape(self._prefix)}-daily-????-??-??.db"))

    def _make_room(self) -> None:
        """Give up the oldest daily copies, but never the newest, if a new one needs their room. Or raise OSError."""
        files.create_private_folder(self.folder)
        files.remove_unfinished(self.folder, f"{glob.escape(self._prefix)}-daily-*")
        needed, free = 2 * self._database.stat().st_size + _SPARE_ROOM, shutil.disk_usage(self.folder).free
        given_up = []
        for path in self._daily()[:-1]:
            if free < needed:
                given_up.append(path)
                free += path.stat().st_size
        if free < needed:
            raise OSError(
                f"It would leave too little room on the disk of {self.folder}. "
                f"Free {(needed - free) // 1_000_000 + 1} MB there, or set BACKUP_DIR to a folder on another disk."
            )
        _delete(given_up)


def made_at(copy: Path) -> str:
    return f"{datetime.fromtimestamp(copy.stat().st_mtime, UTC):%Y-%m-%d at %H:%M} UTC"


def _age_in_days(copy: Path, today: date) -> float:
    """By the date in its name or by the file's own time, whichever is older: moving a folder can reset the time."""
    age = (time.time() - copy.stat().st_mtime) / (24 * 3600)
    with suppress(ValueError, IndexError):
        named = re.findall(r"-(\d{4}-\d\d-\d\d|\d{8}(?=-\d{6}))", copy.name)[-1]
        return max(age, (today - date.fromisoformat(named)).days)
    return age


def _delete(copies: list[Path]) -> None:
    for copy in copies:
        copy.unlink(missing_ok=True)
