"""How screens lie on a phone, measured in a browser in every language."""

import re
from contextlib import asynccontextmanager
from copy import deepcopy
from functools import cache
from unittest.mock import patch

import pytest
from simcord.backend import serializers

from bot.cli.demo import page_assets
from bot.coaching.puzzles import bank
from bot.coaching.puzzles.lessons import LESSONS
from bot.cpu.levels import Level
from bot.cpu.reasons import why_only, why_worse
from bot.game.cards import PASS, Suit
from bot.game.games import GAMES
from bot.game.rules import PRESETS
from bot.game.turns import Ask
from cogs import buttons
from cogs.screens.common.parts import ROW_WIDTH
from cogs.wording import language_names, words
from tests.screenshots import LONG_NAMES, WIDTHS, crowd, launched, opened
from tests.support.club import text
from tests.support.payloads import walk
from tests.support.puzzles import miss
from tests.support.tournaments import claim

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("language", language_names())]

SCREEN = 640
#: For the screens that grow with the number of people.
TALL_SCREEN = 700
NARROW = 280

HEIGHT = "message => Math.round(message.getBoundingClientRect().height)"
#: The labels of each row of buttons that takes more than one line.
WRAPPED_ROWS = """message => {
    const rows = Map.groupBy(message.querySelectorAll(".component-button"), button => button.parentElement);
    const middle = button => button.offsetTop + button.offsetHeight / 2;
    return [...rows.values()]
        .filter(row => row.some(button => Math.abs(middle(button) - middle(row[0])) > 8))
        .map(row => row.map(button => button.textContent).join(" | "));
}"""
#: Puts each text that a closed menu can show into that menu's own box. The simulator wraps a button's label where
#: Discord cuts it, so a label on two lines counts as cut.
CUT_LABELS = """(message, menus) => {
    const boxes = [...message.querySelectorAll(".select-value-label")];
    if (boxes.length !== menus.length) throw Error(`${boxes.length} menus are drawn, of ${menus.length}`);
    const lines = label => label.offsetHeight / parseFloat(getComputedStyle(label).lineHeight);
    const width = node => {
        const range = document.createRange();
        range.selectNodeContents(node);
        return range.getBoundingClientRect().width;
    };
    return [
        ...boxes.flatMap((box, at) => menus[at].filter(label => {
            box.textContent = label;
            return width(box) > box.getBoundingClientRect().width + 0.1;
        })),
        ...[...message.querySelectorAll(".button-label")].filter(one => lines(one) > 1.5).map(one => one.textContent),
    ];
}"""
#: The text of whatever reaches past the side of the window, or is wider than its own box.
OVERFLOWING = """message => [message, ...message.querySelectorAll("*")]
    .filter(one => one.clientWidth > 1)
    .filter(one => one.getBoundingClientRect().right > innerWidth || one.scrollWidth > one.clientWidth + 1)
    .map(one => one.textContent)"""


@asynccontextmanager
async def side_by_side(club, chromium, screens, width=WIDTHS["phone"]):
    """Copy each screen, as it is when yielded, to one page. Yields each one's copy and place on the page, by name."""
    copies = {name: deepcopy(message._message) async for name, message in screens}
    club.channel = club.guild.create_text_channel("copies")
    for copy in copies.values():
        copy.id, copy.channel_id = club.env.backend.snowflake(), club.channel.id
        club.env.backend.messages.setdefault(club.channel.id, {})[copy.id] = copy
    async with launched(chromium) as browser, opened(club, browser, width, await page_assets(club.env.bot)) as find:
        yield {name: (copy, find(copy)) for name, copy in copies.items()}


async def measured(page, script):
    return {name: await drawn.evaluate(script) for name, (_, drawn) in page.items()}


def found_in(measures):
    return {name: found for name, found in measures.items() if found}


async def tallest_hands(club):
    """Each kind of hand at its tallest: on the first turn, with 26 cards and the most help text."""
    boss = club.member("Boss", manage_guild=True)

    async def dealt(command="start", *, private=False, **options):
        club.channel = club.guild.create_text_channel("cards")
        await club.slash(boss, "settings", private=private)
        await club.slash(club.ann, command, **options)
        while not options and command == "start" and len(club.round().legal_moves()) == 1:  # so that Hint has a cost
            await club.slash(club.ann, "leave")
            assert club.game("ending")
            await club.slash(club.ann, command)
        return club.hand(club.ann)

    yield "solo", await dealt()
    await club.slash(club.ann, "leave")
    for game in "badam_satti", "shichi_narabe", "pai_qi":
        yield game, await dealt(game=game, cpus=1)
    yield "daily", await dealt("daily")
    await club.slash(club.ann, "leave")
    yield "made private", await dealt(private=True)
    await club.finish(club.ann)
    yield "made private, no longer a newcomer", await dealt(private=True)
    yield "made private, unrated", await dealt(private=True, ace="low")


