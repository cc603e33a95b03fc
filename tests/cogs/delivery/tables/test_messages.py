"""Boards and pings when Discord refuses, or answers late."""

import gc
import math

import pytest

from cogs.delivery.tables.messages import TableMessages
from tests.support.club import NO_FORCED_PASS, text
from tests.support.english import say
from tests.support.payloads import move_buttons


async def test_a_refused_ping_is_not_repeated_and_does_not_freeze_the_board(club):
    await club.table(club.ann, club.bob)
    club.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=None)
    for _ in range(3):
        await club.env.advance_time(61)
        await club.turn(club.ann, club.bob)
        assert f"**Ann** · {club.round().cards_left[0]} cards" in text(club.board())
    assert sum(call.path.startswith("/channels") for call in club.env.http_requests) == 1


@pytest.mark.parametrize("restarted", [False, True])
async def test_a_ping_gives_the_new_deadline_after_an_outage(club, restarted):
    await club.pair(clock=120, **NO_FORCED_PASS)
    await club.env.advance_time(61)
    (ping,), due = club.pings(), club.game("due_at")
    with club.env.time_context():
        club.env.bot.services.clock.uptime.server_went_down(club.guild.id)
    await club.env.advance_time(600)
    with club.env.time_context():
        await club.env.bot.services.clock.beat()
    await (club.restart() if restarted else club.slash(club.ann, "rules"))
    await club.env.advance_time(5)
    assert club.game("due_at") > due + 500
    (latest,) = [message for message in club.messages() if message.id == club.game("ping_id")]
    assert latest.id == ping.id
    assert f"<t:{round(club.game('due_at'))}:R>" in text(latest)


async def test_a_slow_table_pings_once_a_turn_however_often_people_look(club):
    await club.table(club.ann, club.bob, clock=86_400)
    await club.env.advance_time(3600)
    (ping,) = club.pings()
    for pause in (club.env.advance_time(3600), club.restart()):
        await pause
        await club.bob.click(club.board(), label="My hand")
        await club.env.advance_time(20)
        assert [one.id for one in club.pings()] == [ping.id]


async def test_an_old_ping_in_an_archived_thread_goes_once_the_new_one_has_woken_it(club):
    await club.table(club.ann, club.bob)
    await club.env.advance_time(61)
    club.env.inject_error("DELETE", "*", status=400, code=50083)
    await club.env.advance_time(125)
    assert [ping._message.ping_user_ids for ping in club.pings()] == [[club.to_move(club.ann, club.bob).id]]


async def test_an_old_board_that_would_not_delete_is_tried_again(club):
    await club.slash(club.ann, "start")
    await club.chat(5)
    club.env.inject_error("DELETE", "*", status=503)
    await club.slash(club.ann, "hand")
    assert len(club.boards()) == 2
    await club.env.advance_time(5)
    assert [board.id for board in club.boards()] == [club.game("board_id")]


async def test_a_final_board_outlasts_a_long_outage_at_discord(club):
    await club.slash(club.ann, "start")
    club.env.inject_error("PATCH", "*/@original", status=503, times=9)
    await club.slash(club.ann, "leave")
    await club.env.advance_time(120)
    assert "resigned" not in text(club.board())
    await club.env.advance_time(600)
    assert "resigned" in text(club.board())
    assert club.game("stale") == 0


def is_live(message):
    return bool(move_buttons(message.components))


def calls_during(club):
    before = len(club.env.http_requests)
    return lambda: len(club.env.http_requests) - before


async def test_a_replaced_hand_stops_looking_live_until_it_is_asked_for_again(club):
    await club.slash(club.ann, "start")
    old = club.hand(club.ann)
    new = (await club.slash(club.ann, "hand")).response
    assert not is_live(old)
    assert is_live(new)
    await club.ann.click(old, label="My hand")
    assert is_live(old)
    assert not is_live(new)


@pytest.mark.parametrize("command", ["start", "daily"])
async def test_no_hand_looks_live_once_its_game_has_ended(club, command, monkeypatch):
    monkeypatch.setattr("bot.tables.table.SOLO_WAIT", 60)
    await club.slash(club.ann, command)
    hand = club.hand(club.ann)
    assert is_live(hand)
    await club.env.advance_time(61)
    assert club.game("ending") == "forfeited"
    assert not is_live(hand)


