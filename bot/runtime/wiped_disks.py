"""Hosting platforms that wipe their disk, and with it a SQLite file."""

import os
from typing import Final

from bot.runtime.envfile import BadSettings
from bot.runtime.settings import Settings
from db.storage.urls import sqlite_path

#: Each platform's name, by an environment variable that it sets.
_SIGNS: Final = {
    "DYNO": "Heroku",
    "FLY_APP_NAME": "Fly.io",
    "K_SERVICE": "Cloud Run",
    "KOYEB_APP_NAME": "Koyeb",
    "RAILWAY_PROJECT_ID": "Railway",
    "RAILWAY_ENVIRONMENT": "Railway",
    "RENDER": "Render",
    "REPLIT_DEPLOYMENT": "Replit",
}


def require_lasting(settings: Settings) -> str | None:
    """Raise BadSettings if the default file would be wiped. If the host named such a file, return a warning.

    A folder that is a mount point counts as a volume.
    """
    path, sign = sqlite_path(settings.database_url), next(filter(os.environ.get, _SIGNS), None)
    if path is None or sign is None or (path.parent != path.parent.parent and os.path.ismount(path.parent)):
        return None
    danger = (
        f"{sign} is set, so this looks like {_SIGNS[sign]}, where the disk is wiped at each restart or deploy. Unless "
        f"{path} is on a lasting volume, every game and rating will be lost."
    )
    if not settings.names_database:
        raise BadSettings(f"{danger} Set DATABASE_URL to a PostgreSQL database, or to a file on a volume.")
    return danger
