"""In a tournament nobody gains without playing or judges their own case, and nothing final happens unasked."""

from unittest.mock import patch

import pytest

from tests.support.club import private_answer, text
from tests.support.tournaments import beat, moderate, open_games, tournament


@pytest.fixture
def mod(club):
    return club.member("Mod", manage_messages=True)


def pinged(club):
    return [sorted(ping._message.ping_user_ids) for ping in club.pings()]


async def test_an_entrant_who_never_taps_gains_nothing_when_the_other_drops_out(club):
    notice = await tournament(club, [club.ann, club.bob], rounds=1, clock=30)
    await club.bob.click((await club.bob.click(notice, label="Leave")).response, label="Drop out")
    await club.env.advance_time(600)
    assert club.results() == [(club.ann.id, 2), (club.bob.id, 2)]
    assert club.sql("SELECT max(rating_change) < 0 FROM results") == [(1,)]
    assert "nobody who is still in it scored" in text(notice)


async def test_two_who_agree_to_end_before_any_move_win_nothing(club):
    notice = await tournament(club, [club.ann, club.bob], rounds=1)
    for person in club.ann, club.bob:
        await club.slash(person, "end", channel=club.channel.threads[0])
    assert "nobody who is still in it scored" in text(notice)


@pytest.mark.slow
async def test_an_entrant_barred_after_their_last_deal_does_not_win(club, mod):
    notice = await tournament(club, [club.ann, club.bob], format="duplicate", rounds=1, deadline=3600)
    await club.bob.click(notice, label="Play")
    await club.finish(club.bob)
    await moderate(club, mod, "bar", club.bob)
    await club.env.advance_time(3700)
    assert "nobody who is still in it scored" in text(notice)


async def test_a_moderator_is_asked_before_ending_a_tournaments_table(club, mod):
    await tournament(club, [club.ann, club.bob], rounds=1)
    question = (await club.slash(mod, "end", channel=club.channel.threads[0])).response
    assert "Tournament round 1" in text(question)
    assert open_games(club) == [1]


async def test_a_moderator_in_a_duplicate_cannot_end_a_rivals_deal(club, mod):
    notice = await tournament(club, [club.ann, mod], format="duplicate", rounds=1)
    await club.ann.click(notice, label="Play")
    assert "a tournament that you entered" in private_answer(await moderate(club, mod, "end", 1))
    await club.slash(mod, "end")
    assert open_games(club) == [1]


@pytest.mark.slow
async def test_a_bar_by_an_entrant_waits_for_the_tournaments_end(club):
    boss = club.member("Boss", manage_guild=True)
    notice = await tournament(club, [club.ann, boss], format="duplicate", rounds=1, deadline=3600)
    assert "goes on as before" in private_answer(await moderate(club, boss, "bar", club.ann))
    assert "a tournament that you entered" in private_answer(await moderate(club, boss, "hide", club.ann))
    await club.ann.click(notice, label="Play")
    await club.finish(club.ann)
    await club.env.advance_time(3700)
    assert "**Ann** wins the tournament" in text(notice)
    assert "barred you" in private_answer(await club.slash(club.ann, "tournament"))


@pytest.mark.parametrize("way_out", ["drop:1:True", "erase:{id}"])
async def test_a_moderator_who_drops_out_or_erases_their_data_still_cannot_cancel(club, mod, way_out):
    notice = await tournament(club, [mod, club.ann, club.bob])
    await club.press(mod, notice, "ft:" + way_out.format(id=mod.id))
    for button in "calloff:1:True", f"expel:1:{club.ann.id}":
        assert "a tournament that you entered" in private_answer(await club.press(mod, notice, f"ft:{button}"))
    for person in club.ann, club.bob:
        await club.press(person, notice, "ft:calloff:1:True")
    assert club.sql("SELECT state, (SELECT count(trace) FROM entries) FROM tournaments") == [("cancelled", 0)]


async def test_all_who_are_playing_can_cancel_and_a_vote_can_be_withdrawn(club, mod):
    notice = await tournament(club, [club.ann, club.bob])
    ballots = [(await person.click(notice, label="Manage")).response for person in (club.ann, club.bob)]
    await club.ann.click(ballots[0], label="Ask to cancel")
    await club.env.advance_time(4)
    assert "1 of 2" in text(notice)
    await club.ann.click(ballots[0], label="Withdraw my vote")
    await club.bob.click(ballots[1], label="Ask to cancel")
    assert open_games(club) == [1]
    await club.ann.click(ballots[0], label="Ask to cancel")
    assert "was cancelled" in text(notice)
    assert "cancelled by all who were still in it" in private_answer(await club.slash(mod, "moderate"))


async def test_a_removal_and_a_cancellation_by_an_organiser_are_logged_and_cannot_be_undone(club, mod):
    notice = await tournament(club, [club.bob, club.member("Cy"), club.member("Di")], organiser=club.ann)
    for button in f"expel:1:{club.bob.id}", "calloff:1:True":
        await club.press(club.ann, notice, f"ft:{button}")
    log = private_answer(await club.slash(mod, "moderate"))
    assert "**Ann** · removed **Bob** from a tournament" in log
    assert "**Ann** · cancelled a tournament" in log
    assert "Undo an action" not in log


