import json

import pytest

from bot.game.cards import PASS
from bot.game.scoring import score
from bot.stats.ratings import Skill, rate
from tests.support.club import NO_FORCED_PASS, private_answer, text
from tests.support.payloads import enabled_moves, labels, move_buttons


@pytest.mark.slow
async def test_a_mixed_table_of_eight_plays_to_the_end_and_hostile_names_ping_nobody(club):
    hostile = ["@everyone `x` **<@1>**", "[a](https://a.bc)\u202e", "😀" * 32]
    people = [club.ann, *map(club.member, hostile)]
    board = await club.table(*people, cpus=["easy", "normal", "hard", "expert"])
    while club.round().turn is not None:
        if club.round().legal_moves() == (PASS,):
            await club.env.advance_time(4)  # the table passes for them
            continue
        await club.env.advance_time(61)
        assert [ping._message.ping_user_ids for ping in club.pings()] == [[club.to_move(*people).id]]
        await club.turn(*people)

    left = club.round().cards_left
    assert club.results() == [(person.id, 1 + sum(n < left[seat] for n in left)) for seat, person in enumerate(people)]
    assert "@\u200beveryone \\`" in text(board)
    assert "https://" not in text(board)
    assert not any(message._message.mention_everyone for message in club.messages())
    assert club.pings() == []


async def test_hands_update_by_themselves_and_a_click_out_of_turn_is_refused(club):
    first, second = await club.pair()
    waiting, before = club.hand(second), club.games()
    assert enabled_moves(waiting.components) == []
    assert "Refresh" in labels(waiting.components)
    early = await club.press(second, waiting, next(iter(move_buttons(waiting.components).values()))["custom_id"])
    assert "not your turn" in private_answer(early)
    assert club.games() == before
    await club.turn(first)
    assert enabled_moves(waiting.components) == [str(move) for move in club.round().legal_moves()]


async def test_the_public_board_is_the_same_whatever_the_hidden_cards_are(club):
    await club.pair()
    await club.turn(club.ann, club.bob)
    await club.restart()
    words, components, drawing = text(club.board()), club.board().components, club.file(club.board())
    record = json.loads(club.game("record"))
    record["hands"][0][0], record["hands"][1][0] = record["hands"][1][0], record["hands"][0][0]
    club.sql("UPDATE games SET record = ?, stale = 1", json.dumps(record))
    picture = club.board().attachments[0].id
    await club.restart()
    assert club.board().attachments[0].id != picture
    assert text(club.board()) == words
    assert club.board().components == components
    assert club.file(club.board()) == drawing


@pytest.mark.parametrize(("clock", "quiet"), [(30, 20), (120, 60), (86_400, 60)])
async def test_a_ping_comes_in_time_for_the_clock_and_goes_when_the_turn_does(club, clock, quiet):
    first, _ = await club.pair(clock=clock, **NO_FORCED_PASS)
    await club.env.advance_time(quiet - 1)
    assert club.pings() == []
    await club.env.advance_time(2)
    (ping,) = club.pings()
    assert ping._message.ping_user_ids == [first.id]
    assert labels(ping.components) == ["My hand"]
    await club.turn(first)
    assert club.pings() == []


async def test_pings_do_not_pile_up_across_a_restart_in_mid_round(club):
    first, second = await club.pair(**NO_FORCED_PASS)
    await club.env.advance_time(61)
    await club.restart()
    await club.turn(first)
    assert [ping._message.ping_user_ids for ping in club.pings()] == [[second.id]]


async def test_a_ping_comes_at_once_when_the_hand_is_too_old_to_update(club):
    first, second = await club.pair(clock=3600, **NO_FORCED_PASS)
    await club.env.advance_time(901)
    await club.turn(first)
    assert [ping._message.ping_user_ids for ping in club.pings()] == [[second.id]]


