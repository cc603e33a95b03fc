"""Someone who comes after the deal takes a CPU's seat, or is dealt into the rematch."""

import json

import pytest

from bot.game import scoring
from bot.tables.table import LOBBY_WAIT
from tests.support.club import private_answer, text
from tests.support.payloads import labels, move_buttons
from tests.support.tournaments import moderate

TOTALS = "SELECT games, wins, rounds, rounds_won, chips, rated_games FROM standings WHERE period = 'all' AND user_id=?"


def seated(club):
    return club.sql("SELECT coalesce(user_id, level) FROM seats WHERE game_id = ? ORDER BY seat", club.game("id"))


async def second_round(club, late, **rules):
    """Ann and Bob play a round with a CPU, whose seat `late` then takes."""
    await club.table(club.ann, club.bob, cpus=["easy"], **rules)
    assert "take over a CPU's seat" in private_answer(await late.click(club.board(), label="Join"))
    assert "Waiting for a seat: **Cy**" in text(club.board())
    await club.finish_round(club.ann, club.bob)
    for person in club.ann, club.bob:
        await person.click(club.hand(person), label="Next round")


@pytest.mark.slow
async def test_a_latecomer_takes_a_cpus_seat_and_counts_only_their_own_rounds(club):
    cy = club.member("Cy")
    await second_round(club, cy, preset="chips", rounds=3)
    assert seated(club) == [(club.ann.id,), (club.bob.id,), (cy.id,)]
    assert set(move_buttons(club.hand(cy).components)) == {*map(str, club.round().hands[2]), "pass"}
    assert "Waiting" not in text(club.board())
    await club.finish(club.ann, club.bob, cy)

    first, *theirs = club.finished_rounds()
    chips = [sum(scoring.score(one)[seat] for one in theirs) for seat in range(3)]
    place = 1 + sum(other > chips[2] for other in chips)
    assert scoring.score(first)[2] != 0
    expected = [(1, place == 1, 2, sum(one.winner == 2 for one in theirs), chips[2], 0)]
    assert club.sql(TOTALS, cy.id) == expected
    assert club.sql("SELECT place, rating FROM results WHERE user_id = ?", cy.id) == [(place, None)]
    assert club.sql(TOTALS, club.ann.id)[0][2::3] == (3, 1)
    assert f"from round 2: {place}" in text(club.board())

    boss = club.member("Boss", manage_guild=True)
    await moderate(club, boss, "void", club.game("id"))
    await moderate(club, boss, "undo", 1)
    assert club.sql(TOTALS, cy.id) == expected
    review = (await club.press(cy, club.board(), f"ft:review:1:1:{first.dealer % 3 + 3}:open")).response
    assert "bettered" not in text(review)


@pytest.mark.parametrize("head_start", [500, -500])
@pytest.mark.slow
async def test_the_cpus_score_neither_wins_nor_loses_a_latecomer_the_game(club, head_start):
    cy = club.member("Cy")
    await second_round(club, cy, preset="chips", rounds=2)
    arrival = json.loads(club.sql("SELECT arrival FROM seats WHERE seat = 2")[0][0])
    arrival["totals"][2] += head_start
    club.sql("UPDATE seats SET total = total + ?, arrival = ? WHERE seat = 2", head_start, json.dumps(arrival))
    club.sql("UPDATE games SET version = version + 1")
    await club.slash(cy, "hand")
    await club.finish(club.ann, club.bob, cy)
    won = club.round().winner == 2
    assert club.sql(TOTALS, cy.id)[0][1] == won
    assert ("You won" in text(club.hand(cy))) == won
    assert ("The seat of 🐰 Clover and **Cy** wins" in text(club.board())) == (head_start > 0 and not won)


@pytest.mark.slow
async def test_a_friend_who_takes_the_leading_cpus_seat_can_neither_void_the_game_nor_save_the_rating(club):
    await club.table(club.ann, cpus=["normal"], preset="chips", rounds=2)
    await club.bob.click(club.board(), label="Join")
    assert "**Bob** joins if there is another round" in text(club.hand(club.ann))
    await club.finish_round(club.ann)
    club.sql("UPDATE seats SET total = 500 WHERE seat = 1")
    club.sql("UPDATE games SET version = version + 1")
    await club.ann.click(club.hand(club.ann), label="Next round")
    assert "cannot be ended by agreement" in private_answer(await club.slash(club.ann, "end"))
    assert "cannot be ended" in private_answer(await club.press(club.bob, club.board(), "ft:agree:1"))
    await club.slash(club.bob, "leave")
    await club.ann.click(club.board(), label="My hand")
    for _ in range(3):
        await club.turn(club.ann)
    assert "can be claimed once" in private_answer(await club.press(club.ann, club.board(), "ft:claim:1"))
    await club.finish(club.ann)
    assert club.sql("SELECT rating_change < 0, among_people FROM results WHERE user_id = ?", club.ann.id) == [(1, 0)]


@pytest.mark.parametrize("cpus", [[], ["easy"]])
@pytest.mark.slow
async def test_a_latecomer_to_the_last_round_is_dealt_into_the_rematch(club, cpus):
    cy = club.member("Cy")
    await club.table(club.ann, club.bob, cpus=cpus)
    assert "in the queue for its rematch" in private_answer(await cy.click(club.board(), label="Join"))
    await club.restart()
    for person in club.ann, club.bob:
        await person.click(club.board(), label="My hand")
    await club.finish(club.ann, club.bob)
    finished = club.board()
    assert "once one of its players" in private_answer(await cy.click(finished, label="Rematch"))
    await club.ann.click(finished, label="Rematch")
    assert sorted(club.pings()[-1]._message.ping_user_ids) == [club.bob.id, cy.id]
    assert f"<@{cy.id}> You have a seat, as you asked" in text(club.pings()[-1])
    await club.bob.click(club.pings()[-1], label="Join")
    assert seated(club) == [(club.ann.id,), (club.bob.id,), (cy.id,)]
    di = club.member("Di")
    assert "You have a seat" in private_answer(await di.click(finished, label="Rematch"))
    await club.ann.click(club.board(), label="Deal")
    assert club.round().players == 4


