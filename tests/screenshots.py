"""Saves a picture of every screen, as the simulator draws it: `python -m tests.screenshots FOLDER [NAME…]`.

A name is a scene, a width or a language. The defaults are every scene, both widths, and English.
The `showcase` scene at `phone` width also makes `game.png`, the README's picture.
"""

import asyncio
import os
import shutil
import sys
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import simcord
from PIL import Image
from playwright.async_api import async_playwright
from simcord.backend import serializers

from bot.app import create_bot
from bot.cli.demo import BOT_NAME, page_assets
from bot.coaching.puzzles.lessons import LESSONS
from bot.cpu import expert
from bot.cpu.levels import Level
from bot.game.rules import Rules
from bot.game.turns import Ask
from bot.internals.demo_page import show_pictures_quickly
from cogs import buttons
from cogs.wording import LANGUAGES
from tests.support.club import Club
from tests.support.daily import play_daily, slip
from tests.support.editors import chosen_by_taps

WIDTHS = {"phone": 390, "desktop": 900}
LONG_NAMES = (
    "Wilhelmina von Hohenzollern-Sigm",
    "Maximiliano Fernández de Córdoba",
    "Grandma Margaret (kitchen table)",
    "Grandma Marjorie the card sharp!",
    "桜" * 32,
    "MoonlightWanderer_1987_official_",
    "Venkatanarasimharajuvaripeta Rao",
    "Bartholomew Featherstonehaugh II",
)


async def door(club):
    ann = club.ann
    card = (await club.slash(ann, "help")).response
    yield "home", [card]
    for name, *steps in [("friends", "friends"), ("more", "home", "more"), ("other-games", "solo")]:
        for step in steps:
            await club.click(ann, card, step)
        yield name, [card]
    await club.click(ann, card, "sologo")
    await club.turn(ann)
    await club.press(ann, club.hand(ann), f"ft:look:{club.game('id')}:text")
    yield "text-rows", [club.hand(ann), (await club.slash(ann, "help")).response]
    await club.prefer(ann, rows="cards")
    await club.slash(ann, "hand")
    await club.finish(ann, level=Level.EASY)
    yield "first-result", [club.board(), club.hand(ann)]
    games = (await club.click(ann, (await club.slash(ann, "help")).response, "mine")).response
    review = (await club.pick(ann, games, "past", str(club.game("id")))).response
    yield "my-games", [games, review, (await club.click(ann, review, "position")).response]
    await ann.send(club.channel, club.env.bot.user.mention)
    yield "mention", club.messages()[-1:]


async def puzzles(club):
    ann, tables = club.ann, club.env.bot.services.tables

    async def answer(right):
        table = await tables.get(club.game("id"))
        solution = table.occasion.script.lines[0][table.position.moves - table.play.first_move]
        await club.tap(ann, next(move for move in table.round.legal_moves() if (move == solution) == right))

    await club.slash(ann, "puzzle")
    yield "puzzle", [club.hand(ann)]
    await answer(right=False)
    yield "puzzle-missed", [club.hand(ann)]
    await club.click(ann, club.hand(ann), "puzzle")
    while not club.game("ending"):
        await answer(right=True)
    yield "puzzle-solved", [club.hand(ann), (await club.click(ann, club.hand(ann), "pose")).response]
    await club.slash(ann, "help")
    for lesson in LESSONS:
        await club.click(ann, club.hand(ann), "learn")
        yield f"lesson-{lesson.name}", [club.hand(ann)]
        if lesson is LESSONS[-1]:
            await answer(right=False)
            yield "lesson-missed", [club.hand(ann)]
            await club.click(ann, club.hand(ann), "again")
        while not club.game("ending"):
            await answer(right=True)
        if lesson is LESSONS[0]:
            yield "lesson-ended", [club.hand(ann)]
    yield "lessons-finished", [club.hand(ann)]


