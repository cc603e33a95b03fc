import json

import discord
import pytest

from bot.cpu import expert
from bot.cpu.levels import Level
from bot.game.cards import names
from bot.game.records import from_record
from bot.render.emojis import EMOJIS
from tests.support.club import DAY, private_answer, text
from tests.support.games import face_of
from tests.support.payloads import enabled_moves, labels, move_buttons


async def test_start_posts_the_board_and_a_private_hand_with_only_legal_cards_enabled(club):
    started = await club.slash(club.ann, "start")

    board, (hand,) = started.response, started.followups
    assert not board.ephemeral
    assert text(board).count("waits for its 7") == 4
    assert club.file(board).startswith(b"\x89PNG")
    assert hand.ephemeral
    dealt = club.round().hands[0]
    assert list(move_buttons(hand.components)) == [*names(dealt), "pass"]
    assert len(dealt) == 26
    sevens = [name for name in names(dealt) if name[0] == "7"]
    assert sevens
    assert enabled_moves(hand.components) == sevens


async def test_a_bot_with_no_database_makes_one_and_deals(club):
    await club.env.bot.services.close()
    club.path.unlink()
    await club.restart()
    await club.slash(club.ann, "start")
    assert len(move_buttons(club.hand(club.ann).components)) == 27
    assert club.round().cards_left == (26, 26)


@pytest.mark.slow
async def test_every_hand_of_a_game_enables_exactly_the_legal_moves(club):
    await club.slash(club.ann, "start", level="hard")
    offered = []
    while club.round().turn is not None:
        offered.append(enabled_moves(club.hand(club.ann).components))
        assert offered[-1] == names(club.round().legal_moves())
        await club.turn(club.ann, level=Level.EASY)
    assert ["pass"] in offered


@pytest.mark.parametrize(
    ("cpu", "own", "winner", "place"), [("easy", Level.HARD, "Ann", 1), ("expert", Level.EASY, "🦉 Hoot (expert)", 2)]
)
async def test_a_whole_game_ends_on_the_board_and_in_the_stats(club, cpu, own, winner, place):
    await club.slash(club.ann, "start", level=cpu)
    await club.finish(club.ann, level=own, every_tap=True)

    board = club.board()
    assert f"**{winner}** wins" in text(board)
    assert f"{max(club.round().cards_left)} card" in text(board)
    assert labels(board.components) == ["Rematch", "Review"]
    assert club.results() == [(club.ann.id, place)]
    record = "1 win (100%)" if place == 1 else "0 wins (0%)"
    assert f"**Ann** · {record}" in text((await club.slash(club.ann, "stats")).response)
    assert f"{cpu} CPU: {2 - place} of 1" in await club.figures(club.bob, club.ann)
    assert from_record(json.loads(await club.record(club.bob))) == club.round()


@pytest.mark.slow
async def test_a_solo_move_makes_two_calls_and_none_under_the_global_limit(club):
    since = len(club.env.http_requests)
    await club.slash(club.ann, "start")
    while club.round().turn is not None:
        before = len(club.env.http_requests)
        await club.turn(club.ann)
        assert len(club.env.http_requests) - before == 2
    assert {call.path.split("/")[1] for call in club.env.http_requests[since:]} == {"interactions", "webhooks"}


@pytest.mark.slow
async def test_old_buttons_carry_on_after_a_restart_and_the_result_counts_once(club):
    await club.slash(club.ann, "start")
    await club.turn(club.ann)
    await club.restart()
    await club.turn(club.ann)
    assert f"**Ann** · {club.round().cards_left[0]} cards" in text(club.board())

    await club.finish(club.ann)
    await club.restart()
    await club.env.advance_time(8 * DAY)
    assert len(club.results()) == 1
    assert len(club.boards()) == 1
    assert club.sql("SELECT games FROM standings") == [(1,)] * 4


async def test_the_board_is_edited_by_its_id_once_its_token_has_expired(club):
    await club.slash(club.ann, "start")
    await club.env.advance_time(901)
    await club.turn(club.ann)
    assert club.env.http_requests[-1].path == f"/channels/{club.channel.id}/messages/{club.board().id}"
    assert "**Ann** · 25 cards" in text(club.board())


