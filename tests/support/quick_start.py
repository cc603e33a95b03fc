"""Savings for tests that each start a bot. Work that gives the same result at every start is done once a process."""

import asyncio
import json
import pickle
import ssl
from contextlib import contextmanager
from functools import cache
from types import SimpleNamespace

import pytest
import simcord
from discord.app_commands import Group
from simcord import components, gateway, results
from simcord.http import router
from sqlalchemy import URL, event

from bot.app import create_bot
from db.storage.migrate import migrate


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    """An empty SQLite database with the current schema, for tests to copy."""
    path = tmp_path_factory.mktemp("migrated") / "fantan.db"
    asyncio.run(migrate(URL.create("sqlite+aiosqlite", database=str(path))))
    return path


@pytest.fixture
def quick_copies(monkeypatch):
    """SimCord deep-copies every payload several times. Pickling makes the same copy much sooner."""

    def deepcopy(payload):
        return pickle.loads(pickle.dumps(payload))

    for module in components, results:
        monkeypatch.setattr(module, "deepcopy", deepcopy)
    for module in gateway, router:
        monkeypatch.setattr(module, "copy", SimpleNamespace(deepcopy=deepcopy))


class QuickEnv(simcord.Env):
    """By default SimCord waits 50 ms before it looks again whether the bot is idle, which is longer than a move."""

    async def _settle_internal(self, **options):
        await super()._settle_internal(**options | {"idle": 0.01})


class _CompiledStatements(dict):
    """SQLAlchemy begins each key with the engine's own dialect object. Its name lets all engines share the entries."""

    def get(self, key):
        return super().get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


_statements = _CompiledStatements()
_translations = {}
_translate = Group.get_translated_payload
_default_context = cache(ssl.create_default_context)


async def _translate_once(group, tree, translator):
    english = json.dumps(group.to_dict(tree))
    if english not in _translations:
        _translations[english] = json.dumps(await _translate(group, tree, translator))
    return json.loads(_translations[english])


def _skip_flushes(connection, _record):
    """Waiting for the disk guards only against a power cut."""
    cursor = connection.cursor()
    cursor.execute("PRAGMA synchronous=OFF")
    cursor.close()


def quicken(database):
    """The same database, made to reuse the statements that other tests compiled and not to wait for the disk."""
    database.engine.update_execution_options(compiled_cache=_statements)
    if database.path:
        event.listen(database.engine.sync_engine, "connect", _skip_flushes)
    return database


@contextmanager
def quick_bot():
    """A new bot. If it logs in inside the block, it reuses the root certificates and the translated commands."""
    bot = create_bot()
    quicken(bot.services.database)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ssl, "create_default_context", _default_context)
        patch.setattr(Group, "get_translated_payload", _translate_once)
        yield bot