async def solo(club):
    """Each scene plays through the bot, yielding a name and the messages to show whenever there is something to see."""
    ann = club.ann
    await club.slash(ann, "start")
    yield "first-turn", [club.board(), club.hand(ann)]
    for _ in range(9):
        await club.turn(ann)
    yield "mid-game", [club.board(), club.hand(ann)]
    await club.finish(ann, level=Level.EASY)
    yield "finish", [club.board(), club.hand(ann)]
    yield "review", [(await club.click(ann, club.board(), "review")).response]
    yield "rules", [(await club.slash(ann, "rules")).response]
    preferences = (await club.slash(ann, "preferences")).response
    yield "preferences", [preferences]
    for name, value in ("hand", "short"), ("deck", "two"):
        await club.pick(ann, preferences, name, value)
    await club.slash(ann, "start", preset="quick", board="compact", cpus=2)
    for _ in range(4):
        await club.turn(ann)
    await club.click(ann, club.hand(ann), "hint")
    yield "short-runs-hint", [club.board(), club.hand(ann)]
    yield "resign", [(await club.slash(ann, "end")).response]
    await club.click(ann, club.hand(ann), "hand")
    await club.finish(ann)
    yield "review-estimated", [(await club.click(ann, club.board(), "review")).response]
    await club.prefer(ann, hand="full", deck="four")


async def crowd(club):
    """Every screen that grows with the number of people, with eight long names."""
    people = [club.ann, *map(club.member, LONG_NAMES[1:])]
    ann, late = people[0], people[-1]
    club.env.backend.users[ann.id].global_name = LONG_NAMES[0]
    lobby = await club.table(*people, deal=False, preset="chips", rounds=2, teams=True)
    yield "lobby", [lobby]
    set_up = (await club.click(ann, lobby, "arrange")).response
    yield "set-up", [set_up]
    await club.click(ann, set_up, "options")
    for page in buttons.RULE_PAGES:
        await club.press(ann, set_up, buttons.option.id(club.game("id"), page))
        yield f"house-rules-{page}", [set_up]
    await club.click(ann, lobby, "deal")
    await club.press(people[1], lobby, buttons.resign.id(club.game("id")))
    for _ in range(24):
        await club.turn(*people)
    yield "partners", [club.board(), club.hand(ann)]
    await club.finish_round(*people)
    yield "between-rounds", [club.board(), club.hand(ann)]
    await club.finish(ann, *people[2:])
    yield "partners-finished", [club.board(), club.hand(ann)]
    for name, rules in ("passes", {"game": "shichi_narabe", "rounds": 2}), ("plain", {}):
        await club.table(*people, **rules)
        for _ in range(24):
            await club.turn(*people)
        yield name, [club.board(), club.hand(ann)]
        await club.finish(*people)
        yield f"{name}-finished", [club.board(), club.hand(ann)]
    yield "running-score", [(await club.click(ann, club.board(), "tally")).response]
    await club.table(*people[:-1], cpus=["easy"], rounds=2)
    await club.click(late, club.board(), "join")
    yield "queued", [club.board()]
    await club.finish_round(*people)
    await club.env.advance_time(31)
    await club.finish(*people)
    yield "latecomer-finished", [club.board()]
    for person in people:
        club.establish(person)
    for ranking in "wins", "rating", "chips":
        yield f"leaderboard-{ranking}", [board := (await club.slash(ann, "stats", by=ranking)).response]
    await club.click(ann, board, "more")
    yield "leaderboard-more", [board]
    await club.table(*people[:2])
    await club.finish(*people[:2])
    await play_daily(club, ann, 0)
    yield "card", [card := (await club.slash(ann, "stats", player=ann)).response]
    yield "figures", [(await club.click(ann, card, "figures")).response]
    preferences = (await club.slash(ann, "preferences")).response
    for page in buttons.PREFERENCE_PAGES:
        await club.press(ann, preferences, buttons.prefer.id(page))
        yield f"preferences-{page}", [preferences]


