import re
import socket
import subprocess
from pathlib import Path

import pytest
from playwright.async_api import async_playwright, expect

from cogs.wording import words
from tests.support.command import FANTAN, fantan

pytestmark = pytest.mark.slow


@pytest.fixture
async def page(chromium, compiled, request):
    Path(".env").write_text("DATABASE_URL=sqlite:///mine.db")
    with subprocess.Popen(
        [FANTAN, "demo", "--no-browser", *getattr(request, "param", ())],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as demo:
        try:
            address = re.fullmatch(r"Play at (http://127\.0\.0\.1:\S+)\n", demo.stdout.readline())[1]
            async with async_playwright() as playwright:
                only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
                browser = await playwright.chromium.launch(executable_path=chromium, args=[only_loopback])
                opened = await browser.new_page(viewport={"width": 420, "height": 1400})
                await opened.goto(address)
                expect.set_options(timeout=30_000)
                yield opened
                await browser.close()
        finally:
            demo.terminate()
        assert demo.wait(30) == 0
        assert demo.stderr.read() == ""
    assert [path.name for path in Path().iterdir()] == [".env"]


def chat(page):
    return page.locator("#channel-message-list")


async def ready(page):
    await page.wait_for_function("() => window.simcordPreview?.ready")


async def press(page, name):
    await ready(page)
    await chat(page).get_by_role("button", name=name, exact=True).last.click()


async def view_as(page, name):
    await ready(page)
    await page.locator("#viewer-picker").select_option(label=name)


async def command(page, name):
    await ready(page)
    await page.locator("#channel-composer-input").fill(f"/fantan {name}")
    await page.get_by_role("option").filter(has_text=f"fantan {name}").click()
    await page.locator("#send-message").click()


async def test_a_game_in_the_demo_is_played_to_its_end_in_a_browser(page):
    lit = chat(page).locator("button:enabled").filter(has_text=re.compile(r"^\s*((\d+|[JQKA])[♠♥♦♣]\ufe0e|Pass)\s*$"))
    over = chat(page).get_by_role("button", name="Rematch")
    for _ in range(150):
        await ready(page)
        await expect(lit.or_(over).first).to_be_visible()
        if await over.count():
            break
        await lit.first.click()
    await expect(chat(page)).to_contain_text("1st")
    await command(page, "stats")
    await expect(chat(page)).to_contain_text(re.compile(r"Player 1 · \d wins? in 1 game"))


async def test_the_demo_seats_several_people_and_switches_between_them(page):
    await command(page, "host")
    await expect(chat(page)).to_contain_text("Seats (1 of 8)")
    await view_as(page, "Player 2")
    await expect(chat(page)).to_contain_text("Private game")
    await press(page, "Join")
    await expect(chat(page)).to_contain_text("Seats (2 of 8)")
    await view_as(page, "Player 1")
    await expect(chat(page)).not_to_contain_text("Private game")
    for seats in 3, 4:
        await ready(page)
        await chat(page).get_by_text("Host: add a CPU").first.click()
        await page.get_by_role("option", name="CPU (easy)").click()
        await expect(chat(page)).to_contain_text(f"Seats ({seats} of 8)")
    await press(page, "House rules")
    await ready(page)
    await chat(page).get_by_text("Preset: Classic").first.click()
    await page.get_by_role("option", name="Preset: Family").click()
    await expect(chat(page).get_by_text("Scoring: points").first).to_be_visible()
    await expect(chat(page).get_by_text("Turn clock: 2 minutes").first).to_be_visible()
    await press(page, "Deal")
    await expect(chat(page)).to_contain_text(re.compile(r"Player 2 · 1[23] cards"))


@pytest.mark.parametrize("page", [["--tournament", "--people", "5", "--language", "de"]], indirect=True)
async def test_the_demo_runs_a_tournament_in_another_language_on_a_true_clock(page):
    say = words("de")
    await press(page, say("button.start"))
    await expect(chat(page).get_by_role("button", name=say("button.how_to_play"))).to_have_count(2)
    await expect(chat(page)).to_contain_text(re.compile(r"in ([12] Minuten?|\d+ Sekunden)"))
    await press(page, say("button.my_table"))
    await expect(chat(page)).to_contain_text(say("name.you_bold").strip("*") + " · 1")


def test_a_language_that_the_demo_lacks_is_refused_with_those_it_has():
    done = fantan("demo", "--language", "tlh")
    assert done.returncode == 2
    assert "ja, pt-BR" in done.stderr


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = fantan("demo", "--no-browser", "--port", str(taken.getsockname()[1]))
    assert done.returncode == 1
    assert done.stderr.endswith("Choose another, or leave out --port.\n")
