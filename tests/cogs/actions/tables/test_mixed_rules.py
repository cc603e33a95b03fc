"""Rules that mix, chosen by taps and played through the real bot."""

import random
import re

import pytest

from bot.cpu.levels import Level
from bot.game.cards import PASS, names
from bot.game.rules import Rules
from cogs.wording import LANGUAGES
from tests.support.club import private_answer, text
from tests.support.editors import chosen_by_taps
from tests.support.games import any_rules
from tests.support.payloads import enabled_moves, labels, move_buttons

MIXABLE = ("fan_tan", "badam_satti", "cinquillo", "domino", "shichi_narabe")


@pytest.mark.parametrize("seed", [2, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 18))])
async def test_a_random_combination_is_played_to_the_end_and_reviewed(club, compiled, seed):
    """The club checks every request against Discord's limits."""
    rng, game = random.Random(seed), MIXABLE[seed % len(MIXABLE)]
    await club.slash(
        club.member("Boss", manage_guild=True),
        "settings",
        language=LANGUAGES[seed % len(LANGUAGES)].replace("en", "en-US"),
    )
    seats = rng.choice(Rules(game=game).seats)
    await chosen_by_taps(club, any_rules(rng, game, seats), seats - 1, rng.choice(["easy", "hard"]))
    await club.click(club.ann, club.board(), "rules")
    said = []
    while (round_ := club.round()).turn is not None:
        hand = club.hand(club.ann)
        assert sorted(enabled_moves(hand.components)) == sorted(names(round_.legal_moves()))
        if rng.random() < 0.2 and len(round_.legal_moves()) > 1:
            assert "💡" in private_answer(await club.click(club.ann, hand, "hint"))
        said += [text(hand), text(club.board()), *labels(hand.components)]
        await club.tap(club.ann, rng.choice(round_.legal_moves()), club.hand(club.ann))
    said += [text(club.hand(club.ann)), private_answer(await club.click(club.ann, club.hand(club.ann), "review"))]
    french = re.search("[♠♥♦♣]|spades|hearts|diamonds|clubs", " ".join(said))
    assert (french is None) == (game == "cinquillo"), french


async def test_cinquillo_has_spanish_suits_and_numbers_as_text_too(club):
    await club.slash(club.ann, "preferences", rows="text")
    await club.slash(club.ann, "start", game="cinquillo", cpus=1)
    hand, shown = club.round().hands[0], text(club.hand(club.ann))
    assert all(f"**{suit}**" in shown for suit in ("Oros", "Copas", "Espadas", "Bastos"))
    listed = re.findall(r"\w+", " ".join(re.findall("Yours: (.*)", shown)))
    assert sorted(map(int, listed)) == sorted(
        {14: 1, 11: 10, 12: 11, 13: 12}.get(card.rank, card.rank) for card in hand
    )
    assert "10 (sota)" in private_answer(await club.ann.click(club.board(), label="How to play"))


async def test_the_joker_s_move_is_one_tap_on_the_card_that_it_lets_you_lay(club):
    await club.table(club.ann, club.bob, game="shichi_narabe", deal=False)
    editor = (await club.click(club.ann, club.board(), "arrange")).response
    editor = (await club.ann.click(editor, label="House rules")).response
    await club.pick(club.ann, editor, "joker", "true")
    await club.click(club.ann, club.board(), "deal")
    while not club.round().view().joker_moves:
        await club.turn(club.ann, club.bob, level=Level.EASY)
    before = club.round()
    (card, skipped), seats = min(before.view().joker_moves.items()), club.sql("SELECT user_id FROM seats ORDER BY seat")
    mover, taker = sorted((club.ann, club.bob), key=lambda one: (one.id,) != seats[before.turn])
    for person in mover, taker:
        await club.slash(person, "hand")
    assert "🃏" not in text(club.board()) + text(club.hand(taker))
    assert move_buttons(club.hand(mover).components)[str(card)]["label"].startswith("🃏")
    await club.tap(mover, card)
    assert club.round().layout.cards() - before.layout.cards() == {card, skipped}
    assert "gave you 🃏" in text(club.hand(taker))
    assert "🃏" in text(club.board())