async def showcase(club):
    """A regular's card, after games that she has really played, and her seat at a table of four."""
    ann, people = club.ann, [club.ann, club.bob, club.member("Mei")]
    for level in ["easy"] * 4 + ["normal"] * 5 + ["hard"] * 3:
        await club.slash(ann, "start", level=level, private=True)
        await club.finish(ann, level=Level.EXPERT)
    for _ in range(3):
        await club.env.advance_time(24 * 3600)
        await play_daily(club, ann, 0)
    card = (await club.slash(ann, "stats", player=ann)).response
    await club.table(*people, cpus=["hard"])
    while len(club.round().history) < 20 or club.to_move(*people) is not ann or not club.round().view().fitting:
        await club.turn(*people)
    yield "showcase", [club.board(), club.hand(ann), card]


async def gathering(club):
    ann, bob, cy = club.ann, club.bob, club.member("Cy")
    friends = (await club.slash(ann, "help")).response
    await club.click(ann, friends, "friends")
    yield "friends-alerts", [friends]
    await club.click(ann, friends, "alerts")
    yield "alerts-on", [friends]
    lobby = await club.table(bob, deal=False, rounds=2)
    await club.env.advance_time(21)
    yield "alert", [lobby, *club.pings()]
    await club.click(cy, lobby, "join")
    await club.env.advance_time(16)
    yield "host-ping", [lobby, club.pings()[-1]]
    await club.env.advance_time(120)
    await club.pick(cy, lobby, "cpu", "easy")
    await club.click(cy, lobby, "deal")
    yield "latecomer", [(await club.click(ann, lobby, "join")).response, lobby]


async def tables(club):
    ann, bob = club.ann, club.bob
    people = [ann, bob, *map(club.member, ["`@everyone` **https://a.bc**", "مرحبا بالعالم"])]
    lobby = await club.table(*people, cpus=["hard", "expert"], deal=False)
    yield "odd-names", [lobby, (await club.click(ann, lobby, "guests")).response]
    await club.click(ann, lobby, "deal")
    await club.finish(*people)
    challenge = (await club.slash(ann, "challenge", player=bob)).response
    yield "challenge", [challenge]
    await club.click(bob, challenge, "join")
    await club.slash(bob, "leave")
    yield "play-on", [club.hand(ann)]
    for _ in range(3):
        await club.turn(ann)
    yield "claim", [club.hand(ann)]
    await club.click(ann, club.hand(ann), "claim")


async def regional(club):
    ann = club.ann
    for game, shown in ("sjuan", Ask.GIVE), ("pai_qi", Ask.DISCARD), ("shichi_narabe", Ask.BURST):
        tunnel = {"tunnel": True} if game == "shichi_narabe" else {}
        await club.slash(ann, "start", game=game, level="hard", **tunnel)
        while club.round().turn is not None and (
            club.round().view().asked is not shown or len(club.round().history) < 24
        ):
            await club.turn(ann, level=Level.EASY)
        yield game, [club.board(), club.hand(ann)]
        await club.finish(ann)
        yield f"{game}-finish", [club.hand(ann)]
    yield "rules-sjuan", [(await club.slash(ann, "rules", game="sjuan")).response]


async def mixed(club):
    ann = club.ann
    await club.slash(ann, "start", game="domino", cpus=2)
    yield "domino-opening", [club.board(), club.hand(ann)]
    await club.finish(ann)
    await club.slash(ann, "start", game="cinquillo")
    while len(club.round().history) < 22:
        await club.turn(ann)
    yield "cinquillo", [club.board(), club.hand(ann)]
    await club.finish(ann, level=Level.EXPERT)
    yield "cinquillo-finish", [club.hand(ann), (await club.slash(ann, "rules", game="cinquillo")).response]
    await chosen_by_taps(club, Rules(game="domino", pack="32", start="J", scoring="places", passing="three"), 3)
    await club.turn(ann)
    yield "domino-32", [club.board(), club.hand(ann)]
    while not (club.round().turn is not None and club.round().view().joker_moves):
        await club.finish(ann)
        await chosen_by_taps(club, Rules(game="shichi_narabe", joker=True), 2)
    yield "joker", [club.board(), club.hand(ann)]
    await club.tap(ann, min(club.round().view().joker_moves))
    yield "joker-used", [club.board(), club.hand(ann)]


