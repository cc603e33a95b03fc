import re

import discord
import pytest

from bot import limits
from bot.cpu import expert
from bot.game.cards import DECK
from bot.tables import play
from tests.support.club import private_answer, text
from tests.support.payloads import enabled_moves, move_buttons


async def started(club):
    await club.slash(club.ann, "start")
    hand = club.hand(club.ann)
    return hand, {name: button["custom_id"] for name, button in move_buttons(hand.components).items()}


async def test_a_double_click_makes_one_move_and_shows_the_current_hand(club):
    hand, ids = await started(club)
    click = ids[enabled_moves(hand.components)[0]]
    await club.press(club.ann, hand, click)
    before = club.games()
    assert "out of date" in private_answer(await club.press(club.ann, hand, click))
    assert club.games() == before
    assert len(move_buttons(hand.components)) == 26


async def test_a_stale_hand_plays_nothing_even_if_its_card_still_fits(club):
    old, _ = await started(club)
    while len(enabled_moves(old.components)) < 2:
        await club.turn(club.ann)
    first, second, *_ = enabled_moves(old.components)
    stale = move_buttons(old.components)[second]["custom_id"]
    await club.ann.click(club.board(), label="My hand")
    await club.tap(club.ann, first)
    before = club.games()
    assert "out of date" in private_answer(await club.press(club.ann, old, stale))
    assert club.games() == before


async def test_the_rules_are_enforced_whatever_the_buttons_showed(club):
    hand, ids = await started(club)
    before, held = club.games(), club.round().hands[0]
    unfit = next(name for name in ids if name[0] != "7")
    not_held = ids["pass"].removesuffix("pass") + str(next(card for card in DECK if card not in held))
    for click, reason in (ids[unfit], "does not fit"), (ids["pass"], "you must play"), (not_held, "do not hold"):
        assert reason in private_answer(await club.press(club.ann, hand, click))
    assert club.games() == before


async def test_someone_elses_button_changes_nothing_and_shows_no_cards(club):
    hand, ids = await started(club)
    before, board = club.games(), club.board()
    taken = await club.press(club.bob, board, ids[enabled_moves(hand.components)[0]])
    assert "someone else's" in private_answer(taken)
    assert taken.response.components == []
    assert "do not have a seat" in private_answer(await club.bob.click(board, label="My hand"))
    assert "once the game or round is over" in private_answer(await club.press(club.bob, board, "ft:record:1"))
    assert "once the game or round is over" in private_answer(await club.press(club.ann, board, "ft:review:1:1:0:open"))
    assert club.games() == before


async def test_a_hand_is_never_drawn_over_a_public_message(club):
    _, ids = await started(club)
    assert (await club.press(club.ann, club.board(), ids["pass"])).response.ephemeral
    assert move_buttons(club.board().components) == {}


async def test_a_finished_game_takes_no_more_moves(club):
    hand, ids = await started(club)
    click = ids[enabled_moves(hand.components)[0]]
    await club.slash(club.ann, "leave")
    before = club.games()
    assert "That game is over" in private_answer(await club.press(club.ann, hand, click))
    assert club.games() == before


async def test_a_malformed_or_unknown_custom_id_is_explained(club):
    hand, _ = await started(club)
    before = club.games()
    malformed = ["", "ft", "ft:move:1", "ft:move:1:0:1:0:1S", "x:hand:1", "ft:hand:-1", f"ft:hand:{2**63}", "ft:cpu:1"]
    for custom_id in malformed:
        assert "not one I know" in private_answer(await club.press(club.ann, hand, custom_id))
    assert "cannot be found" in private_answer(await club.press(club.ann, hand, f"ft:move:{2**63 - 1}:0:1:0:7S"))
    assert club.games() == before


async def test_a_button_from_another_channel_finds_no_game(club):
    await started(club)
    elsewhere = (await club.slash(club.ann, "rules", channel=club.guild.create_text_channel("other"))).response
    assert "cannot be found" in private_answer(await club.press(club.ann, elsewhere, "ft:leave:1"))


