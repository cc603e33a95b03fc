import asyncio
import re
import socket
import subprocess
from pathlib import Path

import pytest
from playwright.async_api import async_playwright, expect

from cogs import buttons
from cogs.wording import words
from tests.support.command import FANTAN, fantan

pytestmark = pytest.mark.slow

_PLACES = """elements => elements.map(element => {
    const box = element.getBoundingClientRect(), x = box.x + box.width / 2, y = box.y + box.height / 2;
    const points = [[x, y], [x, box.top + 2], [x, box.bottom - 2], [box.left + 2, y], [box.right - 2, y]];
    const seen = points.every(point => element.contains(document.elementFromPoint(...point)));
    return {x, y, seen, height: box.height, text: element.innerText};
})"""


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
                opened = await (await browser.new_context(viewport={"width": 420, "height": 1400})).new_page()
                await opened.goto(address)
                expect.set_options(timeout=30_000)
                yield opened
                await opened.unroute_all(behavior="ignoreErrors")  # the page polls, so a request may be on its way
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


async def pick(page, shown, choice):
    await ready(page)
    await chat(page).get_by_role("combobox").filter(has_text=shown).last.click()
    await chat(page).get_by_role("option", name=choice).click()


async def places_in_view(things):
    """The middle of each thing. Fails unless all of it is on the screen, with nothing over it."""
    await ready(things.page)
    found = await things.evaluate_all(_PLACES)
    assert found
    assert all(one["seen"] for one in found), found
    return [(one["x"], one["y"]) for one in found]


async def tap(things):
    """Tap the first of these, all of which must be in view. A locator's own click would scroll to it."""
    page, place = things.page, (await places_in_view(things))[0]
    async with page.expect_response(lambda response: response.url.endswith("/api/action")):
        await page.mouse.click(*place)
    await ready(page)


@pytest.mark.parametrize(("width", "height"), [(390, 844), (1280, 800)])
async def test_a_newcomer_plays_from_the_home_card_to_a_rematch_without_scrolling(page, width, height):
    messages = chat(page).locator(".channel-message")
    latest = messages.last
    lit = latest.locator("button:enabled").filter(has_text=re.compile(r"^\s*((\d+|[JQKA])([♠♥♦♣]\ufe0e)?|Pass)\s*$"))

    def button(name):
        return latest.get_by_role("button", name=name, exact=True)

    async def play_a_card():
        await places_in_view(latest)
        await tap(lit)

    await ready(page)
    await page.set_viewport_size({"width": width, "height": height})
    await page.reload()
    await places_in_view(messages)
    await expect(messages).to_have_count(1)
    await expect(latest.locator(".message-author")).to_have_text("Fan-Tan")
    await expect(page.locator("#inspector-count")).to_be_hidden()

    await tap(button("Play"))
    await play_a_card()
    await tap(button("Rows as text"))
    await tap(lit)  # this hand can be taller than the view
    assert "\\" not in await chat(page).inner_text()
    await tap(button("Rows as cards"))
    while not await button("Rematch").count():
        await play_a_card()
    await places_in_view(latest)
    await expect(latest).to_contain_text("1st")

    await tap(button("Rematch"))
    await play_a_card()
    hand = await latest.get_attribute("data-message-id")
    await page.reload()
    await expect(latest).to_have_attribute("data-message-id", hand)
    await play_a_card()

    await command(page, "stats")
    await expect(latest).to_contain_text(re.compile(r"Player 1 · \d wins? \(\d+%\)"))
    await places_in_view(latest)


async def test_a_hand_with_a_message_below_it_stays_in_view_and_a_reload_keeps_the_person(page):
    await ready(page)
    await page.set_viewport_size({"width": 390, "height": 844})
    await page.reload()
    await view_as(page, "Player 2")
    await command(page, "start")
    hand = chat(page).locator(".channel-message", has_text="Your turn")
    await expect(hand).to_be_visible()
    await places_in_view(hand)
    await command(page, "rules")
    await expect(chat(page)).to_contain_text("How to win")
    await press(page, "Fewer buttons")
    await expect(hand).to_contain_text("All buttons")
    await places_in_view(hand)
    await page.reload()
    await places_in_view(hand)
    await expect(page.locator("#viewer-picker option:checked")).to_have_text("Player 2")