@pytest.mark.slow
async def test_a_time_out_makes_one_move_and_two_hand_the_seat_over_until_its_owner_returns(club):
    late, prompt = await club.pair(**NO_FORCED_PASS)
    assert f"<t:{round(club.env.now().timestamp()) + 120}:R>" in text(club.board())
    await club.env.advance_time(119)
    assert len(club.round().history) == 0
    await club.env.advance_time(2)
    assert len(club.round().history) == 1
    assert "missed a turn" in text(club.board())
    assert "Your time ran out" in text(club.hand(late))

    await club.turn(prompt)
    await club.env.advance_time(121)
    await club.turn(prompt)
    assert len(club.round().history) == 5
    assert "away, a CPU plays" in text(club.board())

    dealt = club.round().dealt
    await late.click(club.board(), label="My hand")
    assert "away" not in text(club.board())
    await club.finish(late, prompt)
    assert club.round().dealt == dealt
    assert dict(club.results())[[club.ann, club.bob][club.round().winner].id] == 1


async def test_a_move_between_two_time_outs_keeps_the_seat(club):
    late, prompt = await club.pair(**NO_FORCED_PASS)
    await club.env.advance_time(121)
    for _ in range(3):
        await club.turn(late, prompt)
    await club.env.advance_time(121)
    assert club.sql("SELECT sum(away), sum(timeouts) FROM seats") == [(0, 1)]


async def test_a_table_that_everyone_abandons_closes_as_a_loss_for_all(club):
    await club.pair(clock=30)
    await club.env.advance_time(125)
    assert "Everyone left" in text(club.board())
    assert club.sql("SELECT rating_change < 0 FROM results") == [(1,), (1,)]
    assert club.results() == [(club.ann.id, 2), (club.bob.id, 2)]
    assert club.pings() == []


async def test_time_that_the_bot_was_down_is_not_held_against_anyone(club):
    await club.pair(**NO_FORCED_PASS)
    await club.env.advance_time(40)
    with club.env.time_context():
        await club.env.bot.before_close[0]()
    await club.env.advance_time(5000)
    await club.restart()
    assert f"<t:{round(club.env.now().timestamp()) + 80}:R>" in text(club.board())
    await club.env.advance_time(79)
    assert len(club.round().history) == 0
    await club.env.advance_time(2)
    assert len(club.round().history) == 1


@pytest.mark.slow
async def test_the_host_leaving_is_a_loss_even_after_coming_back_and_the_game_goes_on(club):
    await club.pair(cpus=["easy"])
    assert "counts as a loss" in private_answer(await club.slash(club.ann, "leave"))
    await club.turn(club.bob)
    hand = (await club.ann.click(club.board(), label="My hand")).response
    await club.ann.click(hand, label="Take my seat back")
    await club.finish(club.ann, club.bob)
    places = dict(club.results())
    assert places[club.ann.id] == 3
    assert len(club.results()) == 2
    assert places[club.bob.id] < 3


async def test_everyone_agreeing_ends_a_game_without_a_result_except_for_who_left(club):
    cy = club.member("Cy")
    board = await club.table(club.ann, club.bob, cy)
    await club.slash(cy, "leave")
    due = club.game("due_at")
    assert "once everyone" in private_answer(await club.slash(club.ann, "end"))
    assert "**Ann** asked to end the game with no result (1 of 2)" in text(board)
    assert club.game("due_at") == due
    assert "You left" in private_answer(await cy.click(board, label="Agree to end"))
    await club.bob.click(board, label="Agree to end")
    assert "without a result" in text(board)
    assert club.results() == [(cy.id, 3)]


async def test_the_last_person_cannot_end_a_game_to_dodge_a_loss(club):
    await club.pair()
    await club.slash(club.bob, "leave")
    assert "nobody to agree" in private_answer(await club.press(club.ann, club.board(), "ft:agree:1"))
    question = (await club.slash(club.ann, "end")).response
    assert club.game("ending") is None
    assert labels(question.components) == ["Play on", "Resign"]
    await club.ann.click(question, label="Resign")
    assert club.results() == [(club.ann.id, 2), (club.bob.id, 2)]


