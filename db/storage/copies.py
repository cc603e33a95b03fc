"""The copies that the bot keeps of a SQLite file: one for each day, and those made before an upgrade or a restore."""

import asyncio
import glob
import hashlib
import json
import os
import re
import shutil
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Final, NamedTuple

from db.errors import StorageUnavailable, UnusableDatabase
from db.storage import files
from db.storage.engine import Database

#: No copy is kept for longer, since it holds people who have since been erased.
MOST_DAYS: Final = 30
#: Bytes that a daily copy leaves free, on top of the room for the copy that an upgrade needs.
_SPARE_ROOM: Final = 20_000_000
#: Beside the database: the other folders that hold daily copies, and the days on which each future-dated copy was seen.
_LEDGER: Final = ".fantan-copies.json"


class GoodCopy(NamedTuple):
    path: Path
    games: int

    def __str__(self) -> str:
        """A sentence for the host, with the command that restores it."""
        quoted = self.path if re.fullmatch(r"[\w/.:-]+", str(self.path)) else f'"{self.path}"'
        return (
            f"The newest good copy{' with games' * bool(self.games)} was made {made_at(self.path)}, and has "
            f"{self.games:,} game{'s' * (self.games != 1)}. To restore it, run: fantan restore {quoted}"
        )


def best_of(copies: Iterable[Path]) -> GoodCopy | None:
    """The newest copy that passes its check, preferring one that has games."""
    empty = None
    for copy in sorted(copies, key=lambda path: path.stat().st_mtime, reverse=True):
        with suppress(UnusableDatabase, StorageUnavailable):
            if files.inspect_file(copy, thorough=True):
                if games := files.count_games(copy):
                    return GoodCopy(copy, games)
                empty = empty or GoodCopy(copy, 0)
    return empty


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
        none = f"There is no good copy in {self.folder}. If you have one elsewhere, run: fantan restore FILE"
        return str(best_of(self.newest_first()) or none)

    def of_lost_games(self) -> GoodCopy | None:
        """The best copy of an earlier database, if a new one has taken its place or is about to."""
        begun = files.has_content(self._database)
        recent = [path for path in self.newest_first() if not begun or _days_since_written(path) < MOST_DAYS]
        best = best_of(path for path in recent if files.is_of_another_database(path, self._database))
        return best if best and best.games else None

    def loss_warning(self) -> str | None:
        lost = self.of_lost_games()
        return f"{self._database} is new, or has lost all its games. {lost}" if lost else None

    async def make_daily(self, database: Database, today: date, days: int) -> Path | None:
        """Make today's copy unless there is one, and keep the last `days` of them. Returns the copy if it is new."""
        target, made = self.folder / f"{self._prefix}-daily-{today}.db", None
        if not target.exists():
            await asyncio.to_thread(self._make_room, target)
            with closing(files.Copy(self._database, target)) as copy:
                async with database.file_held_still():
                    await asyncio.to_thread(copy.write)
                await asyncio.to_thread(copy.keep)
            made = target
        await asyncio.to_thread(lambda: _delete(self._in_rotation(target)[:-days]))
        return made

    def delete_old(self, today: date) -> None:
        """Delete each copy that would be older than MOST_DAYS by this time tomorrow, in any folder that was used."""
        ledger, usual = self._database.with_name(_LEDGER), self._database.with_name("backups")
        noted = {}
        with suppress(FileNotFoundError, ValueError):
            noted = json.loads(ledger.read_text("utf-8"))
        earlier = {Path(folder) for folder in noted.get("folders", ())}
        folders = {self.folder, usual, *earlier}
        ours = [*self._beside("schema-*"), *self._beside("replaced-*"), *self._beside("incoming*")]
        ages = {path: _age_in_days(path, today) for found in (ours, *map(self._swept, folders)) for path in found}
        # Either clock may be the wrong one, so a copy from the future is aged by the days on which it is seen.
        ahead = {
            str(path): sorted({*noted.get("ahead", {}).get(str(path), ()), str(today)})
            for path, age in ages.items()
            if age < -1
        }
        _delete([path for path, age in ages.items() if max(age, len(ahead.get(str(path), ()))) >= MOST_DAYS - 1])
        # A folder that is missing may be on a disk that will be mounted again.
        in_use = [one for one in folders - {usual} if self._swept(one) or (one in earlier and not one.is_dir())]
        notes = {"folders": sorted(map(str, in_use)), "ahead": ahead}
        if not in_use and not ahead:
            _delete([ledger] if noted else [])
        elif notes != noted:
            partial = ledger.with_suffix(f".{os.getpid()}.partial")
            partial.write_text(json.dumps(notes), "utf-8")
            partial.replace(ledger)

    def _swept(self, folder: Path) -> list[Path]:
        """The daily copies in a folder, whatever the database was called when they were made."""
        named = set(folder.glob(f"{glob.escape(self._database.stem)}-*daily-????-??-??.db*"))
        return [*named, *filter(files.is_ours, set(folder.glob("*-daily-????-??-??.db")) - named)]

    def _beside(self, pattern: str) -> list[Path]:
        return list(self._database.parent.glob(f"{glob.escape(self._database.name)}.{pattern}"))

    def _in_rotation(self, todays: Path) -> list[Path]:
        """The daily copies that newer ones replace, oldest first: not those of a later day or an earlier database."""
        found = sorted(self.folder.glob(f"{glob.escape(self._prefix)}-daily-????-??-??.db"))
        return [path for path in found if path <= todays and not files.is_of_another_database(path, self._database)]

    def _make_room(self, todays: Path) -> None:
        """Give up the oldest daily copies, but never the newest, if a new one needs their room. Or raise OSError."""
        files.create_private_folder(self.folder)
        files.remove_unfinished(self.folder, f"{glob.escape(self._prefix)}-daily-*")
        needed, free = 2 * self._database.stat().st_size + _SPARE_ROOM, shutil.disk_usage(self.folder).free
        given_up = []
        for path in self._in_rotation(todays)[:-1]:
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


def _days_since_written(copy: Path) -> float:
    return (time.time() - copy.stat().st_mtime) / (24 * 3600)


def _age_in_days(copy: Path, today: date) -> float:
    """By the date in its name or by the file's own time, whichever is older: moving a folder can reset the time."""
    age = _days_since_written(copy)
    with suppress(ValueError, IndexError):
        named = re.findall(r"-(\d{4}-\d\d-\d\d|\d{8}(?=-\d{6}))", copy.name)[-1]
        return max(age, (today - date.fromisoformat(named)).days)
    return age


def _delete(copies: list[Path]) -> None:
    for copy in copies:
        copy.unlink(missing_ok=True)
