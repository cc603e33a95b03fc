"""The times and zones of `tests/data/typed.tsv`, typed to the real bot."""

import re
import zoneinfo
from datetime import UTC, datetime
from importlib.resources import files

import pytest

from bot.tournaments import zones
from tests.support.club import private_answer
from tests.support.paths import ROOT
from tests.support.tournaments import moment


def rows(field):
    lines = (line.split("\t") for line in (ROOT / "tests/data/typed.tsv").read_text("utf-8").splitlines())
    found = [line[1:] for line in lines if line[0] == field]
    assert found
    return found


@pytest.fixture
def boss(club):
    return club.member("Boss", manage_guild=True)


async def test_each_time_is_read_or_refused_as_it_should_be(club, boss):
    await club.slash(boss, "settings", timezone="Africa/Abidjan")
    named = {"refused, pointing to start_in": "`start_in`", "refused, naming the server's zone": "`Africa/Abidjan`"}
    for number, (typed, right) in enumerate(rows("time")):
        channel = club.guild.create_text_channel(f"room-{number}")
        answer = await club.slash(boss, "tournament", channel, time=typed)
        stored = club.sql("SELECT due_at FROM tournaments WHERE channel_id = ?", channel.id)
        starts = [f"{datetime.fromtimestamp(due, UTC):%H:%M}" for (due,) in stored]
        assert starts == ([] if right in named else [right]), typed
        assert starts or named[right] in private_answer(answer)


async def test_each_zone_is_offered_while_typing_and_in_the_refusal(club, boss):
    for typed, right in rows("timezone"):
        zone = re.search(r"\w+/\w+", right)[0]
        suggested = [
            one["value"] for one in await boss.autocomplete(club.channel, "fantan settings", "timezone", typed)
        ]
        assert zone in suggested[:3]
        assert "Indiana" not in suggested[0]
        assert f"`{zone}`" in private_answer(await club.slash(boss, "settings", timezone=typed))
    assert club.sql("SELECT timezone FROM servers WHERE timezone IS NOT NULL") == []


async def test_zones_are_suggested_in_the_readers_language(club, boss):
    await club.slash(boss, "preferences", language="ja")
    assert (await boss.autocomplete(club.channel, "fantan settings", "timezone", "日本"))[0]["value"] == "Asia/Tokyo"


@pytest.fixture
def old_system_files(tmp_path):
    """System files in which Vancouver still changes its clocks with Los Angeles, as it did in 2025b."""
    (tmp_path / "America").mkdir()
    (tmp_path / "America/Vancouver").write_bytes(files("tzdata").joinpath("zoneinfo/America/Los_Angeles").read_bytes())
    zoneinfo.reset_tzpath([tmp_path])
    zones.load.cache_clear()
    yield
    zoneinfo.reset_tzpath()


async def test_the_systems_old_zone_files_are_not_used(club, boss, old_system_files, monkeypatch):
    ((typed, right),) = rows("start")
    clock, day, zone = re.match(r"(\S+) on (\S+) in (\S+),", typed).groups()
    await club.slash(boss, "settings", timezone=zone)
    monkeypatch.setattr(club.env.bot.services, "now", lambda: moment(f"{day} 18:00"))
    await club.slash(boss, "tournament", time=clock)
    assert club.sql("SELECT due_at FROM tournaments") == [(moment(f"{day} {right[:5]}") + 24 * 3600,)]
