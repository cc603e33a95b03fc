"""Everything that the bot says is in `en.toml`, so that it can be translated in one place."""

import tomllib
from importlib.resources import files
from typing import Any, Final

CATALOGUE: Final[dict[str, Any]] = tomllib.loads(files(__name__).joinpath("en.toml").read_text("utf-8"))


def say(key: str, /, **values: object) -> str:
    """The text at a dotted key. An entry with `one` and `other` is chosen by the value `count`."""
    entry: Any = CATALOGUE
    for part in key.split("."):
        entry = entry[part]
    if isinstance(entry, dict):
        entry = entry["one" if values["count"] == 1 else "other"]
    return str(entry.format(**values))