@pytest.mark.slow
async def test_long_after_the_game_a_latecomer_is_only_invited(club):
    cy = club.member("Cy")
    await club.table(club.ann, club.bob)
    await cy.click(club.board(), label="Join")
    await club.finish(club.ann, club.bob)
    await club.env.advance_time(LOBBY_WAIT + 1)
    await club.ann.click(club.board(), label="Rematch")
    assert seated(club) == [(club.ann.id,)]
    assert "Invited: **Bob** and **Cy**" in text(club.board())


async def test_a_pot_that_builds_up_keeps_its_cpus(club):
    await club.table(club.ann, cpus=["easy"], preset="chips", rounds=2, pot="match")
    assert "for its rematch" in private_answer(await club.bob.click(club.board(), label="Join"))
    await club.finish(club.ann)
    assert seated(club) == [(club.ann.id,), ("easy",)]


async def test_only_those_who_could_have_sat_in_the_lobby_can_queue(club):
    removed, barred, invited = map(club.member, ["Removed", "Barred", "Invited"])
    await club.slash(barred, "start", private=True)
    await moderate(club, club.member("Mod", manage_messages=True), "bar", barred)
    lobby = await club.table(club.ann, removed, cpus=["easy"], deal=False, rounds=2)
    await club.pick(club.ann, lobby, "remove", str(removed.id))
    await club.ann.click(lobby, label="Deal")
    for person, why in (removed, "removed you"), (barred, "has barred you"), (club.ann, "already have a seat"):
        assert why in private_answer(await person.click(lobby, label="Join"))

    lobby = await club.table(club.ann, cpus=["easy"], rounds=2, invite=invited, invite_only=True)
    assert "only for those" in private_answer(await club.bob.click(lobby, label="Join"))
    assert "take over" in private_answer(await invited.click(lobby, label="Join"))
    await club.bob.click((await club.slash(club.ann, "challenge")).response, label="Accept")
    assert "Join" not in labels(club.board().components)


async def test_the_queue_ends_at_eight_people_and_can_be_left_or_erased(club):
    await club.table(club.ann, cpus=["easy"], rounds=2)
    people = [club.member(f"Late {number}") for number in range(7)]
    notes = [(await person.click(club.board(), label="Join")).response for person in people]
    assert "Join" not in labels(club.board().components)
    assert "table is full" in private_answer(await club.press(club.bob, club.board(), "ft:join:1"))
    await people[0].click(notes[0], label="Leave the queue")
    await club.press(people[1], club.board(), f"ft:erase:{people[1].id}")
    assert "Late 1" not in club.dump() + text(club.board())
    await club.finish_round(club.ann)
    await club.ann.click(club.hand(club.ann), label="Next round")
    assert seated(club) == [(club.ann.id,), (people[2].id,)]


@pytest.mark.parametrize("when", ["in play", "after the game"])
async def test_someone_who_leaves_the_queue_is_not_in_the_rematch(club, when):
    cy = club.member("Cy")
    await club.table(club.ann, club.bob)
    await cy.click(club.board(), label="Join")
    note = (await cy.click(club.board(), label="My hand")).response
    if when == "in play":
        assert "out of the queue" in private_answer(await club.slash(cy, "leave"))
    await club.finish(club.ann, club.bob)
    if when == "after the game":
        assert "out of the queue" in private_answer(await cy.click(note, label="Leave the queue"))
    await club.ann.click(club.board(), label="Rematch")
    assert (club.game("kind"), len(club.results())) == ("challenge", 2)
    assert str(cy.id) not in str(club.sql("SELECT * FROM guests"))


@pytest.mark.slow
async def test_a_lead_over_a_cpu_is_rated_by_the_share_of_the_match_that_it_played(club):
    gains = []
    for rounds in 2, 4:
        host = club.member(f"Host {rounds}")
        await club.table(host, cpus=["hard"], preset="chips", rounds=rounds)
        await club.bob.click(club.board(), label="Join")
        await club.finish_round(host)
        club.sql("UPDATE seats SET total = 500 WHERE seat = 0 AND open")
        club.sql("UPDATE games SET version = version + 1")
        await host.click(club.hand(host), label="Next round")
        await club.finish(host, club.bob)
        gains += club.sql("SELECT rating_change FROM results WHERE user_id = ?", host.id)[0]
    assert gains[0] == pytest.approx(2 * gains[1], abs=1)
    assert gains[1] > 0


@pytest.mark.parametrize("since", ["an hour has passed", "they were barred"])
async def test_a_place_in_the_queue_lapses(club, since):
    await club.slash(club.bob, "start", private=True)
    await club.table(club.ann, cpus=["easy"], rounds=2)
    await club.bob.click(club.board(), label="Join")
    await club.finish_round(club.ann)
    if since == "they were barred":
        await moderate(club, club.member("Mod", manage_messages=True), "bar", club.bob)
    else:
        await club.env.advance_time(3601)
    await club.ann.click(club.board(), label="Next round")
    assert (club.game("round_number"), seated(club)) == (2, [(club.ann.id,), ("easy",)])
    assert "Waiting" not in text(club.board())