async def test_a_moderator_ends_a_game_and_a_passer_by_cannot(club):
    await club.pair()
    assert "no game" in private_answer(await club.slash(club.member("Cy"), "end"))
    mod = club.member("Mod", manage_messages=True)
    await mod.click((await club.slash(mod, "end")).response, label="Yes")
    assert club.game("ending") == "stopped"
    assert club.results() == []


@pytest.mark.slow
async def test_a_points_match_runs_to_its_target_through_restarts_and_chat(club):
    people = [club.ann, club.bob]
    first_board = await club.table(*people, cpus=["normal", "easy"], preset="family", next_dealer="winner")
    await club.finish_round(*people, every_tap=True)
    assert "won round 1" in text(first_board)
    await club.restart()
    await club.chat(5)
    await club.env.advance_time(31)
    assert club.game("board_id") != first_board.id
    assert [board.id for board in club.boards()] == [club.game("board_id")]
    assert "round 2" in text(club.board())
    for person in people:
        await person.click(club.board(), label="My hand")
    await club.finish(*people, every_tap=True)

    rounds = club.finished_rounds()
    totals = [sum(score(round_)[seat] for round_ in rounds) for seat in range(4)]
    assert max(totals) >= 10
    assert max(total - last for total, last in zip(totals, score(rounds[-1]), strict=True)) < 10
    assert [round_.dealer for round_ in rounds[1:]] == [round_.winner for round_ in rounds[:-1]]
    assert club.results() == [(people[seat].id, 1 + sum(t < totals[seat] for t in totals)) for seat in (0, 1)]
    assert f"of {len(rounds)} rounds won" in await club.figures(club.ann, club.ann)
    assert (await club.record(club.ann)).count(b"\n") == len(rounds)


async def test_two_presses_of_next_round_deal_once(club):
    await club.pair(rounds=3)
    await club.finish_round(club.ann, club.bob)
    for person in club.ann, club.bob:
        await club.press(person, club.board(), "ft:next:1:1")
    assert club.game("round_number") == 2
    assert club.round().history == ()


@pytest.mark.slow
async def test_a_chips_match_confirms_and_announces_a_foul(club):
    await club.pair(preset="chips", passing="penalty", card_penalty=True, rounds=2)
    while club.round().legal_moves() == (PASS,):
        await club.turn(club.ann, club.bob)
    fouler, before = club.to_move(club.ann, club.bob), club.games()
    assert "costs 3 chips" in private_answer(await club.tap(fouler, "pass"))
    assert club.games() == before
    await fouler.click(club.hand(fouler), label="Yes, foul for 3 chips")
    assert "· fouled" in text(club.board())
    assert f"Pot: {4 + len(club.round().history)} chips" in text(club.board())

    await club.finish(club.ann, club.bob, every_tap=True)
    net = sum(score(round_)[0] for round_ in club.finished_rounds())
    ranking = text((await club.slash(club.ann, "stats", by="chips")).response)
    assert f"**Ann** · {net:+} chip" in ranking
    assert f"**Bob** · {-net:+} chip" in ranking


async def test_resigning_does_not_save_the_chips_already_staked(club):
    await club.slash(club.ann, "start", preset="chips")
    await club.slash(club.ann, "leave")
    assert club.sql("SELECT chips FROM results") == [(-1,)]


@pytest.mark.slow
async def test_partners_win_together(club):
    people = [club.ann, club.bob, club.member("Cy"), club.member("Di")]
    await club.table(*people, teams=True)
    assert "**Cy** · partner" in text(club.hand(club.ann))
    await club.finish(*people)
    side = club.round().winner % 2
    assert club.results() == [(person.id, 1 if seat % 2 == side else 2) for seat, person in enumerate(people)]
    assert ["**Ann** and **Cy** win!", "**Bob** and **Di** win!"][side] in text(club.board())


async def test_a_changed_nickname_shows_at_the_next_interaction(club):
    await club.pair()
    await club.turn(club.ann, club.bob)
    for person in club.ann, club.bob:
        club.env.backend.get_guild(club.guild.id).members[person.id].nick = "Renamed"
    await club.turn(club.ann, club.bob)
    assert "**Renamed** · " in text(club.board())


