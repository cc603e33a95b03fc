"""The package as plain `pip install` gives it: the newest versions that it allows, away from the checkout.

This needs the package index, so it is not named like the other tests. `make test-newest` runs it.
"""

import asyncio
import os
import re
import shutil
import subprocess
import venv

import aiohttp
import pytest

from tests.support import payloads
from tests.support.paths import ROOT
from tests.wire.books import sql
from tests.wire.people import until
from tests.wire.process import Process

SCRIPTS = "Scripts" if os.name == "nt" else "bin"


@pytest.fixture(scope="module")
def fantan(tmp_path_factory):
    """The `fantan` command of a fresh environment."""
    folder = tmp_path_factory.mktemp("newest")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("PIP_CONSTRAINT", "PYTHONPATH"):
            patch.delenv(name, raising=False)
        venv.create(folder, with_pip=True)
        pip = shutil.which("pip", path=folder / SCRIPTS)
        subprocess.run([pip, "install", "--no-compile", f"{ROOT}[demo,postgres]"], cwd=folder, check=True)
        yield shutil.which("fantan", path=folder / SCRIPTS)


async def test_the_bot_starts_and_plays_a_move(fantan, discord, channel, tmp_path):
    bot = Process(discord, tmp_path, (fantan,))
    try:
        await bot.start()
        ann = channel.person()
        await ann.start()
        before = sql("SELECT record FROM games")
        await ann.play()
        assert sql("SELECT record FROM games") != before
    finally:
        await bot.kill()
    assert not bot.errors, bot.log


async def test_the_demo_serves_its_page_with_the_home_card_on_it(fantan, discord, tmp_path):
    demo = Process(discord, tmp_path, (fantan, "demo", "--no-browser"))
    try:
        await demo.launch()
        await until(lambda: "Play at" in demo.log or demo.child.returncode is not None, 120)
        address = re.search(r"Play at (http://127\.0\.0\.1:\d+)/#(\S+)", demo.log)
        assert address, demo.log
        async with aiohttp.ClientSession(address[1], raise_for_status=True) as browser:
            async with browser.get("/") as page:
                assert "channel-message-list" in await page.text()
            async with browser.post("/api/pages", json={}, headers={"X-Simcord-Capability": address[2]}) as tab:
                (home,) = (await tab.json())["messages"].values()
        assert "Fan-Tan" in str([part.get("markdown_tokens") for part in payloads.walk(home["components"])])
        demo.child.terminate()
        await asyncio.wait_for(demo.exit_status(), 60)
    finally:
        await demo.kill()
    assert not demo.errors, demo.log
