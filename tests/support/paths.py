"""Files of the checkout that tests read."""

from pathlib import Path

from tests.support.games import DATA

ROOT = Path(__file__).parents[2]
#: The databases that released versions wrote, oldest first.
RELEASED = sorted(DATA.glob("release-*.db"))
#: A database that has to be upgraded.
OUTDATED = DATA / "release-1.2.0.db"