async def test_a_pass_by_choice_is_counted_only_on_its_maker_s_hand(club):
    await chosen_by_taps(club, Rules(passing="three"), 1)
    while not club.round().view().fitting:
        await club.tap(club.ann, PASS)
    assert "Pass (3 left)" in labels(club.hand(club.ann).components)
    await club.tap(club.ann, PASS)
    assert "Pass (2 left)" in labels(club.hand(club.ann).components)
    assert not re.search("foul|left", text(club.board()))


async def test_a_clash_is_refused_with_the_rule_that_it_clashes_with(club):
    said = private_answer(await club.slash(club.ann, "host", scoring="places", teams=True))
    assert "**Scoring: places** does not go with **Partners: on**" in said
    said = private_answer(await club.slash(club.ann, "start", game="cinquillo", scoring="pips"))
    assert "**Scoring: pips** does not go with **Game: Cinquillo**" in said
    assert "6 players at most" in private_answer(await club.slash(club.ann, "start", game="cinquillo", cpus=6))
    assert "**Target: 50**" in private_answer(await club.slash(club.ann, "start", scoring="pips", target=50, rounds=3))


@pytest.mark.parametrize(
    ("options", "form"),
    [({"game": "cinquillo"}, "cinquillo"), ({"ace": "low", "opening": "seven_of_diamonds"}, "aces_low")],
)
async def test_a_usual_form_has_ratings_of_its_own(club, options, form):
    await club.slash(club.ann, "start", **options)
    await club.finish(club.ann)
    assert club.sql("SELECT game, rating IS NOT NULL FROM results") == [(form, 1)]
    assert club.sql("SELECT period FROM standings WHERE rated_games AND period LIKE 'all%'") == [(f"all {form}",)]
    board = (await club.slash(club.ann, "stats", by="rating", game=form)).response
    assert "Ann" in text(board)


async def test_a_lobby_takes_no_game_that_cannot_seat_it(club):
    lobby = await club.table(club.ann, cpus=["easy"] * 6, deal=False)
    editor = (
        await club.ann.click((await club.click(club.ann, lobby, "arrange")).response, label="House rules")
    ).response
    assert "6 players at most" in private_answer(await club.pick(club.ann, editor, "game", "cinquillo"))
    assert "Seats (7 of 8)" in text(lobby)


@pytest.mark.slow
async def test_same_as_last_time_takes_no_game_that_cannot_seat_the_lobby(club):
    await club.table(club.ann, club.bob, game="cinquillo")
    await club.finish(club.ann, club.bob)
    lobby = await club.table(club.ann, cpus=["easy"] * 6, deal=False)
    set_up = (await club.click(club.ann, lobby, "arrange")).response
    assert "6 players at most" in private_answer(await club.click(club.ann, set_up, "same"))
    assert "Seats (7 of 8)" in text(lobby)


async def test_the_rules_name_only_seats_and_ranks_that_the_game_has(club):
    await chosen_by_taps(club, Rules(game="domino", pack="32", start="J", teams=True), 3)
    assert "Each row starts at its J" in text(club.hand(club.ann))
    assert "(4 or 6 seats)" in private_answer(await club.ann.click(club.board(), label="How to play"))


@pytest.mark.slow
async def test_two_players_who_may_pass_by_choice_get_an_exact_review(club, compiled):
    await chosen_by_taps(club, Rules(game="cinquillo", passing="three"), 1, "hard")
    while (round_ := club.round()).turn is not None:
        await club.tap(club.ann, round_.legal_moves()[-1])
    assert club.round().view(0).choices_left == 0
    review = await club.click(club.ann, club.hand(club.ann), "review")
    assert "perfect play" in private_answer(review)
    shared = await club.ann.click(review.response, label="Share")
    assert re.search(r"a card that fits: \d, and the other player 3", text(shared.response))


async def test_a_tournament_s_target_can_be_taken_off_again(club):
    notice = (await club.slash(club.ann, "tournament", game="badam_satti", target=100)).response
    assert "100 pips" in text(notice)
    editor = (await club.ann.click(notice, label="Manage")).response
    await club.ann.click(editor, label="House rules")
    await club.pick(club.ann, editor, "target", "0")
    await club.env.advance_time(4)
    assert "100 pips" not in text(notice)


async def test_an_empty_leaderboard_names_a_command_that_exists(club):
    board = (await club.slash(club.ann, "stats", by="rating", game="aces_low")).response
    assert "`/fantan start preset:Aces low`" in text(board)
