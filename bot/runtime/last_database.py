"""Finding the database that this bot last ran on, so that a start from another folder does not make a new one.

Each bot has a one-line file in the user's home folder, which names that database.
"""

import hashlib
import logging
from pathlib import Path

from bot.runtime.envfile import BadSettings
from bot.runtime.settings import ENV_FILE, Settings
from db.storage.copies import Copies, made_at
from db.storage.files import count_games, create_private_folder, has_content, has_games
from db.storage.urls import describe, sqlite_path

log = logging.getLogger(__name__)


def _note(settings: Settings) -> Path | None:
    if settings.discord_token is None:
        return None
    # A token begins with its bot's id, which stays the same when the token is reset.
    bot = settings.discord_token.get_secret_value().partition(".")[0]
    return Path.home() / ".fantan" / hashlib.sha256(bot.encode()).hexdigest()[:16]


def remember(settings: Settings) -> None:
    try:
        if note := _note(settings):
            create_private_folder(note.parent)
            partial = note.with_suffix(".partial")
            partial.write_text(describe(settings.database_url), "utf-8", "surrogateescape")
            partial.replace(note)
    except (OSError, RuntimeError) as error:  # a service's user may have no home folder
        if not settings.names_database:
            log.warning("Set DATABASE_URL, or a start from another folder will not find this database (%s)", error)


def _recall(settings: Settings) -> str | None:
    try:
        note = _note(settings)
        return note.read_text("utf-8", "surrogateescape") if note else None
    except (OSError, RuntimeError):
        return None


def found(settings: Settings, *, to_restore: bool = False) -> Settings:
    """The settings with this bot's own database, if DATABASE_URL is unset. Raises BadSettings if that is in doubt."""
    here = sqlite_path(settings.database_url)
    if settings.names_database or here is None:
        return settings
    choose = f"set DATABASE_URL in {ENV_FILE.resolve()}"
    if not (last := _recall(settings)):
        if to_restore or has_content(here) or not Copies(here, settings.backup_dir).of_lost_games():
            return settings
        last = str(here)
    if last.startswith("postgresql://"):
        raise BadSettings(f"This bot last ran on {last}, and DATABASE_URL is not set. To go on with it, {choose}.")
    earlier = Path(last)
    if earlier != here and has_games(here):
        if has_content(earlier) and not earlier.samefile(here):
            raise BadSettings(
                f"This bot last ran on {earlier}, and there is another database here, {here}. "
                f"To choose one, {choose}, with one of these lines.\n{_offer(earlier)}\n{_offer(here)}"
            )
        return settings  # the folder has been moved
    if has_content(earlier) or (to_restore and earlier.parent.is_dir()):
        return settings.model_copy(update={"database_url": settings.database_url.set(database=last)})
    if to_restore:
        return settings
    raise BadSettings(
        f"This bot last ran on {earlier}, which is {'empty' if earlier.is_file() else 'gone'}. Put that file back, "
        f"or run the bot in the folder where it is now. {Copies(earlier, settings.backup_dir).how_to_restore()}\n"
        f"To start again with no games, {choose}, as in DATABASE_URL=sqlite:///{here}"
    )


def _offer(path: Path) -> str:
    games = count_games(path)
    return f"# {games:,} game{'s' * (games != 1)}, last written {made_at(path)}\nDATABASE_URL=sqlite:///{path}"