@pytest.mark.slow
async def test_the_only_person_at_a_table_has_no_clock(club):
    await club.slash(club.ann, "start")
    await club.finish(club.ann)  # a newcomer's board does not mention the seven days
    await club.table(club.ann, cpus=["easy"], clock=30)
    await club.env.advance_time(6 * 24 * 3600)
    assert club.game("ending") is None
    assert club.round().history == ()
    assert club.pings() == []
    assert "a loss if left for 7 days" in text(club.board())


async def test_someone_left_alone_can_claim_a_win_that_beats_only_the_people(club):
    await club.pair(cpus=["expert"])
    assert "once every other" in private_answer(await club.press(club.ann, club.board(), "ft:claim:1"))
    await club.slash(club.bob, "leave")
    for _ in range(3):
        assert "after 3 moves of your own" in text(club.hand(club.ann))
        assert "made 3 moves" in private_answer(await club.press(club.ann, club.board(), "ft:claim:1"))
        await club.turn(club.ann)
    assert "You can claim the win" in private_answer(await club.slash(club.ann, "leave"))
    await club.ann.click(club.hand(club.ann), label="Claim the win")
    assert club.results() == [(club.ann.id, 1), (club.bob.id, 3)]
    assert "**Ann** wins, as the others left" in text(club.board())
    even = rate([Skill()] * 2, [(0,), (1,)], [1, 2], 0).rating
    assert club.sql("SELECT rating FROM results WHERE place = 1") == [(even,)]


async def test_a_vote_is_on_the_hand_can_be_withdrawn_and_leaving_then_is_agreeing(club):
    await club.pair()
    await club.slash(club.ann, "end")
    assert "Agree to end" in labels(club.hand(club.bob).components)
    await club.ann.click(club.hand(club.ann), label="Withdraw my vote")
    assert "Agree to end" not in labels(club.hand(club.bob).components)
    await club.ann.click((await club.ann.click(club.board(), label="End…")).response, label="Ask to end")
    assert "no result for you" in private_answer(await club.slash(club.bob, "leave"))
    assert club.game("ending") == "stopped"
    assert club.results() == []


@pytest.mark.slow
async def test_a_sheet_stays_until_everyone_is_ready_and_alone_for_as_long_as_one_likes(club):
    await club.pair(rounds=2, preset="chips")
    await club.finish_round(club.ann, club.bob)
    await club.ann.click(club.hand(club.ann), label="Next round")
    assert "won round 1" in text(club.board())
    assert "ready" in text(club.hand(club.bob))
    await club.env.advance_time(31)
    assert f"Last round you scored {score(club.finished_rounds()[0])[1]:+} chip" in text(club.hand(club.bob))

    await club.slash(club.ann, "start", rounds=2)
    await club.finish_round(club.ann)
    await club.env.advance_time(100)
    assert club.game("round_number") == 1


@pytest.mark.slow
async def test_a_vote_lapses_with_its_round_and_when_nobody_is_left_to_agree(club):
    ann, bob = club.ann, club.bob
    await club.table(ann, bob, rounds=3, clock=30)
    await club.slash(ann, "end")
    await club.finish_round(ann, bob)
    await club.env.advance_time(31)
    assert club.sql("SELECT sum(wants_end) FROM seats") == [(0,)]
    await club.slash(ann, "end")
    while not club.sql("SELECT 1 FROM seats WHERE away"):
        await (club.turn(ann) if club.to_move(ann, bob) is ann else club.env.advance_time(31))
    await club.slash(bob, "leave")
    assert club.game("ending") is None
    assert club.sql("SELECT sum(quit) FROM seats") == [(1,)]


async def test_next_round_is_open_again_once_whoever_was_awaited_has_left(club):
    await club.table(club.ann, club.bob, rounds=2)
    await club.finish_round(club.ann, club.bob)
    await club.ann.click(club.hand(club.ann), label="Next round")
    await club.press(club.bob, club.board(), "ft:resign:1")
    assert "the others are not yet" not in text(club.hand(club.ann))
    await club.ann.click(club.hand(club.ann), label="Next round")
    assert club.game("round_number") == 2