@pytest.mark.parametrize("permission", ["view_channel", "send_messages", "embed_links"])
async def test_a_missing_channel_permission_is_named_and_a_solo_game_goes_private(club, permission):
    closed = club.guild.create_text_channel(
        "closed", overwrites={club.env.bot.user: discord.PermissionOverwrite(**{permission: False})}
    )
    for command in "host", "challenge":
        assert permission.replace("_", " ").title() in private_answer(
            await club.slash(club.ann, command, channel=closed)
        )
    assert club.games() == [[], [], []]
    assert "so this game is private" in private_answer(await club.slash(club.ann, "start", channel=closed))


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"passing": "penalty"}, "`passing`"),
        ({"card_penalty": True, "scoring": "points"}, "`card_penalty`"),
        ({"pot": "match"}, "`pot`"),
        ({"target": 10}, "`target`"),
        (
            {"preset": "family", "rounds": 3, "target": 25},
            "**Length: 3 rounds** does not go with **Target: 25 points**",
        ),
        ({"teams": True, "cpus": 2}, "`teams`"),
    ],
)
async def test_an_impossible_mix_of_options_is_named(club, options, named):
    assert named in private_answer(await club.slash(club.ann, "start", **options))
    assert club.games() == [[], [], []]


async def test_commands_that_need_a_game_say_when_there_is_none(club):
    for command in "hand", "leave", "end":
        assert "no game in this channel" in private_answer(await club.slash(club.ann, command))


async def test_an_unexpected_error_gives_a_reference_that_is_in_the_log(club, monkeypatch, logged_errors):
    await started(club)
    before = club.games()
    monkeypatch.setattr(play, "after", lambda *_: 1 / 0)
    answer = private_answer(await club.turn(club.ann))
    reference = re.search(r"`([0-9a-f]{8})`", answer)[1]
    assert logged_errors.pop().getMessage() == f"Game 1: unexpected error, reference {reference}"
    assert "Division" not in answer
    assert club.games() == before


async def test_one_unreadable_game_is_paused_and_stops_no_other(club, logged_errors):
    await started(club)
    await club.slash(club.bob, "start")
    club.sql("UPDATE games SET record = '{\"hands\": 3' WHERE id = 1")
    await club.restart()
    assert "Game 1 cannot be read" in logged_errors.pop().getMessage()
    assert "cannot read that game" in private_answer(await club.press(club.ann, club.boards()[0], "ft:hand:1"))
    await club.finish(club.bob)
    assert not (await club.slash(club.ann, "start")).response.ephemeral
    assert club.game("record", 1) == '{"hands": 3'


async def test_an_unreadable_puzzle_makes_way_for_another(club, logged_errors):
    await club.slash(club.ann, "puzzle")
    club.sql("UPDATE games SET record = '{'")
    await club.restart()
    await club.slash(club.ann, "puzzle")
    assert club.sql("SELECT paused FROM games ORDER BY id") == [(1,), (0,)]
    assert "cannot be read" in logged_errors.pop().getMessage()


@pytest.mark.slow
async def test_a_person_can_be_in_only_so_many_games(club):
    for _ in range(limits.OPEN_GAMES):
        await club.slash(club.ann, "host")
    assert "25 games already" in private_answer(await club.slash(club.ann, "start"))
    lobby = await club.table(club.bob, deal=False)
    assert "25 games already" in private_answer(await club.ann.click(lobby, label="Join"))
    assert "Ann" not in text(lobby)
    assert "Which game do you want to leave" in private_answer(await club.slash(club.ann, "leave"))


@pytest.mark.slow
async def test_a_flood_from_one_person_is_turned_away_but_their_moves_are_free(club, monkeypatch):
    monkeypatch.setattr(limits, "REQUESTS", (3, 3600))
    await club.restart()
    await started(club)
    await club.finish(club.ann, every_tap=True)
    for _ in range(2):
        assert "a lot at once" not in private_answer(await club.slash(club.ann, "privacy"))
    assert "a lot at once" in private_answer(await club.slash(club.ann, "privacy"))
    assert "Your data" in private_answer(await club.slash(club.bob, "privacy"))


async def test_without_numba_the_bot_plays_on_and_says_what_is_off(club, monkeypatch):
    await club.slash(club.ann, "start", level="expert")
    monkeypatch.setattr(expert.loader, "_failure", "Numba has no build for this machine")
    monkeypatch.setattr(expert.loader, "_loaded", None)
    assert "💡" in private_answer(await club.ann.click(club.hand(club.ann), label="Hint"))
    await club.finish(club.ann, every_tap=True)
    assert club.file((await club.click(club.ann, club.board(), "record")).response).count(b"\n") == 1
    for refused in (
        await club.press(club.ann, club.board(), "ft:review:1:1:0:open"),
        await club.slash(club.ann, "start", level="expert"),
        await club.slash(club.ann, "daily"),
    ):
        assert "has no build for this machine" in private_answer(refused)