async def test_a_hand_that_now_shows_something_else_is_not_drawn_over(club):
    await club.table(club.ann, club.bob)
    first = club.to_move(club.ann, club.bob)
    other = club.bob if first is club.ann else club.ann
    hand = club.hand(other)
    await club.press(other, hand, "ft:forget")
    question = text(hand)
    assert not is_live(hand)
    await club.turn(first)
    await club.slash(other, "hand")
    assert text(hand) == question


async def test_someone_who_has_turned_pings_off_gets_none(club):
    club.sql("INSERT INTO preferences (user_id, choices) VALUES (?, ?)", club.ann.id, '{"pings": false}')
    await club.table(club.ann, club.bob)
    pinged = []
    for _ in range(4):
        await club.env.advance_time(61)
        pinged += [ping._message.ping_user_ids for ping in club.pings()]
        await club.turn(club.ann, club.bob)
    assert pinged == [[club.bob.id]] * 2


@pytest.mark.parametrize(("people", "chat", "moved"), [(2, 5, True), (2, 2, False), (1, 5, False)])
@pytest.mark.slow
async def test_the_result_of_a_table_is_posted_anew_if_its_board_is_buried(club, people, chat, moved):
    players = [club.ann, club.bob][:people]
    board = await club.table(*players, cpus=["easy"])
    await club.chat(chat)
    await club.finish(*players)
    assert [one.id for one in club.boards()] == [club.game("board_id")]
    assert (club.game("board_id") != board.id) == moved


@pytest.mark.parametrize(("command", "calls"), [("start", 2), ("daily", 1)])
async def test_a_move_costs_one_call_and_one_more_for_a_board(club, command, calls):
    await club.slash(club.ann, command)
    for _ in range(3):
        made = calls_during(club)
        await club.turn(club.ann)
        await club.env.advance_time(20)
        assert made() == calls


@pytest.mark.slow
async def test_chat_is_counted_only_while_a_game_is_open_and_nothing_is_kept_of_finished_games(club):
    def stages():
        gc.collect()
        return sum(
            type(thing) is TableMessages and thing.channel.context.calls is context.calls for thing in gc.get_objects()
        )

    async def play_one():
        await club.slash(club.ann, "start")
        assert context.chat.watches(club.channel.id)
        await club.slash(club.ann, "hand")
        await club.finish(club.ann, every_tap=True)
        assert not context.chat.watches(club.channel.id)

    context = club.env.bot.get_cog("GatewayEvents")._context
    await club.chat(5)
    assert not context.chat.buries(club.channel.id, 0)
    for _ in range(3):
        await play_one()
    await club.slash(club.bob, "host")  # this lobby is never dealt
    await club.env.advance_time(3600)
    await club.env.advance_time(3600)
    await play_one()
    assert stages() == 1
    assert not context.calls.edits._traffic
    assert len(context.calls.edits.owners) <= 3
    await club.ann.click(club.board(), label="Review")
    assert list(context.services.tables._store._rounds) == [0]  # 0 holds the latest deal, before its game had an id


@pytest.mark.parametrize(
    ("damage", "reason"), [("""options = '{"novelty": true}'""", "newer_release"), ("record = '{'", "unreadable")]
)
async def test_the_board_of_a_game_that_cannot_be_read_says_so_once(club, logged_errors, damage, reason):
    board = (await club.slash(club.ann, "start")).response
    club.sql(f"UPDATE games SET {damage}, stale = 1")
    await club.restart()
    assert len(logged_errors) == (reason == "unreadable")
    logged_errors.clear()
    assert text(board) == say(f"refused.{reason}")
    assert board.components == []
    assert board.attachments == []
    made = calls_during(club)
    await club.press(club.ann, board, "ft:hand:1")
    assert made() == 1


async def test_trouble_that_comes_back_during_a_tick_does_not_set_the_clock_spinning(club, monkeypatch):
    async def beat_and_fail():
        await beat()
        clock.note_outage()

    await club.pair(clock=30)
    services = club.env.bot.services
    clock, beat = services.clock, services.clock.beat
    club.sql("UPDATE games SET due_at = due_at - 60, version = version + 1")
    with monkeypatch.context() as patch:
        patch.setattr(clock, "beat", beat_and_fail)
        assert await clock.tick(None, math.inf) > services.now() + 1
    assert club.round().history == ()
