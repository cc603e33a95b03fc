"""What each release offered still works, and the `compat` tables hold nothing else.

`data/released-names.txt` is frozen: a release adds its lines, and none is ever changed or removed. A line is a module,
or a name in one. A function is followed by its arguments, of which the optional ones end in `=0`.
"""

import ast
import inspect
import subprocess
import sys
import tomllib
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from unittest import mock

import pytest

from bot.game.layout import Layout
from bot.runtime import single_copy
from bot.tables import leaving
from cogs.requests import handler
from cogs.wording import words
from fantan_old_names import OldNameWarning
from tests.support.paths import ROOT

RELEASED = (ROOT / "tests/data/released-names.txt").read_text("utf-8").splitlines()
NAMES = {line.partition("(")[0].replace(":", ".") for line in RELEASED}
TABLES = {name: tomllib.loads((ROOT / name / "compat.toml").read_text("utf-8")) for name in ("bot", "cogs", "db")}
each_package = pytest.mark.parametrize("package", TABLES)
pytestmark = pytest.mark.filterwarnings("ignore::fantan_old_names.OldNameWarning")


@cache
def attributes_of(owner):
    """Those that a class declares or inherits, and those that its methods set."""
    ours = [base for base in owner.__mro__ if base.__module__.partition(".")[0] in TABLES]
    nodes = [node for base in ours for node in ast.walk(parsed(base.__module__))]
    classes = [node for node in nodes if isinstance(node, ast.ClassDef) and node.name in {one.__name__ for one in ours}]
    stored = [node for one in classes for node in ast.walk(one) if isinstance(getattr(node, "ctx", None), ast.Store)]
    declared = [name for base in ours for name in inspect.get_annotations(base)]
    return {*dir(owner), *vars(owner), *declared, *(node.attr for node in stored if isinstance(node, ast.Attribute))}


@cache
def parsed(module):
    return ast.parse(Path(sys.modules[module].__file__).read_text("utf-8"))


def bind_old_calls(function, arguments, table):
    """Raise TypeError unless the old arguments are taken by position, by name, and with the optional ones left out."""
    old = ast.parse(f"def old({arguments}: ...").body[0].args
    ordered = [one.arg for one in old.posonlyargs + old.args]
    named = [one.arg for one in old.kwonlyargs]
    required = [name for name, default in zip(named, old.kw_defaults, strict=True) if default is None]
    first = max(len(old.posonlyargs), ordered[:1] in (["self"], ["cls"]))
    adapted = hasattr(function, "current")
    signature = inspect.signature(function.current if adapted else function)
    takes = signature.parameters if adapted else ()
    renames = {old: new for new in takes for old in table.get("arguments", {}).get(new, ()) if old not in takes}
    for by_position, by_name in [
        (ordered, named),
        (ordered[:first], ordered[first:] + named),
        (ordered[: len(ordered) - len(old.defaults)], required),
    ]:
        keywords = {renames.get(name, name): name for name in by_name}
        given = signature.bind_partial(*by_position, **keywords).arguments
        keywords |= {name: name for name in table.get("defaults", ()) if name in takes and name not in given}
        signature.bind(*by_position, **keywords)


def check(line, table):
    name, _, arguments = line.partition("(")
    module, _, path = name.partition(":")
    outer, _, member = path.partition(".")
    found = getattr(import_module(module), outer) if outer else import_module(module)
    if member:
        if member not in attributes_of(found):
            raise AttributeError(member)
        found = inspect.getattr_static(found, member, None)
    if arguments and inspect.isfunction(function := getattr(found, "__func__", found)):
        bind_old_calls(function, arguments, table)


@each_package
def test_every_released_name_is_there_and_takes_its_old_arguments(package):
    broken = []
    for line in (line for line in RELEASED if line.partition(".")[0].partition(":")[0] == package):
        try:
            check(line, TABLES[package])
        except (ImportError, AttributeError, TypeError) as error:
            broken.append(f"{line}: {error!r}")
    assert broken == []


@each_package
def test_the_table_holds_only_released_modules_and_names(package):
    assert {*TABLES[package]["modules"], *TABLES[package]["names"]} - NAMES == set()


@pytest.mark.parametrize("package", ["bot", "cogs"])
def test_the_table_holds_only_released_members(package):
    released = {}
    for line in RELEASED:
        owner, _, member = line.partition("(")[0].rpartition(".")
        if line.startswith(package) and ":" in owner:
            for base in resolve_name(owner).__mro__:
                released.setdefault(base, set()).add(member)
    for owner, members in TABLES[package]["members"].items():
        stepping_stones = {target.partition(".")[0] for target in members.values()}
        assert members.keys() - stepping_stones <= released[resolve_name(owner)], owner


@each_package
def test_every_renamed_name_warns(package):
    for name in TABLES[package]["names"]:
        module, _, attribute = name.rpartition(".")
        with pytest.warns(DeprecationWarning, match=f"^{name} is deprecated"):
            getattr(import_module(module), attribute)


def test_an_old_name_is_the_present_object_and_the_warning_points_at_its_user():
    with pytest.warns(OldNameWarning, match="it is now bot.runtime.single_copy.ShardLock") as warned:
        from bot.claim import Claim
    assert Claim is single_copy.ShardLock
    assert {warning.filename for warning in warned} == {__file__}


def test_a_name_that_left_a_live_module_is_still_found_there():
    from bot.tables.play import return_if_minded

    assert return_if_minded is leaving.return_if_away


def test_a_name_that_was_never_there_is_still_an_error():
    with pytest.raises(ImportError):
        from bot.claim import Nothing  # noqa: F401


def test_a_star_import_of_an_old_module_gives_its_old_names():
    found = {}
    exec("from cogs.desk import *", found)
    assert {"Desk", "Ask", "explain", "MOST_REQUESTS"} <= found.keys()


@pytest.mark.parametrize(("module", "names"), [("bot.game.rules", {"Rules", "MAX_SEATS"}), ("cogs.wording", {"say"})])
def test_a_star_import_of_a_live_module_gives_the_names_that_left_it(module, names):
    found = {}
    exec(f"from {module} import *", found)
    assert names <= found.keys()


def test_setting_an_old_constant_changes_the_one_that_the_bot_reads():
    with mock.patch("cogs.desk.MOST_REQUESTS", 3):
        assert handler.MOST_REQUESTS == 3
    assert handler.MOST_REQUESTS == 100


def test_old_screens_default_to_english_and_still_take_a_language():
    from cogs.screens.cards import Suits
    from cogs.screens.standings import net_chips

    assert net_chips(2) == "+2 chips"
    assert net_chips(2, words("fr")) == "+2 jetons"
    assert "waits for its 7" in Suits().rows(Layout())[0]


async def test_old_members_and_arguments_reach_the_present_services(club):
    from bot.tables.changes import Tables

    services = club.env.bot.services
    await club.ann.slash(club.channel, "fantan start")
    tables = Tables(database=services.database, thinker=services.thinker, now=services.now)
    assert (await tables.get(1)).seats[0].user_id == club.ann.id
    assert await services.profiles.erase_person(club.ann.id)
    assert club.sql("SELECT id FROM games") == []


def test_the_rules_load_no_old_code_and_no_database_library():
    program = "import sys, bot.cpu.levels; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=True)
    assert {"bot.compat", "db", "sqlalchemy", "discord", "numba"}.isdisjoint(loaded.stdout.split())