async def pages(club):
    ann = club.ann
    await club.slash(ann, "daily")
    yield "daily", [club.hand(ann)]
    await club.finish(ann, level=Level.NORMAL)
    yield "daily-result", [club.hand(ann), (await club.click(ann, club.hand(ann), "share")).response]
    await club.slash(ann, "start", private=True, level="easy")
    await club.finish(ann)
    yield "private-result", [club.hand(ann), (await club.click(ann, club.hand(ann), "post")).response]
    yield "leaderboard", [(await club.slash(ann, "stats")).response]
    yield "player", [(await club.slash(club.bob, "stats", player=ann)).response]
    yield "privacy", [(await club.slash(ann, "privacy")).response]


async def regular(club):
    ann = club.ann
    await club.click(ann, (await club.slash(ann, "help")).response, "climb")
    await club.finish(ann, level=Level.EXPERT)
    yield "ladder-result", [club.board(), club.hand(ann)]
    await club.slash(ann, "daily")
    await slip(club, ann)
    yield "life-lost", [club.hand(ann)]
    await club.finish(ann, level=Level.EXPERT)
    yield "daily-won", [club.hand(ann), (await club.click(ann, club.hand(ann), "share")).response]
    card = (await club.slash(ann, "help")).response
    yield "regular-home", [card]
    await club.click(ann, card, "goals")
    yield "achievements", [card]
    await club.press(ann, card, buttons.daily_here.id())
    await club.env.advance_time(24 * 3600)
    yield "news", club.boards()[-1:]
    yield "daily-lost", [await play_daily(club, ann, 3)]


async def clubs(club):
    ann = club.ann
    people = [ann, club.bob, *map(club.member, ["Cy", "Di", "Ed"])]
    for format_ in "tables", "duplicate":
        notice = (await club.slash(ann, "tournament", format=format_, rounds=1)).response
        for person in people[1:]:
            await club.click(person, notice, "enter")
        yield f"{format_}-entries", [notice]
        await club.click(ann, notice, "begin")
        await club.env.advance_time(4)
        yield f"{format_}-running", [notice]
        for person in people if format_ == "duplicate" else ():
            await club.click(person, notice, "compete")
            await club.finish(person, level=Level.EASY if person is ann else Level.HARD)
        for (game_id,) in club.sql("SELECT id FROM games WHERE ending IS NULL AND kind = 'tournament'"):
            await club.play_game(game_id, people)
        await club.env.advance_time(4)
        yield f"{format_}-podium", [notice]
    yield "my-deals", [(await club.click(ann, notice, "compare")).response]
    yield "duplicate-call", [[one for one in club.messages() if one._message.ping_user_ids][-1]]
    panel = (await club.slash(ann, "moderate")).response
    yield "moderate", [panel]
    await ann.select(panel, [club.bob], custom_id=buttons.dossier.id())
    yield "moderate-person", [panel]
    await club.click(ann, panel, buttons.moderate.name)
    yield "moderate-confirm", [panel]
    policy = (await club.slash(ann, "settings", thread=False)).response
    yield "policy", [policy]
    await ann.select(policy, [club.channel], custom_id="ft:bulletin")
    await club.env.advance_time(24 * 3600)
    yield "daily-post", club.boards()[-1:]
    guild = serializers.guild_create_payload(club.env.backend, club.env.backend.get_guild(club.guild.id))
    club.env.backend.emit("GUILD_CREATE", guild | {"unavailable": None})
    await club.env.settle()
    club.channel = club.first_channel
    yield "greeting", club.messages()[-1:]


async def series(club):
    ann = club.ann
    yield "unclear-zone", [(await club.slash(ann, "settings", timezone="CST")).response]
    yield "time-zone", [(await club.slash(ann, "settings", timezone="Europe/Paris")).response]
    notice = (await club.slash(ann, "tournament", name="Club night", time="8pm", repeat="weekly", rounds=1)).response
    await club.click(club.bob, notice, "enter")
    yield "series-notice", [notice]
    yield "series-editor", [(await club.click(ann, notice, "series")).response]
    ((start,),) = club.sql("SELECT due_at FROM tournaments WHERE state = 'open'")
    await club.env.advance_time(start - club.now() - 60)
    yield "reminder", club.pings()[-1:]
    await club.env.advance_time(61)
    await club.play_game(club.game("id"), [ann, club.bob])
    await club.env.advance_time(4)
    yield "winner", club.pings()[-1:]