async def test_the_demo_seats_several_people_and_switches_between_them(page):
    await command(page, "host")
    await expect(chat(page)).to_contain_text("Seats (1 of 8)")
    await view_as(page, "Player 2")
    await press(page, "Join")
    await expect(chat(page)).to_contain_text("Seats (2 of 8)")
    await press(page, "My games")
    await expect(chat(page)).to_contain_text("No finished games yet.")
    await view_as(page, "Player 1")
    await expect(chat(page)).not_to_contain_text("No finished games yet.")
    await press(page, "Set up")
    for seats in 3, 4:
        await pick(page, "CPU", "(easy)")
        await expect(chat(page)).to_contain_text(f"Seats ({seats} of 8)")
    await press(page, "House rules")
    await pick(page, "Preset: Classic", "Preset: Family")
    await expect(chat(page)).to_contain_text("Family · to 10 points")
    await press(page, "Deal")
    await expect(chat(page)).to_contain_text(re.compile(r"Player 2 · 1[23] cards"))


async def lobby_in_two_tabs(page):
    """Player 1 hosts on `page`. Returns Player 2's tab."""
    await command(page, "host")
    await expect(chat(page)).to_contain_text("Seats (1 of 8)")
    other = await page.context.new_page()
    await other.goto(page.url)
    await view_as(other, "Player 2")
    return other


async def point_at(page, name):
    button = chat(page).get_by_role("button", name=name, exact=True).last
    await page.mouse.move(*(await places_in_view(button))[0])


async def test_a_tap_arrives_from_a_page_that_has_yet_to_show_a_redraw(page):
    other, redrawn = await lobby_in_two_tabs(page), asyncio.Event()

    async def withhold_the_redraw(route):
        response = await route.fetch()
        if "Seats (2 of 8)" in await response.text():
            redrawn.set()
        else:
            await route.fulfill(response=response)

    await page.route("**/api/state", withhold_the_redraw)
    await press(other, "Join")
    await asyncio.wait_for(redrawn.wait(), 30)
    await expect(chat(page)).to_contain_text("Seats (1 of 8)")
    async with page.expect_response("**/api/action") as answer:
        await press(page, "Set up")
    assert (await (await answer.value).json())["dispatched"]


async def test_a_tap_arrives_if_its_message_is_redrawn_between_press_and_release(page):
    other = await lobby_in_two_tabs(page)
    await point_at(page, "Set up")
    await page.mouse.down()
    await press(other, "Join")
    await expect(chat(page)).to_contain_text("Seats (2 of 8)")
    await page.mouse.up()
    await expect(chat(page)).to_contain_text("Set up the table")


async def test_a_tap_waits_for_the_one_before_and_finds_its_own_button(page):
    await command(page, "start")
    await expect(chat(page)).to_contain_text("Your turn")
    held = asyncio.Queue()
    await page.route("**/api/action", held.put)
    # The first tap takes buttons away, so the last one's button is then in another place. The second is a bounce.
    for name in "Fewer buttons", "Fewer buttons", "Rows as text":
        await chat(page).get_by_role("button", name=name, exact=True).click(force=True)
    await (await held.get()).continue_()
    await expect(chat(page)).to_contain_text("All buttons")
    await (await asyncio.wait_for(held.get(), 30)).continue_()
    await expect(chat(page)).to_contain_text("Rows as cards")


async def test_a_tournament_is_named_in_a_form(page):
    await press(page, "Play with friends")
    await press(page, words("en")(f"button.{buttons.plan_tournament.label}"))
    form = page.locator("#modal-root")
    await form.get_by_role("textbox").first.fill("Cake night")
    await form.get_by_role("button", name="Submit").click()
    await expect(chat(page)).to_contain_text("Cake night")


async def test_a_menu_shows_what_the_bot_drew_last(page):
    menus = chat(page).get_by_role("combobox")
    await press(page, "Preferences")
    await expect(menus.first).to_be_visible()
    drawn = await menus.all_inner_texts()
    normal, hard = (words("en")(f"preference.level.{value}.label") for value in ("normal", "hard"))
    await pick(page, normal, hard)
    await pick(page, hard, normal)
    await ready(page)
    assert await menus.all_inner_texts() == drawn

    await command(page, "start")
    await expect(chat(page).get_by_role("button", name="My hand")).to_be_visible()
    await command(page, "help")
    await press(page, "Play with friends")
    for refusals in 1, 2:  # the bot leaves this menu as it was, so the same pick can be made again
        await pick(page, "Challenge someone", "Player 1")
        await expect(chat(page).get_by_text("You cannot play against yourself")).to_have_count(refusals)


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
