"""Databases for the tests that run on both kinds."""

import os
import secrets

import asyncpg
import pytest
from sqlalchemy import make_url


@pytest.fixture
async def postgres_url():
    """An empty database on the server that FANTAN_TEST_POSTGRES names."""
    server = os.environ.get("FANTAN_TEST_POSTGRES")
    if not server:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no PostgreSQL: set FANTAN_TEST_POSTGRES to its address")
    name = f"fantan_test_{secrets.token_hex(6)}"
    admin = await asyncpg.connect(server)
    await admin.execute(f"CREATE DATABASE {name}")
    yield make_url(server).set(database=name).render_as_string(hide_password=False)
    await admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
    await admin.close()


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    return request.getfixturevalue("postgres_url") if request.param == "postgres" else f"sqlite:///{tmp_path}/games.db"
