"""Keeps released Python names working after they are moved or renamed, with a DeprecationWarning at each use.

Each top-level package lists its old names in its `compat.toml`, and calls `keep_working` when it is imported. This
module is in none of them, so that importing one package does not import another. A table has up to five sections:

- `modules`: a module that is gone, and the modules that now hold its names.
- `names`: a name that was renamed, or has left a module that still exists, and its full name now.
- `members`: a member that a class has lost. It leads to an attribute of the same object, such as `board.sync`, or to
  a function or property in the package's `compat.py`.
- `arguments`: the present name of an argument, and the names that it had.
- `defaults`: an argument that used to be optional, and the full name of its old default.
"""

import inspect
import sys
import tomllib
import warnings
from collections.abc import Callable, Sequence
from functools import wraps
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from operator import attrgetter
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any


class OldNameWarning(DeprecationWarning):
    """A name from an earlier release was used."""


def keep_working(package_file: str) -> None:
    """Serve the old names in the `compat.toml` beside a package's `__init__.py`."""
    table = tomllib.loads(Path(package_file).with_name("compat.toml").read_text(encoding="utf-8"))
    sys.meta_path.insert(0, _Finder(table))


def _warn(old: str, new: str) -> None:
    advice = "is kept only for old callers" if ".compat." in new else f"is now {new}"
    warnings.warn(f"{old} is deprecated: it {advice}", OldNameWarning, stacklevel=3)


class _Finder:
    """An import hook. It makes a stand-in for each module that is gone, and adds old names to those that remain."""

    def __init__(self, table: dict[str, dict[str, Any]]) -> None:
        self._modules, self._names, self._members = table["modules"], table["names"], table.get("members", {})
        self._arguments, self._defaults = table.get("arguments", {}), table.get("defaults", {})
        self._affected = {name.rpartition(".")[0] for name in (*self._names, *self._members)}

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name in self._modules:
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        if name not in self._affected or not (spec := PathFinder.find_spec(name, path)) or not spec.origin:
            return None
        finder = self

        class Loader(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                super().exec_module(module)
                finder.exec_module(module)

        spec.loader = Loader(name, spec.origin)
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        homes, originals = self._homes, dict[str, object]()

        class Moved(ModuleType):
            def __setattr__(self, name: str, value: object) -> None:
                """A program that sets an old constant means to change the one that the bot reads."""
                for home, new_name in homes(spec.name, name) or [(self, name)]:
                    originals.setdefault(name, vars(home).get(new_name))
                    vars(home)[new_name] = value

            def __delattr__(self, name: str) -> None:
                """This is how `unittest.mock` undoes a patch."""
                setattr(self, name, originals[name])

        return Moved(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        def old_name(name: str) -> Any:
            if name == "__all__":
                return self._everything_in(module)
            for home, new_name in self._homes(module.__name__, name):
                _warn(f"{module.__name__}.{name}", f"{home.__name__}.{new_name}")
                return self._taking_old_calls(getattr(home, new_name))
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

        vars(module)["__getattr__"] = old_name
        vars(module).pop("__all__", None)  # `old_name` gives a list that has the old names too
        for full_name, members in self._members.items():
            if full_name.rpartition(".")[0] == module.__name__:
                owner = getattr(module, full_name.rpartition(".")[2])
                for name, target in members.items():
                    setattr(owner, name, _Member(f"{owner.__name__}.{name}", target, self._taking_old_calls))

    def _homes(self, module: str, name: str) -> list[tuple[ModuleType, str]]:
        """The module that now has an old name, with the name that it has there; or nothing."""
        if full_name := self._names.get(f"{module}.{name}"):
            home, _, new_name = full_name.rpartition(".")
            return [(import_module(home), new_name)]
        homes = () if name.startswith("__") else map(import_module, self._modules.get(module, ()))
        return next(([(home, name)] for home in homes if name in vars(home)), [])

    def _everything_in(self, module: ModuleType) -> list[str]:
        """The names that `from module import *` gives."""
        renamed = [name.rpartition(".")[2] for name in self._names if name.rpartition(".")[0] == module.__name__]
        homes = [module, *map(import_module, self._modules.get(module.__name__, ()))]
        return [name for name in (*renamed, *(name for home in homes for name in vars(home))) if name[0] != "_"]

    def _taking_old_calls(self, thing: Any) -> Any:
        """A function or class that also accepts its old arguments. A class is changed in place, to stay the same."""
        if inspect.isclass(thing):
            for name, method in list(vars(thing).items()):
                method = getattr(thing, name) if name == "__new__" else method  # a named tuple's constructor
                if inspect.isfunction(method) and (lenient := self._taking_old_calls(method)) is not method:
                    setattr(thing, name, lenient)
        if not inspect.isfunction(inspect.unwrap(thing)) or hasattr(thing, "current"):
            return thing
        signature = inspect.signature(thing)
        takes = signature.parameters
        renames = {old: new for new in takes for old in self._arguments.get(new, ()) if old not in takes}
        defaults = {name: self._defaults[name] for name in takes if name in self._defaults}
        if not (renames or defaults):
            return thing

        def call(*args: Any, **old_keywords: Any) -> Any:
            keywords = {renames.get(name, name): value for name, value in old_keywords.items()}
            given = signature.bind_partial(*args, **keywords).arguments
            keywords |= {name: resolve_name(default) for name, default in defaults.items() if name not in given}
            return thing(*args, **keywords)

        async def call_and_wait(*args: Any, **old_keywords: Any) -> Any:
            return await call(*args, **old_keywords)

        adapted = wraps(thing)(call_and_wait if inspect.iscoroutinefunction(thing) else call)
        # It takes other arguments than the function that it calls, so it must not report that one's signature.
        vars(adapted)["current"] = vars(adapted).pop("__wrapped__")
        return adapted


class _Member:
    """An old attribute or method of a class."""

    def __init__(self, name: str, target: str, adapt: Callable[[Any], Any]) -> None:
        self._name, self._target, self._adapt = name, target, adapt

    def __get__(self, instance: object, owner: type) -> Any:
        if instance is None:
            return self
        _warn(self._name, self._target)
        if ".compat." in self._target:
            return resolve_name(self._target).__get__(instance, owner)
        found = attrgetter(self._target)(instance)
        return self._adapt(found) if inspect.ismethod(found) else found

    def __call__(self, instance: object, /, *args: Any, **keywords: Any) -> Any:
        """Called through its class, as in `Thinker.replies(thinker, table)`."""
        return self.__get__(instance, type(instance))(*args, **keywords)

    def __set__(self, instance: object, value: object) -> None:
        _warn(self._name, self._target)
        path, _, name = self._target.rpartition(".")
        if path.endswith(".compat"):
            resolve_name(self._target).__set__(instance, value)
        else:
            setattr(attrgetter(path)(instance) if path else instance, name, value)
