import json

import pytest
from sqlalchemy import event

from bot.cpu.levels import Level
from bot.game.relabelling import inverse, relabelled
from tests.support.club import private_answer, text
from tests.support.payloads import labels
from tests.support.tournaments import claim, open_games, tournament


@pytest.mark.slow
async def test_five_people_play_two_rounds_in_threads_to_a_podium_through_a_restart(club):
    people = [club.ann, club.bob, *map(club.member, ["Cy", "Di", "Ed"])]
    notice = await tournament(club, people, rounds=2, level="easy", clock=86_400)
    for stage in 1, 2:
        await club.env.advance_time(4)
        assert f"**Round {stage} of 2** · 2 tables to finish" in text(notice)
        called = [message for message in club.messages() if f"**Round {stage}, table" in text(message)]
        assert sorted(len(message._message.ping_user_ids) for message in called) == [2, 3]
        assert "Your table is in <#" in private_answer(await club.ann.click(notice, label="My table"))
        for game in open_games(club):
            assert club.round(game).players == 4
            await club.play_game(game, people)
        await club.restart()

    assert len(club.channel.threads) == 4
    assert club.sql("SELECT count(*), sum(done) FROM bouts") == [(10, 10)]
    points = club.sql(
        "SELECT user_id, round(10 * sum(score), 1) FROM bouts JOIN entries ON number = entry GROUP BY 1 ORDER BY 2 DESC"
    )
    assert text(notice).splitlines()[3].startswith("🥇")
    assert text(notice).splitlines()[3].endswith(f"· {points[0][1]:g} pts")
    ((winner, *_),) = club.sql("SELECT user_id FROM entries WHERE place = 1 LIMIT 1")
    champion = next(person for person in people if person.id == winner)
    assert "Won a tournament" in text((await club.slash(club.bob, "stats", player=champion)).response)
    assert sum("the tournament!" in text(message) for message in club.messages()) == 2


async def test_entering_and_its_refusals(club):
    notice = await tournament(club, [club.ann], start=False, preset="chips")
    assert "needs two people" in private_answer(await club.ann.click(notice, label="Start"))
    await club.bob.click(notice, label="Join")
    assert "entered already" in private_answer(await club.bob.click(notice, label="Join"))
    for label in "Start", "Manage":
        assert "Only the organiser" in private_answer(await club.bob.click(notice, label=label))
    assert "has a tournament already" in private_answer(await club.slash(club.bob, "tournament"))
    await club.ann.click(notice, label="Leave")
    editor = (await club.bob.click(notice, label="Manage")).response
    await club.bob.click(editor, label="House rules")
    await club.pick(club.bob, editor, "game", "sjuan")
    await club.env.advance_time(4)
    assert "Sjuan · tournament" in text(notice)
    assert "Entered (1 of 64)" in text(notice)
    assert "`deadline` is for a duplicate" in private_answer(await club.slash(club.ann, "tournament", deadline=3600))


@pytest.mark.slow
async def test_a_start_time_starts_it_and_no_absentee_holds_it_up(club):
    notice = await tournament(club, [club.ann, club.bob], start=False, start_in=30, rounds=2, clock=30)
    await club.env.advance_time(29 * 60)
    assert open_games(club) == []
    await club.env.advance_time(3600)
    assert "nobody who is still in it scored" in text(notice)
    assert club.sql("SELECT ending FROM games") == [("forfeited",)] * 2
    lonely = await tournament(club, [club.ann], start=False, start_in=1)
    await club.env.advance_time(61)
    assert "fewer than two people" in text(lonely)


@pytest.mark.slow
async def test_it_goes_on_without_those_who_drop_out_are_removed_or_erased_and_without_threads(club):
    people = [club.ann, club.bob, *map(club.member, ["Cy", "Di", "Zebulon"])]
    club.env.inject_error("POST", "*/threads", status=400, code=160006, times=None)
    notice = await tournament(club, people, rounds=2, clock=86_400)
    question = (await club.ann.click(notice, label="Leave")).response
    assert club.sql("SELECT sum(active) FROM entries") == [(5,)]
    await club.ann.click(question, label="Drop out")
    mod = club.member("Mod", manage_messages=True)
    panel = (await mod.click(notice, label="Manage")).response
    await mod.select(panel, [people[3]], custom_id="ft:expel:1")
    await mod.click(panel, label="Remove them")
    await club.press(people[4], notice, f"ft:erase:{people[4].id}")
    for _ in range(2):
        for game in open_games(club):
            await club.play_game(game, people[1:3])
    assert [name for name in ("Ann", "Bob", "Cy", "Di", "Zebulon") if name in text(notice)] == ["Bob", "Cy"]
    assert club.sql("SELECT state FROM tournaments") == [("finished",)]
    assert str(people[4].id) not in club.dump()


