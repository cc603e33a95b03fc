"""In a tournament nobody gains without playing or judges their own case, and nothing final happens unasked."""

import pytest

from tests.support.club import private_answer, text
from tests.support.tournaments import moderate, open_games, tournament, win_by_claim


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
    assert "a tournament that you are in" in private_answer(await moderate(club, mod, "end", 1))
    await club.slash(mod, "end")
    assert open_games(club) == [1]


async def test_a_moderator_who_is_playing_cannot_bar_a_rival_or_manage_the_tournament(club, mod):
    notice = await tournament(club, [club.ann, mod], format="duplicate")
    assert "a tournament that you are in" in private_answer(await moderate(club, mod, "bar", club.ann))
    assert "a tournament that you are in" in private_answer(await mod.click(notice, label="Manage"))
    await moderate(club, mod, "bar", club.bob)
    assert club.sql("SELECT user_id FROM marks") == [(club.bob.id,)]


@pytest.mark.slow
async def test_an_organiser_cannot_remove_a_rival_who_is_ahead(club):
    notice = await tournament(club, [club.ann, club.bob], rounds=2)
    await win_by_claim(club, club.bob, club.ann)
    refusal = await club.press(club.ann, notice, f"ft:expel:1:{club.bob.id}")
    assert "a tournament that you are in" in private_answer(refusal)


@pytest.mark.slow
async def test_cancelling_gives_an_absentee_no_loss(club):
    notice = await tournament(club, [club.ann, club.bob], rounds=1)
    club.sql("UPDATE seats SET away = 1, timeouts = 3 WHERE user_id = ?", club.bob.id)
    await club.restart()
    await club.press(club.ann, notice, "ft:calloff:1:True")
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


@pytest.mark.parametrize("format_", ["tables", "duplicate"])
async def test_an_organiser_who_is_playing_cannot_remove_a_rival_at_their_table_or_with_a_score(club, format_):
    notice = await tournament(club, [club.ann, club.bob], format=format_, rounds=1)
    if format_ == "duplicate":
        await club.bob.click(notice, label="Play")
        await club.finish(club.bob)
    assert "a tournament that you are in" in private_answer(
        await club.press(club.ann, notice, f"ft:expel:1:{club.bob.id}")
    )
    assert club.sql("SELECT count(*) FROM entries WHERE active") == [(2,)]


async def test_an_organiser_who_is_playing_cannot_cancel_once_a_rival_has_a_score(club, mod):
    notice = await tournament(club, [club.ann, club.bob], format="duplicate", rounds=1)
    await club.bob.click(notice, label="Play")
    await club.finish(club.bob)
    for sure in False, True:
        assert "a tournament that you are in" in private_answer(
            await club.press(club.ann, notice, f"ft:calloff:1:{sure}")
        )
    assert club.sql("SELECT state FROM tournaments") == [("running",)]
    await club.press(mod, notice, "ft:calloff:1:True")
    assert club.sql("SELECT state FROM tournaments") == [("cancelled",)]
