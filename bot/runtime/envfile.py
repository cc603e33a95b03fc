"""Reading and writing `.env` as editors and shells really save it."""

import io
import json
import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import Final

from dotenv.parser import parse_stream

#: Matches bytes that could not be decoded, which `surrogateescape` keeps as surrogates.
_NOT_TEXT: Final = re.compile("[\udc80-\udcff]")
# Curly quotes and invisible characters come from word processors and web pages.
_PLAIN: Final = str.maketrans("“”‘’\u00a0", "\"\"'' ", "\ufeff\u200b\u200e\u200f\u2060\x1a")
_SHELL_PREFIX: Final = re.compile(r"^(?:set\s+|\$env:)", re.IGNORECASE)
_QUOTED_LINE: Final = re.compile(r"""^(["'])(\w+=.*)\1$""")
# CONTACT is free text: it may be in any language, and have quotes or a #channel in it.
_FREE_TEXT: Final = re.compile(r"(?im)^[ \t]*(?:export\s+|set\s+|\$env:)?CONTACT[ \t]*=(.*)$")


class BadSettings(Exception):
    """A setting is wrong. The message names it and says how to fix it, and never quotes a secret."""


def _lines(path: Path) -> list[str]:
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        return []
    except OSError as error:
        raise BadSettings(f"{path.resolve()} cannot be read ({error.strerror}). Check its permissions.") from None
    try:
        # UTF-8, 16 or 32. Other bytes are kept, since they do no harm in a comment or in another program's setting.
        return data.decode(json.detect_encoding(data), "surrogateescape").replace("\ufeff", "").splitlines()
    except UnicodeDecodeError as error:
        raise _unreadable(data[: error.start].count(b"\n") + 1, path) from None


def _unreadable(number: int, path: Path) -> BadSettings:
    return BadSettings(
        f"Line {number} of {path.resolve()} cannot be read as text. Save the file as UTF-8, and check that line."
    )


def _setting(line: str) -> tuple[str, str] | None:
    """The name and value on a line, None for a blank or a comment, or raise ValueError."""
    if free := _FREE_TEXT.fullmatch(line):
        return "CONTACT", _sentence(free[1].strip())
    line = _QUOTED_LINE.sub(r"\2", _SHELL_PREFIX.sub("", line.translate(_PLAIN).strip()))
    if re.search(r'=\s*"', line):
        line = line.replace("\\", "\\\\")  # a Windows path is not a string of escapes
    line = re.sub(r"=\s+#.*", "=", line)
    for binding in parse_stream(io.StringIO(line)):
        if binding.error or (binding.key and binding.value is None):
            raise ValueError(line)
        if binding.key:
            return binding.key.upper(), binding.value or ""
    return None


def _sentence(text: str) -> str:
    """Free text without its enclosing quotes or trailing comment. Unquoted, `# x` is a comment and `#x` is not."""
    if quoted := re.fullmatch(r"""(?:"([^"]*)"|'([^']*)'|“([^“”]*)”)\s*(?:#.*)?""", text):
        return "".join(quoted.groups(""))
    return re.sub(r"(?:^|\s+)#(?:\s.*)?$", "", text)


def read_env(path: Path, needed: Collection[str]) -> dict[str, str]:
    """The settings that have a value. If a name is repeated, its last non-blank value wins.

    Undecodable bytes raise BadSettings only in a setting that is `needed`.
    """
    values = {}
    for number, line in enumerate(_lines(path), 1):
        if "\0" in line:  # UTF-16, which PowerShell's >> appends to any file
            raise _unreadable(number, path)
        try:
            setting = _setting(line)
        except ValueError:
            raise BadSettings(
                f"Line {number} of {path.resolve()} is not a setting. "
                "Write it as NAME=value on one line, such as DISCORD_TOKEN=abc, or begin it with #."
            ) from None
        if setting and _NOT_TEXT.search("".join(setting)) and setting[0] in needed:
            raise _unreadable(number, path)
        if setting and setting[1].strip():
            values[setting[0]] = setting[1].strip()
    return values


def save_setting(path: Path, name: str, value: str) -> None:
    """Set one value, keeping the other lines, in a file that only its owner can read."""
    kept = [line for line in _lines(path) if (_setting(line) or ("",))[0] != name]
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    with open(partial, "xb", opener=lambda file, flags: os.open(file, flags, 0o600)) as file:
        file.write(os.linesep.join([*kept, f"{name}={value}", ""]).encode("utf-8", "surrogateescape"))
    partial.replace(path)