async def test_the_hand_comes_back_and_only_a_buried_board_moves(club):
    board = (await club.slash(club.ann, "start")).response
    assert len(move_buttons((await club.ann.click(board, label="My hand")).response.components)) == 27
    await club.chat(2)
    assert "Your turn" in private_answer(await club.slash(club.ann, "hand"))
    assert [one.id for one in club.boards()] == [board.id]

    await club.chat(3)
    brought = await club.slash(club.ann, "hand")
    assert brought.response.id != board.id
    assert [one.id for one in club.boards()] == [brought.response.id]
    await club.turn(club.ann)
    assert "**Ann** · 25 cards" in text(brought.response)


async def test_a_board_buried_before_a_restart_still_comes_down(club):
    first = (await club.slash(club.ann, "start")).response
    await club.restart()
    assert (await club.slash(club.ann, "hand")).response.ephemeral
    await club.chat(5)
    await club.restart()
    brought = await club.slash(club.ann, "hand")
    assert brought.response.id != first.id
    assert [one.id for one in club.boards()] == [brought.response.id]


async def test_a_deleted_board_is_posted_again(club):
    board = (await club.slash(club.ann, "start")).response
    await club.member("Mod", manage_messages=True).delete(board)
    await club.slash(club.ann, "hand")
    assert club.game("board_id") != board.id
    assert [one.id for one in club.boards()] == [club.game("board_id")]


@pytest.mark.parametrize("command", ["leave", "end"])
async def test_resigning_is_a_loss_even_for_a_moderator(club, command):
    mod = club.member("Mod", manage_messages=True)
    await club.slash(mod, "start")
    hand, answer = club.hand(mod), await club.slash(mod, command)
    assert "counts as a loss" in private_answer(answer)
    if command == "end":
        assert club.results() == []
        await mod.click(answer.response, label="Resign")
    assert "**Mod** resigned" in text(club.board())
    assert club.results() == [(mod.id, 2)]
    assert "You resigned" in text(hand)


@pytest.mark.slow
async def test_a_solo_game_waits_seven_days_from_the_last_move(club):
    await club.slash(club.ann, "start")
    await club.env.advance_time(6 * DAY)
    await club.turn(club.ann)
    await club.env.advance_time(7 * DAY - 5)
    assert club.results() == []
    await club.env.advance_time(10)
    assert club.results() == [(club.ann.id, 2)]
    assert "resign" in text(club.board())
    assert club.pings() == []


async def test_a_second_start_offers_to_carry_on_or_resign(club):
    await club.slash(club.ann, "start")
    before = club.games()
    offer = (await club.slash(club.ann, "start")).response
    assert offer.ephemeral
    await club.ann.click(offer, label="Carry on")
    assert len(move_buttons(offer.components)) == 27
    assert club.games() == before

    offer = (await club.slash(club.ann, "start", level="hard", cpus=3, preset="chips", rounds=12)).response
    await club.ann.click(offer, label="Resign")
    assert club.results() == [(club.ann.id, 2)]
    assert club.game("id") == 2
    assert club.game("options") == '{"scoring": "chips", "rounds": 12}'
    assert "CPUs: hard" in text(club.board())
    assert len(move_buttons(club.hand(club.ann).components)) == 14


async def test_rematch_deals_the_same_game_again(club):
    await club.slash(club.ann, "start", level="hard", cpus=2, ace="low")
    await club.slash(club.ann, "leave")
    board = club.board()
    assert "do not have a seat" in private_answer(await club.bob.click(board, label="Rematch"))
    again = await club.ann.click(board, label="Rematch")
    assert "🐺 Frost" in text(again.response)
    assert club.game("id") == 2
    assert club.round().rules.ace == "low"
    assert club.round().turn == 0
    assert "already have a game" in private_answer(await club.ann.click(board, label="Rematch"))


