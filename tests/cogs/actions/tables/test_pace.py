"""A table does not pester: it pings only those who have gone, and makes the passes that nobody chooses."""

import pytest

from bot.game.cards import PASS
from bot.game.turns import Ask
from bot.tables.table import MOMENT
from tests.support.club import NO_FORCED_PASS, text
from tests.support.payloads import labels


@pytest.mark.slow
async def test_four_people_who_take_twenty_seconds_a_turn_are_never_pinged(club):
    people = [club.ann, club.bob, club.member("Cy"), club.member("Di")]
    await club.table(*people)
    pings, taps = set(), 0
    while not club.game("ending"):
        forced = club.round().view().asked is Ask.PASS
        await club.env.advance_time(MOMENT + 0.01 if forced else 20)
        pings |= {ping.id for ping in club.pings()}
        if not forced:
            await club.turn(*people)
            taps += 1
    assert pings == set()
    assert taps == sum(bool(turn.cards) for turn in club.round().history) < len(club.round().history)
    assert club.sql("SELECT sum(timeouts), sum(away) FROM seats") == [(0, 0)]


async def test_someone_who_missed_a_turn_is_pinged_at_the_start_of_the_next(club):
    late, prompt = await club.pair(**NO_FORCED_PASS)
    await club.env.advance_time(121)
    await club.turn(prompt)
    assert [ping._message.ping_user_ids for ping in club.pings()] == [[late.id]]


async def until_stuck(club, **rules):
    """Play until the person to move can only pass. Returns them."""
    people = [club.ann, club.bob, club.member("Cy"), club.member("Di")]
    await club.table(*people, **rules)
    while club.round().view().asked is not Ask.PASS:
        await club.turn(*people)
    return club.to_move(*people)


async def test_a_forced_pass_is_made_after_a_moment_and_the_board_gives_no_sign_of_it(club):
    stuck, moves = await until_stuck(club), len(club.round().history)
    hand = club.hand(stuck)
    assert "I pass for you in a moment" in text(hand)
    assert f"<t:{round(club.now() + 120)}:R>" in text(club.board())
    await club.env.advance_time(MOMENT - 1)
    assert len(club.round().history) == moves
    seat, tap = club.round().turn, f"ft:move:1:{club.round().turn}:1:{moves}:pass"
    await club.env.advance_time(1.5)
    assert club.round().moves[moves:] == (PASS,)
    assert "passed (auto)" in text(hand)
    assert club.sql("SELECT timeouts FROM seats WHERE seat = ?", seat) == [(0,)]

    await club.press(stuck, hand, tap)  # an instant too late
    assert "out of date" not in text(hand)
    assert len(club.round().history) == moves + 1


async def test_no_pass_is_made_where_its_speed_would_show_that_it_was_no_bluff(club):
    await until_stuck(club, game="shichi_narabe")
    moves = len(club.round().history)
    await club.env.advance_time(100)
    assert len(club.round().history) == moves


async def test_alone_against_cpus_a_pass_waits_for_its_tap(club):
    await club.slash(club.ann, "start", cpus=5)
    while club.round().view().asked is not Ask.PASS:
        await club.turn(club.ann)
    before = club.games()
    await club.env.advance_time(600)
    assert club.games() == before


@pytest.mark.parametrize("accepted", [True, False])
@pytest.mark.slow
async def test_play_my_only_card_is_offered_the_first_time_that_it_would_help(club, accepted):
    people = [club.ann, club.bob, club.member("Cy"), club.member("Di")]
    await club.table(*people)
    offers = {person.id: [] for person in people}
    while not club.game("ending"):
        view, person = club.round().view(), club.to_move(*people)
        if len(view.legal_moves()) == 1 and view.asked is Ask.LAY and view.history:
            offers[person.id].append("Play my only card" in labels(club.hand(person).components))
            if accepted:
                await person.click(club.hand(person), label="Play my only card")
                assert club.round().moves[len(view.history)] == view.legal_moves()[0]
                continue
        await club.turn(*people)
    assert all(made[0] and not any(made[1:]) for made in offers.values() if made)
    assert (max(map(len, offers.values())) == 1) == accepted