@pytest.mark.parametrize("started", [False, True])
async def test_undoing_a_bar_puts_the_person_back_in_their_tournament(club, mod, started):
    notice = await tournament(club, [club.ann, club.bob, club.member("Cy")], start=started, format="duplicate")
    await moderate(club, mod, "bar", club.bob)
    await club.bob.click(notice, label="Play" if started else "Join")
    if not started:
        await club.ann.click(notice, label="Start")
    assert club.sql("SELECT user_id FROM entries WHERE NOT active") == [(club.bob.id,)]
    assert "back in their tournament" in private_answer(await moderate(club, mod, "undo", 1))
    await club.press(club.bob, notice, "ft:compete:1")
    assert open_games(club) == [1]


async def test_undoing_a_bar_says_so_if_the_tournament_ended_meanwhile(club, mod):
    await tournament(club, [club.ann, club.bob], start=False, start_in=5)
    await moderate(club, mod, "bar", club.bob)
    await club.env.advance_time(400)
    assert "They stay out" in private_answer(await moderate(club, mod, "undo", 1))


@pytest.mark.slow
async def test_cancelling_gives_an_absentee_no_loss(club):
    notice = await tournament(club, [club.ann, club.bob], rounds=1)
    club.sql("UPDATE seats SET away = 1, timeouts = 3 WHERE user_id = ?", club.bob.id)
    await club.restart()
    await club.press(club.member("Mod", manage_messages=True), notice, "ft:calloff:1:True")
    assert club.game("ending") == "stopped"
    assert club.results() == []


async def test_an_organiser_who_is_not_playing_is_asked_before_giving_up_the_role(club):
    notice = await tournament(club, [club.ann, club.bob], start=False, play=False)
    question = (await club.ann.click(notice, label="Leave")).response
    assert club.sql("SELECT organiser_id FROM tournaments") == [(club.ann.id,)]
    await club.click(club.ann, question, "drop")
    assert club.sql("SELECT organiser_id FROM tournaments") == [(club.bob.id,)]


@pytest.mark.parametrize("format_", ["tables", "duplicate"])
async def test_barred_and_departed_entrants_are_neither_dealt_in_nor_pinged(club, mod, format_):
    barred, departed = club.member("Cy"), club.member("Di")
    notice = await tournament(club, [club.ann, club.bob, barred, departed], start=False, format=format_)
    await moderate(club, mod, "bar", barred)
    club.guild.remove_member(departed)
    await club.ann.click(notice, label="Start")
    assert pinged(club) == [[club.ann.id, club.bob.id]]
    assert club.sql("SELECT 1 FROM seats WHERE user_id IN (?, ?)", barred.id, departed.id) == []


@pytest.mark.slow
async def test_an_entrant_barred_during_a_duplicate_gets_no_deal(club, mod):
    notice = await tournament(club, [club.ann, club.bob, club.member("Cy")], format="duplicate")
    await moderate(club, mod, "bar", club.bob)
    await club.bob.click(notice, label="Play")
    assert open_games(club) == []
    assert club.sql("SELECT user_id FROM entries WHERE NOT active") == [(club.bob.id,)]


@pytest.mark.slow
async def test_someone_who_only_keeps_opening_their_hand_gains_nothing_from_the_cpus_play(club):
    await club.pair(clock=30)
    club.sql("UPDATE seats SET away = 1, quit = 1 WHERE user_id = ?", club.bob.id)
    await club.restart()
    while not club.game("ending"):
        await club.env.advance_time(29)
        club.sql("UPDATE seats SET timeouts = 0")
        club.sql("UPDATE games SET version = version + 1")
    assert club.game("ending") == "played"
    assert club.results() == [(club.ann.id, 2), (club.bob.id, 2)]
    assert "**Ann** · a CPU played for them" in text(club.board())


async def test_an_entrant_cannot_undo_a_bar_that_has_reached_their_tournament(club, mod):
    boss = club.member("Boss", manage_guild=True)
    await tournament(club, [club.ann, club.bob, boss], format="duplicate", rounds=1)
    await moderate(club, mod, "bar", club.bob)
    assert "a tournament that you entered" in private_answer(await moderate(club, boss, "undo", 1))
    assert "Done" in private_answer(await moderate(club, mod, "undo", 1))
    assert club.sql("SELECT count(*) FROM entries WHERE active AND NOT barred") == [(3,)]


async def test_dropping_out_is_no_vote_to_cancel(club):
    notice = await tournament(club, [club.ann, club.bob], rounds=1)
    await club.press(club.ann, notice, "ft:calloff:1:True")
    await club.press(club.bob, notice, "ft:drop:1:True")
    await club.env.advance_time(5)
    assert club.sql("SELECT state, (SELECT sum(wants_end) FROM entries) FROM tournaments") == [("running", 0)]


@pytest.mark.parametrize("finished", [False, True])
async def test_hiding_an_entrant_does_not_bring_back_a_deleted_notice(club, mod, finished):
    notice = await tournament(club, [club.ann, club.bob], start=finished, rounds=1)
    if finished:
        await club.play_game(1, [club.ann, club.bob])
    else:
        await club.press(club.ann, notice, "ft:calloff:1:True")
    await club.env.advance_time(5)
    club.env.backend.messages[club.channel.id].pop(notice.id)
    before = len(club.boards())
    await moderate(club, mod, "hide", club.ann)
    await club.env.advance_time(5)
    assert len(club.boards()) == before


@pytest.mark.slow
async def test_a_board_that_is_corrected_after_a_restart_stays_where_it_is(club, mod):
    await beat(club, club.ann, club.bob)
    await club.chat(15)
    await club.env.advance_time(5)
    board = club.board()
    with patch.object(club.env.bot.services.front, "revise_game"):
        await moderate(club, mod, "void", 1)
    await club.restart()
    await club.env.advance_time(5)
    assert [one.id for one in club.boards()] == [board.id]
    assert "voided" in text(board)