async def test_a_table_outlives_its_deleted_thread_and_a_moderator_can_cancel(club):
    notice = await tournament(club, [club.ann, club.bob], rounds=3)
    await club.env.bot.get_channel(club.channel.threads[0].id).delete()
    await club.env.settle()
    assert (club.game("channel_id"), club.game("ending")) == (club.channel.id, None)
    await club.env.advance_time(5)
    assert (await club.ann.click(club.board(), label="My hand")).response.ephemeral
    assert club.sql("SELECT stage, score FROM bouts") == [(1, None), (1, None)]
    mod = club.member("Mod", manage_messages=True)
    panel = (await mod.click(notice, label="Manage")).response
    for _ in range(2):
        await mod.click(panel, label="Cancel the tournament")
    assert "was cancelled" in text(notice)
    assert notice.components == []
    assert open_games(club) == []
    assert club.results() == []


@pytest.mark.slow
async def test_a_duplicate_deals_everyone_the_same_and_gives_nothing_away_until_it_closes(club, seeded):
    people = [club.ann, club.bob, club.member("Cy")]
    seeded.seed(1)  # a deal on which good play beats careless play
    notice = await tournament(club, people, format="duplicate", rounds=2, deadline=3600, level="expert")
    for person, level in zip(people[:2], (Level.EXPERT, Level.EASY), strict=True):
        hand = (await club.slash(person, "hand")).response
        assert "Tournament deal 1" in text(hand)
        assert "Hint" not in labels(hand.components)
        await club.finish(person, level=level)
    one, two = (relabelled(club.round(game), inverse(club.game("suits", game))) for game in (1, 2))
    assert one.dealt == two.dealt
    parted = next(at for at, (mine, theirs) in enumerate(zip(one.moves, two.moves, strict=False)) if mine != theirs)
    assert one.history[parted].seat == 0

    assert "perfect play" not in text(club.hand(club.ann))
    for click in "ft:review:1:1:0:open", "ft:record:1", "ft:swap:1:1":
        assert "stays closed" in private_answer(await club.press(club.ann, notice, click))
    assert b'"hands"' not in club.file((await club.press(club.ann, notice, "ft:export")).response)
    assert "Deal 1" not in private_answer(await club.ann.click(notice, label="My deals"))

    await people[2].click(notice, label="Play")
    await club.slash(people[2], "leave")
    await club.env.advance_time(4)
    assert "1 of 2 so far" in text(notice)
    assert json.loads(club.file((await club.press(club.ann, notice, "ft:export")).response))["rounds"]
    assert f"left the best one at move {parted + 1}" in private_answer(await club.bob.click(notice, label="My deals"))
    assert "**Deal 1:** 10 of 10. Nobody did better" in private_answer(await club.ann.click(notice, label="My deals"))

    await club.bob.click(notice, label="Play")
    await club.env.advance_time(3600)
    assert "**Ann** wins the tournament" in text(notice)
    assert open_games(club) == []
    assert club.results() == []


@pytest.mark.slow
async def test_time_that_the_bot_was_down_is_added_to_a_duplicates_deadline(club):
    await tournament(club, [club.ann, club.bob], format="duplicate", deadline=3600)
    await club.slash(club.ann, "hand")
    await club.env.advance_time(600)
    with club.env.time_context():
        assert await club.env.bot.remove_cog("GatewayEvents")
        await club.env.bot.before_close[0]()
    await club.env.advance_time(5000)
    await club.restart()
    await club.env.advance_time(2900)
    assert club.sql("SELECT state FROM tournaments") == [("running",)]
    await club.env.advance_time(200)
    assert club.sql("SELECT state FROM tournaments") == [("finished",)]


async def test_someone_removed_cannot_take_their_seat_back_and_a_removed_organiser_loses_the_role(club):
    mod = club.member("Mod", manage_messages=True)
    notice = await tournament(club, [club.ann, club.bob, club.member("Cy")], clock=86_400)
    await club.press(mod, notice, f"ft:expel:1:{club.ann.id}")
    board = club.boards(club.channel.threads[0])[0]
    assert "not in that tournament" in private_answer(await club.press(club.ann, board, "ft:back:1"))
    assert "Only the organiser" in private_answer(await club.press(club.ann, notice, "ft:calloff:1:True"))
    assert "only a player" in private_answer(await club.bob.click(notice, label="Manage"))


async def test_an_organiser_who_leaves_it_empty_can_still_cancel(club):
    notice = await tournament(club, [club.ann], start=False)
    assert "Organiser: **Ann**" in text(notice)
    await club.ann.click(notice, label="Leave")
    await club.press(club.ann, notice, "ft:calloff:1:True")
    assert "was cancelled" in text(notice)