async def family(club):
    ann, bob, others = club.ann, club.bob, [club.member("Cy"), club.member("Grandma Wilhelmina")]
    for name, people, rules in ("two", [ann, bob], {"scoring": "chips"}), ("four", [ann, bob, *others], {}):
        for _ in range(2):
            await club.table(*people, **rules)
            await club.finish(*people)
        await club.click(bob, club.board(), "afresh")
        yield f"running-score-{name}", [club.board()]
    yield "same-as-last-time", [await club.table(bob, deal=False)]
    await club.table(bob, *others, deal=False, teams=True, cpus=["easy"])
    await club.click(bob, club.board(), "deal")
    yield "end-for-others", [(await club.slash(ann, "end")).response]


SCENES = {
    scene.__name__: scene
    for scene in (
        showcase,
        solo,
        door,
        puzzles,
        gathering,
        crowd,
        tables,
        regional,
        mixed,
        regular,
        pages,
        series,
        family,
        clubs,
    )
}


@asynccontextmanager
async def launched(chromium):
    """A browser that can reach only this machine."""
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=[only_loopback])
        yield browser
        await browser.close()


@asynccontextmanager
async def opened(club, browser, width, assets):
    """Open the channel as Ann sees it. Yields a function that finds a message on the page."""
    preview = club.env.preview(club.channel, viewers=[club.ann], layout="channel", assets=assets)
    show_pictures_quickly(preview)
    async with preview:
        page = await browser.new_page(viewport={"width": width, "height": 1400})
        await page.goto(preview.url)
        await page.wait_for_function("() => window.simcordPreview?.ready")
        yield lambda message: page.locator(f'#channel-message-list [data-message-id="{message.id}"]').first
        await page.close()


def side_by_side(paths):
    pictures = [Image.open(path).convert("RGB") for path in paths]
    width, height = pictures[0].width, max(picture.height for picture in pictures)
    whole = Image.new("RGB", (width * len(pictures), height), pictures[0].getpixel((width - 1, 0)))
    for number, picture in enumerate(pictures):
        whole.paste(picture, (number * width, 0))
    return whole


async def main(folder, names, devices, language):
    async with simcord.run(create_bot(), settle_timeout=60) as env, launched(shutil.which("chromium")) as browser:
        env.backend.bot_user.name = BOT_NAME
        await env.settle()
        club, assets = Club(env, Path("fantan.db")), await page_assets(env.bot)
        club.ann, club.first_channel = club.member("Ann", manage_guild=True), club.channel
        await club.slash(club.ann, "settings", language=language)
        await club.slash(club.ann, "preferences", language=language)
        for scene in names:
            club.channel = club.guild.create_text_channel(scene)
            async for name, messages in SCENES[scene](club):
                for device in devices:
                    async with opened(club, browser, WIDTHS[device], assets) as find:
                        for number, message in enumerate(messages):
                            await find(message).screenshot(path=folder / f"{name}-{device}-{number}.png")
    await env.bot.services.close()
    if "showcase" in names and "phone" in devices:
        side_by_side([folder / f"showcase-phone-{number}.png" for number in range(3)]).save(folder / "game.png")


if __name__ == "__main__":
    target, words = Path(sys.argv[1]).resolve(), sys.argv[2:]
    target.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["DATABASE_URL"] = "sqlite:///fantan.db"
        chosen = ([word for word in words if word in known] or list(known) for known in (SCENES, WIDTHS))
        expert.loader.warm_up()  # the coach reports on a result only if the expert is loaded
        asyncio.run(main(target, *chosen, next((word for word in words if word in LANGUAGES[1:]), "en-US")))
