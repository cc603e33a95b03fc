"""The private hand, and the preferences that shape it."""

import re

import pytest

from bot.cli.demo import page_assets
from bot.cpu.levels import Level
from bot.game.cards import PASS, Suit
from bot.game.turns import Ask
from tests.screenshots import WIDTHS, launched, opened
from tests.support.club import private_answer, text
from tests.support.games import face_of, symbol_of
from tests.support.payloads import labels, move_buttons


def emoji_names(message):
    return re.findall(r"<:(\w+):\d+>", "\n".join(message.components[0]["content"].splitlines()[:7]))[:52]


async def test_the_hand_draws_the_rows_with_ones_own_cards_in_their_places(club):
    await club.slash(club.ann, "start", preset="chips", rounds=2)
    for _ in range(6):
        await club.turn(club.ann)
    round_, hand = club.round(), club.hand(club.ann)
    places = [card for suit in range(4) for card in round_.layout.row(suit)]
    for card, name in zip(places, emoji_names(hand), strict=True):
        own = f"{face_of(card)}_{card.suit.name.lower()}"
        expected = f"your_{own}" if card in round_.hands[0] else own if round_.layout.has(card) else "gap|open"
        assert re.fullmatch(expected, name)
    for shown in (
        f"**You** · {round_.cards_left[0]} cards",
        f"(normal)** · {round_.cards_left[1]} cards",
        "round 1 of 2 · Pot",
    ):
        assert shown in text(hand)
    faces = {
        name: (one["label"], one["emoji"]["name"])
        for name, one in move_buttons(hand.components).items()
        if name != "pass"
    }
    assert faces == {str(card): (face_of(card), card.suit.name.lower()) for card in round_.hands[0]}


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [{}, {"preset": "chips", "rounds": 3, "private": True, "runs": True}, {"game": "pai_qi", "cpus": 1}]
)
async def test_a_full_hand_fits_one_phone_screen(club, chromium, options):
    await club.slash(club.ann, "start", **options)
    assets = await page_assets(club.env.bot)
    async with launched(chromium) as browser, opened(club, browser, WIDTHS["phone"], assets) as find:
        assert 400 < (await find(club.hand(club.ann)).bounding_box())["height"] <= 640


async def test_every_automatic_move_and_every_reply_to_it_is_reported(club):
    await club.prefer(club.ann, auto_pass=True, auto_play=True)
    await club.slash(club.ann, "start", cpus=7, rounds=3)
    automatic = 0
    while not club.game("ending"):
        if club.round().turn is None:
            await club.ann.click(club.hand(club.ann), label="Next round")
            continue
        assert len(club.round().legal_moves()) > 1
        before = len(club.round().history)
        await club.turn(club.ann, level=Level.EASY)
        since, said = club.round().history[before:], text(club.hand(club.ann))
        if club.round().turn is None and len(since) > 5:
            assert f"Moves {before + 2} to {before + len(since)} followed." in said
            continue
        for card in (card for turn in since[club.round().turn is None :] for card in turn.cards):
            assert re.search(
                rf"({card.suit.name.lower()}|{symbol_of(card)}\ufe0e)( [\dJQKA]+)* {face_of(card)}\b", said
            )
        own = sum(turn.seat == 0 for turn in since) - 1
        assert ("(auto)" in said) == (own > 0)
        automatic += own
    assert automatic > 2


async def test_the_first_forced_pass_offers_to_pass_from_now_on(club):
    await club.slash(club.ann, "start", cpus=7, rounds=3)
    while club.round().legal_moves() != (PASS,):
        assert "Pass for me from now on" not in labels(club.hand(club.ann).components)
        await club.turn(club.ann, level=Level.EASY)
    assert "I will pass for you" in private_answer(
        await club.ann.click(club.hand(club.ann), label="Pass for me from now on")
    )
    await club.restart()
    await club.finish_without_passing(club.ann)


async def test_preferences_shape_the_hand_and_the_next_game(club):
    four = club.file((await club.slash(club.ann, "start")).response)
    await club.prefer(club.ann, hand="short", deck="two", level="hard")
    while not club.round().layout.laid(2):
        await club.turn(club.ann)
    hand = club.hand(club.ann)
    assert set(move_buttons(hand.components)) == {*map(str, club.round().legal_moves()), "pass"}
    assert "7_diamonds_2c" in emoji_names(hand)
    await club.slash(club.ann, "leave")
    board = (await club.slash(club.ann, "start")).response
    assert "🦊 Ember (hard)" in text(board)
    assert club.file(board) != four


async def test_someone_who_turns_pings_off_gets_none(club):
    for person in club.ann, club.bob:
        await club.prefer(person, pings=False)
    await club.pair()
    await club.env.advance_time(60)
    assert club.pings() == []


async def test_a_first_game_offers_the_short_hand_in_one_tap_and_a_later_one_does_not(club):
    await club.slash(club.ann, "start")
    hand = club.hand(club.ann)
    assert "Tap a lit button **below**." in text(hand)
    await club.turn(club.ann)
    await club.ann.click(hand, label="Fewer buttons")
    assert set(move_buttons(hand.components)) == {*map(str, club.round().legal_moves()), "pass"}
    await club.ann.click(hand, label="All buttons")
    assert len(move_buttons(hand.components)) == 26
    await club.finish(club.ann)
    await club.slash(club.ann, "start")
    assert labels(club.hand(club.ann).components)[-2:] == ["Hint", "Rows as text"]
    await club.turn(club.ann)
    assert labels(club.hand(club.ann).components)[-1] == "Hint"


async def test_rows_as_text_name_each_rows_ends_and_ones_cards_with_no_emoji(club):
    await club.slash(club.ann, "start")
    hand = club.hand(club.ann)
    await club.ann.click(hand, label="Rows as text")
    while not (laid := [suit for suit in Suit if len(club.round().layout.laid(suit)) > 2]):
        await club.turn(club.ann)
    round_, suit = club.round(), laid[0]
    row = [card for card in round_.layout.row(suit) if round_.layout.has(card)]
    own = [card for card in round_.layout.row(suit) if card in round_.hands[0]]
    faces = ", ".join(f"**{face_of(card)}**" if card in round_.legal_moves() else face_of(card) for card in own)
    assert re.search(
        rf"{suit.name.title()}\*\*: {face_of(row[0])} to {face_of(row[-1])}.*\nYours: {re.escape(faces)}\n", text(hand)
    )
    assert not re.search("<:|emoji", repr(hand.components))
    lit = {str(card): f"{face_of(card)}{symbol_of(card)}\ufe0e" for card in round_.view().fitting}
    assert {name: one["label"] for name, one in move_buttons(hand.components).items()} == lit | {"pass": "Pass"}
    await club.slash(club.ann, "preferences", rows="cards")
    assert len(emoji_names((await club.slash(club.ann, "hand")).response)) == 52


async def test_a_gift_is_promised_to_be_secret_only_until_the_round_ends(club):
    await club.slash(club.ann, "start", game="sjuan", level="easy")
    while club.round().view().asked is not Ask.GIVE:
        await club.turn(club.ann)
    assert "Nobody else sees it until the round ends." in text(club.hand(club.ann))


async def test_a_crowded_first_hand_states_the_goal_and_offers_other_looks_a_turn_later(club):
    await club.slash(club.ann, "start", private=True)
    assert "Lay all your cards first" in text(club.hand(club.ann))
    assert "Fewer buttons" not in labels(club.hand(club.ann).components)
    await club.turn(club.ann)
    assert "Fewer buttons" in labels(club.hand(club.ann).components)
