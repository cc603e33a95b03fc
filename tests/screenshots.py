"""Saves a picture of every screen, as the simulator draws it: `python -m tests.screenshots FOLDER`."""

import asyncio
import os
import shutil
import sys
import tempfile
from pathlib import Path

import simcord
from playwright.async_api import async_playwright

from bot.app import create_bot
from bot.cli.demo import suit_assets
from bot.cpu.levels import Level
from tests.support.club import Club

WIDTHS = {"phone": 375, "desktop": 900}


async def scenes(club):
    """Plays through the bot, yielding a name and the messages to show whenever there is something to see."""
    ann, bob = club.ann, club.bob
    await club.slash(ann, "start")
    yield "first-turn", [club.board(), club.hand(ann)]
    for _ in range(9):
        await club.turn(ann)
    yield "mid-game", [club.board(), club.hand(ann)]
    await club.finish(ann)
    yield "finish", [club.board(), club.hand(ann)]
    yield "review", [(await ann.click(club.board(), label="Review")).response]
    yield "rules", [(await club.slash(ann, "rules")).response]

    await club.slash(ann, "start", preset="quick", board="compact", cpus=2)
    for _ in range(4):
        await club.turn(ann)
    await ann.click(club.hand(ann), label="Hint")
    yield "compact-runs-hint", [club.board(), club.hand(ann)]
    await club.finish(ann)
    yield "review-estimated", [(await ann.click(club.board(), label="Review")).response]

    people = [ann, bob, *map(club.member, ["`@everyone` **https://a.bc**", "مرحبا بالعالم", "桜" * 32])]
    lobby = await club.table(*people, cpus=["easy", "hard", "expert"], deal=False, preset="chips", rounds=2)
    yield "lobby", [lobby]
    yield "house-rules", [(await ann.click(lobby, label="House rules")).response]
    await ann.click(lobby, label="Deal")
    for _ in range(12):
        await club.turn(*people)
    await club.env.advance_time(16)
    yield "eight-seats", [club.board(), club.hand(ann)]
    await club.finish_round(*people)
    yield "score-sheet", [club.board(), club.hand(ann)]
    await club.finish(*people)
    yield "standings", [club.board()]

    await club.slash(ann, "daily")
    await club.turn(ann)
    yield "daily", [club.hand(ann)]
    await club.finish(ann, level=Level.NORMAL)
    yield "daily-result", [club.hand(ann), (await ann.click(club.hand(ann), label="Share")).response]
    yield "leaderboard", [(await club.slash(ann, "stats")).response]
    yield "player", [(await club.slash(bob, "stats", player=ann)).response]
    yield "privacy", [(await club.slash(ann, "privacy")).response]


async def main(folder):
    async with simcord.run(create_bot(), settle_timeout=60) as env, async_playwright() as playwright:
        club, assets = Club(env, Path("fantan.db")), await suit_assets(env.bot)
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        async for name, messages in scenes(club):
            async with env.preview(club.channel, viewers=[club.ann], layout="channel", assets=assets) as preview:
                for device, width in WIDTHS.items():
                    page = await browser.new_page(viewport={"width": width, "height": 1400})
                    await page.goto(preview.url)
                    await page.wait_for_function("() => window.simcordPreview?.ready")
                    for number, message in enumerate(messages):
                        element = page.locator(f'#channel-message-list [data-message-id="{message.id}"]').first
                        await element.screenshot(path=folder / f"{name}-{device}-{number}.png")
                    await page.close()
        await browser.close()
    await env.bot.services.close()


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    target.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["DATABASE_URL"] = "sqlite:///fantan.db"
        asyncio.run(main(target))
