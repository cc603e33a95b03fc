"""What a translation must have in common with the English: `python -m tests.support.catalogues FILE` lists faults."""

import re
import sys
import tomllib
from pathlib import Path

from babel import Locale

FOLDER = Path(__file__).parents[2] / "cogs" / "wording"
FORMS = {"zero", "one", "two", "few", "many", "other"}

#: Discord's limits, less room for what the bot fills in, by the keys that each applies to.
LONGEST = {
    r"(command|argument|level_note|preset_note)\..*|.*\.(help|note)|option\..*\.(true|false|\w+)\.rule": 100,
    r"option\.(target|rounds|clock)\.(rule|most_rounds|lowest_total)": 100,
    r"button\..*|.*\.(label|name)": 40,
    r"game\..*\.tactics": 1024,
}
#: What Discord or the player must find unchanged.
_VERBATIM = re.compile(r"<t:\{\w+\}:\w>|`[^`]*`|^#+ |^-# |/fantan \w+|EXPERT=off", re.MULTILINE)


def entries(path):
    """A file's entries by dotted key, each as its forms: one only, unless it has plural ones."""

    def walk(table, prefix):
        for name, entry in table.items():
            if isinstance(entry, dict) and not entry.keys() <= FORMS:
                yield from walk(entry, f"{prefix}{name}.")
            else:
                yield prefix + name, entry if isinstance(entry, dict) else {None: entry}

    return dict(walk(tomllib.loads(Path(path).read_text("utf-8")), ""))


def _placeholders(forms):
    return {name for text in forms.values() for name in re.findall(r"\{([^{}]*)\}", text)}


def _verbatim(forms):
    # The name of a choice is translated, as in `preset:Chips`.
    found = (re.sub(r"(?<=\w:)[^`]+(?=`)", "", one) for text in forms.values() for one in _VERBATIM.findall(text))
    return set(found)


def faults(path):
    english, own, locale = entries(FOLDER / "en.toml"), entries(path), Locale.parse(Path(path).stem, sep="-")
    plurals, ordinals = (set(map(rule, range(1000))) for rule in (locale.plural_form, locale.ordinal_form))
    yield from (f"{key}: missing" for key in english.keys() - own.keys())
    yield from (f"{key}: not in the English" for key in own.keys() - english.keys())
    if own.get("language.zero_form", {}).get(None, "") not in {"", *plurals}:
        yield f"language.zero_form: must be empty, or one of {sorted(plurals)}"
    for key in english.keys() & own.keys():
        forms, wanted = own[key], _placeholders(english[key])
        counted = "count" in wanted or None not in english[key]
        if _placeholders(forms) != wanted:
            yield f"{key}: has placeholders {sorted(_placeholders(forms))}, not {sorted(wanted)}"
        if _verbatim(forms) != _verbatim(english[key]):
            yield f"{key}: must keep {sorted(_verbatim(english[key]))}, and add none"
        needed = ordinals if key.startswith("ordinal.") else plurals
        if None not in forms and not counted:
            yield f"{key}: has no count to choose a form by"
        elif forms.keys() != needed and (None not in forms or (None not in english[key] and len(needed) > 1)):
            yield f"{key}: needs the forms {sorted(needed)}"
        for text in forms.values():
            if text.count("**") % 2 or text.count("{") != text.count("}"):
                yield f"{key}: has an unpaired ** or brace"
            if not text and any(english[key].values()) and key != "format.space":
                yield f"{key}: is empty"
            for keys, longest in LONGEST.items():
                if re.fullmatch(keys, key) and len(text) > longest:
                    yield f"{key}: has {len(text)} characters, and {longest} is the most"


if __name__ == "__main__":
    found = sorted(faults(sys.argv[1]))
    print(*found, f"{len(found)} faults", sep="\n")
    sys.exit(bool(found))