async def test_the_hand_fits_one_phone_screen(club, chromium, language):
    await club.slash(club.ann, "preferences", language=language)
    async with side_by_side(club, chromium, tallest_hands(club)) as page:
        heights, wrapped = await measured(page, HEIGHT), await measured(page, WRAPPED_ROWS)
    print(language, heights, found_in(wrapped))
    assert max(heights.values()) <= SCREEN, heights
    assert found_in(wrapped) == {}


async def test_the_hand_in_text_holds_on_the_narrowest_screen(club, chromium, language):
    await club.slash(club.ann, "preferences", language=language, rows="text")
    async with side_by_side(club, chromium, tallest_hands(club), NARROW) as page:
        overflowing = await measured(page, OVERFLOWING)
    assert found_in(overflowing) == {}
    assert [name for name, (hand, _) in page.items() if "<:" in text(hand)] == []
    assert [name for name, (hand, _) in page.items() if any(part.get("emoji") for part in walk(hand.components))] == []


#: From the top of the first suit's row to the foot of the last lit button or menu.
ROWS_TO_CARDS = """(message, first) => {
    const row = [...message.querySelectorAll("strong")].find(one => one.textContent === first);
    const lit = [...message.querySelectorAll(".component-button:not(:disabled), .select-trigger")];
    return Math.round(lit.at(-1).getBoundingClientRect().bottom - row.getBoundingClientRect().top);
}"""


async def text_hands(club):
    """Each turn of a game for two, and then a gift at a full table."""
    await club.slash(club.ann, "start")
    while not club.game("ending"):
        yield f"move {len(club.round().history)}", club.hand(club.ann)
        await club.turn(club.ann)
    people = [club.ann, *map(club.member, LONG_NAMES[1:])]
    await club.table(*people, game="sjuan")
    while not (club.round().turn == 0 and club.round().view().asked is Ask.GIVE):
        await club.turn(*people)
    yield "gift", club.hand(club.ann)


async def test_the_rows_in_text_and_the_lit_cards_are_in_view_together(club, chromium, language):
    await club.slash(club.ann, "preferences", language=language, rows="text")
    first = words(language)("suit.spades").capitalize()
    async with side_by_side(club, chromium, text_hands(club), NARROW) as page:
        spans = {name: await drawn.evaluate(ROWS_TO_CARDS, first) for name, (_, drawn) in page.items()}
        cut = await page["gift"][1].evaluate(CUT_LABELS, menu_texts(page["gift"][0]))
    print(language, max(spans.values()), cut)
    assert max(spans.values()) <= SCREEN, spans
    assert cut == []


async def screens_of_a_crowd(club):
    async for name, messages in crowd(club):
        for number, message in enumerate(messages):
            yield f"{name} {number}", message


#: The last eight lines of an embed's text, of which it gives those that take more than one line of the screen.
WRAPPED_LINES = """message => {
    const walker = document.createTreeWalker(message.querySelector(".embed-description")), lines = [[]];
    for (let node; (node = walker.nextNode()); ) {
        if (["BR", "P"].includes(node.nodeName)) lines.push([]);
        else if (node.data?.trim() && !node.parentElement.closest(".custom-emoji")) lines.at(-1).push(node);
    }
    const seats = lines.filter(line => line.length).slice(-8);
    if (seats.length < 8) throw Error(`only ${seats.length} lines are drawn`);
    const range = document.createRange();
    const boxes = node => (range.selectNode(node), [...range.getClientRects()]);
    const tops = line => line.flatMap(boxes).map(box => box.top);
    const wrapped = seats.filter(line => Math.max(...tops(line)) - Math.min(...tops(line)) > 12);
    return wrapped.map(line => line.map(node => node.data).join(""));
}"""


async def test_every_screen_of_eight_long_names_fits_one_phone_screen(club, chromium, language):
    club.ann = club.member("Ann", manage_guild=True)
    await club.slash(club.ann, "settings", language=language)
    await club.slash(club.ann, "preferences", language=language)
    async with side_by_side(club, chromium, screens_of_a_crowd(club)) as page:
        heights = await measured(page, HEIGHT)
        lists = [name for name in page if re.match("(plain|passes|plain-finished|leaderboard-.*) 0", name)]
        wrapped = {name: await page[name][1].evaluate(WRAPPED_LINES) for name in lists}
    print(language, sorted(heights.items(), key=lambda pair: -pair[1])[:4], found_in(wrapped))
    assert {name: height for name, height in heights.items() if height > TALL_SCREEN} == {}
    assert found_in(wrapped) == {}


async def home_cards(club):
    """The home card of each game, and then with a game to carry on."""
    for game in *reversed(GAMES), "any":
        await club.prefer(club.ann, game=game)
        yield game, (await club.slash(club.ann, "help")).response
    await club.slash(club.ann, "start", cpus=3)
    yield "playing", (await club.slash(club.ann, "help")).response