async def test_games_in_a_channel_a_thread_and_direct_messages_keep_apart(club):
    await club.env.bot.get_channel(club.channel.id).create_thread(name="side", type=discord.ChannelType.public_thread)
    thread, user = club.channel.threads[0], club.env.create_user("solitary")
    await club.slash(club.ann, "start")
    await club.slash(club.bob, "start")
    await club.slash(club.ann, "start", channel=thread)
    await club.finish(club.ann, channel=thread)
    await user.slash("fantan start")
    await club.finish(user, channel=user.dm_channel)

    assert club.sql("SELECT version > 0 FROM games ORDER BY id") == [(0,), (0,), (1,), (1,)]
    assert "solitary" not in text((await club.slash(club.ann, "stats")).response)
    assert "in 1 game" in text((await user.slash("fantan stats")).response)
    assert "needs other people" in private_answer(await user.slash("fantan host"))


async def test_seven_cpus_with_automatic_passing_never_ask_for_a_pass(club):
    await club.slash(club.ann, "start", cpus=7, auto_pass=True, rounds=3)
    await club.finish_without_passing(club.ann)
    rounds = club.finished_rounds()
    assert [round_.dealer for round_ in rounds] == [7, 0, 1]
    assert any(turn.seat == 0 and not turn.cards for round_ in rounds for turn in round_.history)


async def test_a_run_is_labelled_and_laid_by_its_last_card(club):
    await club.slash(club.ann, "start", preset="quick")
    while not (runs := [b for b in move_buttons(club.hand(club.ann).components).items() if "→" in b[1]["label"]]):
        await club.turn(club.ann)
    (move, button), played = runs[0], len(club.round().history)
    assert "lays that whole run" in text(club.hand(club.ann))
    await club.tap(club.ann, move)
    laid = club.round().history[played].cards
    assert button["label"] == f"{face_of(laid[0])}→{face_of(laid[-1])}"
    assert button["emoji"]["name"] == laid[0].suit.name.lower()


async def test_rules_teach_the_game_with_a_picture_and_six_tactics(club):
    shown = await club.slash(club.ann, "rules")
    assert "built from its **7**" in private_answer(shown)
    assert "6. **If you must open a suit" in private_answer(shown)
    assert club.file(shown.response).startswith(b"\x89PNG")


@pytest.mark.slow
async def test_suit_emojis_are_uploaded_once_and_text_stands_in_when_they_fail(club):
    club.env.backend.application_emojis.clear()
    await club.restart()
    await club.restart()
    assert len(club.env.backend.application_emojis) == len(EMOJIS)
    club.env.inject_error("GET", "/applications/*/emojis", status=403, code=50001, times=None)
    await club.restart()
    await club.slash(club.ann, "start")
    name, button = next(iter(move_buttons(club.hand(club.ann).components).items()))
    assert button["label"] == f"{name[:-1]}♠\ufe0e"
    assert button.get("emoji") is None
    assert f"**[{name[:-1]}]**" in text(club.hand(club.ann)).splitlines()[1]


async def test_hard_stands_in_for_a_usual_level_that_this_host_has_turned_off(club, monkeypatch):
    await club.prefer(club.ann, level="expert")
    expert.loader.allow(False)
    assert "EXPERT=off" in private_answer(await club.slash(club.ann, "start", level="expert"))
    assert "🦊 Ember (hard)" in text((await club.slash(club.ann, "start")).response)


async def test_after_resign_and_start_the_hand_comes_below_the_new_board(club):
    await club.slash(club.ann, "start")
    question = (await club.slash(club.ann, "start", level="hard")).response
    await club.click(club.ann, question, "anew")
    assert [message.id for message in club.messages()[-2:]] == [club.board().id, club.hand(club.ann).id]
    assert "🦊 Ember (hard)" in text(club.board())


@pytest.mark.parametrize(
    ("command", "options", "unrated"),
    [("start", {"private": True}, False), ("start", {"private": True, "ace": "low"}, True)],
)
async def test_a_game_with_no_board_says_on_its_hand_and_result_if_it_moves_no_rating(club, command, options, unrated):
    assert ("Unrated" in private_answer(await club.slash(club.ann, command, **options))) == unrated
    await club.turn(club.ann)
    assert ("Unrated" in text(club.hand(club.ann))) == unrated
    await club.slash(club.ann, "leave")
    assert club.game("ending")
    assert ("Unrated" in text(club.hand(club.ann))) == unrated
    assert club.sql("SELECT count(rating) FROM results") == [(not unrated,)]