@pytest.mark.slow
async def test_an_absentee_keeps_the_table_waiting_in_one_round_only(club):
    await tournament(club, [club.ann, club.bob], rounds=2, clock=30)
    away = "SELECT away FROM seats WHERE game_id = ? AND user_id = ?"
    while not club.game("ending", 1):
        round_ = club.round(1)
        if club.sql("SELECT 1 FROM seats WHERE game_id = 1 AND seat = ? AND user_id = ?", round_.turn, club.bob.id):
            await club.env.advance_time(31)
        else:
            click = f"ft:move:1:{round_.turn}:1:{len(round_.history)}:{round_.legal_moves()[0]}"
            await club.press(club.ann, club.boards(club.channel.threads[0])[0], click)
    assert club.sql(away, 2, club.bob.id) == [(1,)]
    await club.bob.click(club.boards(club.channel.threads[1])[0], label="My hand")
    assert club.sql(away, 2, club.bob.id) == [(0,)]


async def test_a_claim_is_first_place_with_full_marks_and_a_seated_moderator_cannot_end_the_table(club):
    mod = club.member("Mod", manage_messages=True)
    notice = await tournament(club, [mod, club.bob], rounds=1, game="sjuan")
    assert "You have a seat" in private_answer(await club.press(mod, notice, "ft:moderate:end:1:True"))
    board = club.boards(club.channel.threads[0])[0]
    assert "worth 5 points" in private_answer(await club.press(mod, board, "ft:exit:1"))
    await club.press(club.bob, board, "ft:resign:1")
    await claim(club, mod)
    assert "**Mod** · 10 pts" in text(notice)


@pytest.mark.slow
async def test_a_duplicate_pings_once_and_whoever_misses_the_deadline_is_left_out(club):
    notice = await tournament(club, [club.ann, club.bob], format="duplicate", rounds=1, deadline=3600)
    await club.restart()
    assert [sorted(ping._message.ping_user_ids) for ping in club.pings()] == [[club.ann.id, club.bob.id]]
    first = private_answer(await club.ann.click(club.pings()[0], label="Play"))
    assert "Play all your deals by" in first
    assert "Tap a lit button" not in first  # a phone screen has no room for both notes
    assert b"suits" not in club.file((await club.press(club.ann, notice, "ft:export")).response)
    await club.finish(club.ann)
    await club.env.advance_time(3700)
    assert "🥇 **Ann** · 5 pts\n1 entrant finished no deal." in text(notice)


async def test_starting_a_leg_for_eight_loads_the_tournament_only_a_few_times(club):
    people = [club.member(f"P{number}") for number in range(8)]
    notice, statements = await tournament(club, people, start=False), []
    await club.env.advance_time(5)
    engine = club.env.bot.services.database.engine.sync_engine
    event.listen(engine, "before_cursor_execute", lambda _connection, _cursor, sql, *_: statements.append(sql))
    await people[0].click(notice, label="Start")
    assert len(open_games(club)) == 2
    await club.env.advance_time(5)
    assert sum(sql.startswith("SELECT tournaments.id, ") for sql in statements) <= 3


async def test_a_table_gets_its_board_before_its_ping(club):
    await tournament(club, [club.ann, club.bob], rounds=1)
    (thread,) = club.channel.threads
    assert [bool(message.embeds) for message in club.messages(thread) if not message._message.type] == [True, False]


async def test_a_damaged_table_says_so_and_ends_when_its_tournament_is_cancelled(club, logged_errors):
    notice = await tournament(club, [club.ann, club.bob], rounds=1)
    club.sql("UPDATE games SET record = '{'")
    await club.restart()
    assert "cannot read that game" in private_answer(await club.ann.click(notice, label="My table"))
    assert "cannot read that game" in private_answer(await club.slash(club.ann, "hand"))
    for person in club.ann, club.bob:
        await club.press(person, notice, "ft:calloff:1:True")
    assert club.sql("SELECT ending, record FROM games") == [("stopped", "{")]
    assert "no game" in private_answer(await club.slash(club.ann, "hand"))
    assert "cannot be read" in logged_errors.pop().getMessage()


async def test_only_a_deal_that_is_not_the_last_offers_the_next(club):
    notice = await tournament(club, [club.ann, club.bob], format="duplicate", rounds=2)
    for game in 1, 2:
        await club.ann.click(notice, label="Play")
        await club.press(club.ann, club.hand(club.ann), f"ft:resign:{game}")
        assert ("Next deal" in labels(club.hand(club.ann).components)) == (game == 1)