async def test_the_home_card_fits_one_phone_screen(club, chromium, language):
    await club.slash(club.ann, "preferences", language=language)
    async with side_by_side(club, chromium, home_cards(club)) as page:
        heights, wrapped = await measured(page, HEIGHT), await measured(page, WRAPPED_ROWS)
    print(language, heights, found_in(wrapped))
    assert max(heights.values()) <= SCREEN, heights


def button_rows(puzzle):
    hand = puzzle.position.view().hand
    return sum(-(-sum(card.suit is suit for card in hand) // ROW_WIDTH) for suit in Suit)


@cache
def tallest_puzzles():
    """The positions with most to show, and for each kind of explanation the miss with most cards to list."""
    puzzles = [bank.by_id(number) for number in bank.listings()]
    after_a_pass = [one for one in puzzles if one.position.moves[-1] is PASS]
    positions = [
        max(some, key=lambda one: (button_rows(one), sum(one.position.cards_left))) for some in (puzzles, after_a_pass)
    ]
    themed = [one for one in puzzles if one.theme]
    positions += [max(themed, key=lambda one: len(one.script.lines[0]) - one.script.lines[0].count(PASS))]
    misses = {}
    for puzzle in puzzles:
        position, seat = puzzle.position, puzzle.position.turn
        for line in (line for line in puzzle.script.lines if line[0] != puzzle.solution):
            reasons = why_only(position.view(), puzzle.solution), why_worse(position.view(), line[0], [puzzle.solution])
            kind = tuple(reason and reason.name for reason in reasons)
            found = position.play_all(line).cards_left[seat] if all(kind) else len(line), puzzle, line[0]
            misses[kind] = max(misses.get(kind, found), found, key=lambda one: one[0])
    return positions, {kind: found[1:] for kind, found in misses.items()}


async def tap_the_answer(club):
    table = await club.env.bot.services.tables.get(club.game("id"))
    await club.tap(club.ann, table.occasion.script.lines[0][table.position.moves - table.play.first_move])


async def puzzles_and_lessons(club, monkeypatch):
    """As a newcomer sees them, who gets the legend too. Each miss has a best run and a most missed theme under it."""
    positions, misses = tallest_puzzles()
    monkeypatch.setattr("bot.coaching.puzzles.service.shuffled_suits", lambda *_: "SHDC")

    async def opened_puzzle(puzzle):
        monkeypatch.setattr(bank, "near", lambda *_: puzzle)
        await club.slash(club.ann, "puzzle")
        return club.hand(club.ann)

    async def each_step(name):
        while not club.game("ending"):
            yield f"{name}, move {len(club.round().history)}", club.hand(club.ann)
            await tap_the_answer(club)
        yield f"{name}, solved", club.hand(club.ann)

    for puzzle in positions:
        await opened_puzzle(puzzle)
        async for screen in each_step(f"puzzle {puzzle.id}"):
            yield screen
    club.sql("UPDATE puzzle_progress SET misses = ?", '{"far_card": 99}')
    for kind, (puzzle, card) in misses.items():
        await club.tap(club.ann, card, await opened_puzzle(puzzle))
        assert club.hand(club.ann).attachments
        yield f"miss {kind}", club.hand(club.ann)
    await club.slash(club.ann, "help")
    for lesson in LESSONS:
        await club.click(club.ann, club.hand(club.ann), "learn")
        if len(club.round().legal_moves()) > 1:
            await miss(club, club.ann)
            yield f"lesson {lesson.name}, missed", club.hand(club.ann)
            await club.click(club.ann, club.hand(club.ann), "again")
        async for screen in each_step(f"lesson {lesson.name}"):
            yield screen


async def test_puzzles_and_lessons_fit_one_phone_screen(club, chromium, language, monkeypatch):
    await club.slash(club.ann, "preferences", language=language)
    async with side_by_side(club, chromium, puzzles_and_lessons(club, monkeypatch)) as page:
        heights = await measured(page, HEIGHT)
        cut = await cut_labels(page)
    print(language, sorted(heights.items(), key=lambda pair: -pair[1])[:4])
    assert {name: height for name, height in heights.items() if height > SCREEN} == {}
    assert cut == []


async def screens_with_menus(club):
    ann, bob = club.ann, club.bob

    async def answer(message, action):
        return (await club.click(ann, message, action)).response

    yield "greeting", await greeting(club)
    preferences = (await club.slash(ann, "preferences")).response
    for page in buttons.PREFERENCE_PAGES:
        await club.press(ann, preferences, buttons.prefer.id(page))
        yield f"preferences: {page}", preferences
    card = (await club.slash(ann, "help")).response
    for name, *steps in [("friends", "friends"), ("more", "home", "more"), ("other games", "solo")]:
        for step in steps:
            await club.click(ann, card, step)
        yield name, card
    await club.click(ann, card, "solorules")
    yield "solo rules", card

    lobby = await club.table(ann, bob, cpus=["easy", "expert"], deal=False)
    yield "lobby", lobby
    yield "set up", await answer(lobby, "arrange")
    yield "invite", await answer(lobby, "guests")
    rules = await answer(lobby, "options")
    for name, value in [*(("preset", preset) for preset in PRESETS), *(("game", game) for game in GAMES)]:
        await club.pick(ann, rules, name, value)
        for page in buttons.RULE_PAGES if value in ("chips", "family", "shichi_narabe", "sjuan") else ["front"]:
            await club.press(ann, rules, buttons.option.id(club.game("id"), page))
            yield f"house rules: {value}, {page}", rules
    await club.click(ann, lobby, "deal")
    await club.slash(bob, "leave")
    await claim(club, ann)

    await club.slash(ann, "start")
    card = (await club.slash(ann, "help")).response
    yield "home", card
    yield "my games", await answer(card, "mine")
    for ranking in "wins", "rating":
        yield f"leaderboard: {ranking}", (await club.slash(ann, "stats", by=ranking)).response
    manage = await answer((await club.slash(ann, "tournament")).response, "manage")
    yield "tournament", manage
    yield "tournament rules", await answer(manage, "terms")

    panel = (await club.slash(ann, "moderate")).response
    await club.press(ann, panel, buttons.moderate.id("season", 1, True))
    yield "moderation", panel
    await ann.select(panel, [bob], custom_id=buttons.dossier.id())
    yield "moderation of a person", panel
    yield "settings", (await club.slash(ann, "settings", preset="chips", rounds=3)).response
    yield "policy", (await club.slash(ann, "settings", thread=False)).response


async def screens_of_a_club(club):
    ann, bob = club.ann, club.bob

    with patch("bot.coaching.puzzles.slips.puzzle_in", return_value=bank.lesson(0)):
        await club.slash(ann, "start", level="hard")
        await club.finish(ann, level=Level.EASY)
    assert {"slip", "learn"} <= {part.get("custom_id", ":").split(":")[1] for part in walk(club.hand(ann).components)}
    yield "result", club.hand(ann)

    notice = (await club.slash(ann, "tournament", day="wednesday", time="20:00", repeat="weekly")).response
    yield "weekly notice", notice
    series = (await club.click(ann, notice, "series")).response
    yield "series", series
    await club.click(ann, series, "seriesrules")
    yield "series rules", series
    await club.click(ann, series, "series")
    await club.click(ann, series, "stopseries")
    yield "stopping a series", series
    yield "moderation with a series", (await club.slash(ann, "moderate")).response
    club.channel = club.guild.create_text_channel("daily")
    yield "daily notice", (await club.slash(ann, "tournament", time="20:00", repeat="daily")).response
    yield "policy", (await club.slash(ann, "settings", timezone="America/Argentina/Buenos_Aires")).response

    for _ in range(2):
        await club.table(ann, bob)
        await club.finish(ann, bob)
    yield "board with a running score", club.board()
    yield "running score", (await club.click(ann, club.board(), "tally")).response
    lobby = await club.table(ann, deal=False)
    assert buttons.same_as_last.id(club.game("id")) in str(lobby.components)
    yield "lobby after a game", lobby
    yield "leaderboard", (await club.slash(ann, "stats")).response


async def greeting(club):
    guild = serializers.guild_create_payload(club.env.backend, club.env.backend.get_guild(club.guild.id))
    club.env.backend.emit("GUILD_CREATE", guild | {"unavailable": None})
    await club.env.settle()
    return club.messages()[-1]


def menu_texts(message):
    """For each menu, all that it can show when closed, except for what has a person's name in it."""
    return [
        [
            label
            for label in (menu["placeholder"], *(option["label"] for option in menu.get("options") or ()))
            if "Ω" not in label
        ]
        for menu in walk(message.components)
        if "placeholder" in menu
    ]


async def cut_labels(page):
    return sorted({one for copy, drawn in page.values() for one in await drawn.evaluate(CUT_LABELS, menu_texts(copy))})


@pytest.mark.parametrize("screens", [screens_with_menus, screens_of_a_club])
async def test_no_label_of_a_menu_or_button_is_cut_off(club, chromium, language, screens):
    club.ann, club.bob = club.member("Ω1", manage_guild=True), club.member("Ω2")
    await club.slash(club.ann, "settings", language=language)
    await club.slash(club.ann, "preferences", language=language)
    async with side_by_side(club, chromium, screens(club)) as page:
        cut = await cut_labels(page)
    print(language, *cut, sep="\n  ")
    assert cut == []
