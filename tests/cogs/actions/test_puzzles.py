import json
import re
from dataclasses import replace

import pytest

from bot.coaching import practice
from bot.coaching.puzzles import bank
from bot.coaching.puzzles.lessons import LESSONS
from bot.cpu import expert
from bot.tables.table import Caller
from cogs import buttons
from cogs.screens.common.cards import in_row_order
from tests.support.club import DAY, private_answer, text
from tests.support.english import say
from tests.support.games import face_of
from tests.support.in_process import call_main
from tests.support.payloads import enabled_moves, labels, move_buttons
from tests.support.plain_search import winning_moves
from tests.support.puzzles import answer, miss, script_of, solve


@pytest.fixture
def three_choices(monkeypatch):
    """Every puzzle is one with a theme and three choices."""
    puzzle = next(
        one for one in map(bank.by_id, bank.listings()) if one.theme == "own_chain" and len(one.script.pauses) == 3
    )
    monkeypatch.setattr(bank, "near", lambda *_: puzzle)
    return puzzle


def progress(club):
    return club.sql("SELECT rating, answers, run FROM puzzle_progress")


def faces(line):
    return re.findall(r"(?<!×)\b(?:10|[2-9JQKA])\b", line)


def faces_by_seat(round_, start):
    """The cards laid from a move on: those of the seat that made it, and then the rival's."""
    return [face_of(card) for at in (start, start + 1) for turn in round_.history[at::2] for card in turn.cards]


async def slip_up(club):
    """Ann loses a private game by the wrong card, at the position of a puzzle. Returns that position."""
    services, puzzle = club.env.bot.services, bank.by_id(next(iter(bank.listings())))
    await club.slash(club.ann, "start", level="expert", private=True)
    caller, dealt = (
        Caller(club.ann.id, "Ann", club.guild.id, club.channel.id),
        await services.tables.get(club.game("id")),
    )
    seats = practice.practice(dealt, puzzle.position, caller, puzzle.position.turn).seats
    with club.env._bot_scope():
        await services.tables.change(
            dealt.id, lambda table: replace(table, seats=seats).with_stage(round=puzzle.position)
        )
    assert club.game("kind") == "private"
    await club.slash(club.ann, "hand")
    await miss(club, club.ann)
    await club.finish(club.ann)
    return puzzle.position


async def test_a_puzzle_is_one_private_message_that_shows_both_hands(club):
    shown = (await club.slash(club.ann, "puzzle")).response
    round_ = club.round()
    assert [(message.id, message.ephemeral) for message in club.messages()] == [(shown.id, True)]
    assert set(move_buttons(shown.components)) == set(map(str, round_.view().hand))
    assert set(enabled_moves(shown.components)) == set(map(str, round_.legal_moves()))
    (rivals,) = [line for line in text(shown).splitlines() if "Rival** holds" in line]
    assert faces(rivals) == [face_of(card) for card in in_row_order(round_.layout, round_.hands[1 - round_.turn])]


async def test_right_cards_get_replies_and_end_after_three_choices_across_a_restart(club, three_choices):
    await club.click(club.ann, (await club.slash(club.ann, "help")).response, "puzzle")
    shown, began = club.hand(club.ann), len(club.round().history)
    await answer(club, club.ann)
    assert "Right! And now?" in text(shown)
    assert len(club.round().history) == began + three_choices.script.pauses[1]
    await club.restart()
    assert await solve(club, club.ann) == 2
    assert "Solved" in text(shown)
    praise, played, _ = text(shown).split("\n\n")
    _, why, theme = praise.splitlines()
    assert re.match(rf"Why \S+\s{face_of(club.round().moves[began])} first: ", why)
    assert theme == f"-# Theme: {say(f'theme.{three_choices.theme}')}"
    assert faces(played) == faces_by_seat(club.round(), began)
    assert club.file(shown).startswith(b"\x89PNG")
    assert re.search(r"Puzzle rating \*\*9\d\d\*\* \(\+\d+\)\nRun 1, best 1", text(shown))
    await club.ann.click(shown, label="Next puzzle")
    assert "One card wins" in text(shown)


async def test_a_wrong_card_shows_how_it_loses_and_another_try_does_not_count(club, three_choices):
    shown = (await club.slash(club.ann, "puzzle")).response
    await answer(club, club.ann)
    seat, at = club.round().turn, len(club.round().history)
    await miss(club, club.ann)
    heading, story, *_ = text(shown).splitlines()
    assert heading.endswith(f" {face_of(club.round().moves[at])} loses")
    assert sorted(faces(story.split("leaving you with")[1])) == sorted(
        face_of(card) for card in club.round().hands[seat]
    )
    assert "Another card wins: " in text(shown)
    assert f"Most missed: {say(f'theme.{three_choices.theme}')}" in text(shown)
    assert club.file(shown).startswith(b"\x89PNG")
    (after_miss,) = progress(club)
    assert after_miss[0] < 900

    await club.ann.click(shown, label="Try again")
    assert "Not counted" in text(shown)
    assert not shown.attachments
    assert await solve(club, club.ann) == 3
    assert labels(shown.components) == ["Next puzzle"]
    assert progress(club) == [after_miss]
    assert "Most missed" in await club.figures(club.ann, club.ann)


async def test_asking_again_gives_the_same_puzzle_and_an_old_message_cannot_answer_twice(club):
    first = (await club.slash(club.ann, "puzzle")).response
    (right,) = winning_moves(club.round())
    stale = move_buttons(first.components)[str(right)]["custom_id"]
    await club.slash(club.ann, "puzzle")
    assert club.sql("SELECT count(*) FROM games") == [(1,)]
    await miss(club, club.ann)
    before = progress(club)
    assert "loses" in private_answer(await club.press(club.ann, first, stale))
    assert progress(club) == before


async def test_puzzles_and_lessons_play_with_the_expert_off_and_in_a_direct_message(club, monkeypatch):
    expert.loader.allow(False)
    monkeypatch.setattr(expert.loader, "load", lambda: pytest.fail("the expert was loaded"))
    user = club.ann.user
    shown = (await user.slash("fantan puzzle")).response
    while not club.game("ending"):
        await club.tap(user, *winning_moves(club.round()), shown)
    assert "Solved" in text(shown)
    await club.click(club.ann, (await club.slash(club.ann, "help")).response, "learn")
    await solve(club, club.ann)
    assert "You go out first" in text(club.hand(club.ann))


async def test_a_puzzle_is_no_game(club):
    await club.slash(club.ann, "puzzle")
    await solve(club, club.ann)
    await club.slash(club.ann, "puzzle")
    for command in "hand", "leave", "end":
        assert private_answer(await club.slash(club.ann, command)) == text(
            (await club.slash(club.bob, command)).response
        )
    assert club.results() == []
    assert club.sql("SELECT sum(games), sum(wins), max(rating_order) FROM standings") == [(0, 0, None)]
    assert call_main("export").stdout == ""
    mine, bobs = [
        await club.click(one, (await club.slash(one, "help")).response, "mine") for one in (club.ann, club.bob)
    ]
    assert private_answer(mine) == private_answer(bobs)
    assert "**Ann** · 1 in a row" in text((await club.slash(club.bob, "stats", by="puzzles")).response)
    assert "Nobody" in text((await club.slash(club.bob, "stats", by="wins")).response)


@pytest.mark.parametrize("over", [False, True])
async def test_no_button_of_a_game_fails_on_a_puzzle_or_tells_its_answer(club, over):
    shown = (await club.slash(club.ann, "puzzle")).response
    if over:
        await miss(club, club.ann)
    before = club.game("record"), progress(club)
    ids = ["hint:1", "finish:1", "next:1:1", "back:1", "claim:1", "agree:1", "review:1:1:0:open", "record:1"]
    for rest in [*ids, "rematch:1", "retry:1:1:0", "swap:1:1", "slip:1", "solve:1", "learn:99", "bring:1"]:
        buttons.read_id(f"ft:{rest}")
        assert (await club.press(club.ann, shown, f"ft:{rest}")).response.ephemeral
    assert club.sql("SELECT count(*) FROM games") == [(1,)]
    assert (club.game("record"), progress(club)) == before


async def test_share_gives_nothing_away_and_lets_others_try_the_same_puzzle(club, three_choices):
    shown = (await club.slash(club.ann, "puzzle")).response
    assert private_answer(await club.press(club.ann, shown, "ft:pose:1")) == say("refused.not_over")
    await solve(club, club.ann)
    post = (await club.ann.click(shown, label="Share")).response
    assert not post.ephemeral
    assert text(post) == f"🧩 **Ann** solved this puzzle. Can you?\n-# Difficulty {three_choices.rating}"
    assert private_answer(await club.ann.click(shown, label="Share")) == say("refused.shared_already")
    assert "do not have a seat" in private_answer(await club.press(club.bob, post, "ft:again:1"))

    assert "Not counted" in private_answer(await club.bob.click(post, label="Try it"))
    assert script_of(club).number == three_choices.id
    await solve(club, club.bob)
    assert club.sql("SELECT user_id FROM puzzle_progress") == [(club.ann.id,)]


async def test_share_is_no_longer_offered_once_a_server_keeps_games_private(club):
    await club.slash(club.ann, "puzzle")
    await solve(club, club.ann)
    await club.slash(club.member("Boss", manage_guild=True), "settings", private=True)
    await club.slash(club.ann, "puzzle")
    await solve(club, club.ann)
    assert labels(club.hand(club.ann).components) == ["Next puzzle"]


async def test_a_slip_is_offered_at_once_and_returns_after_three_days_until_it_is_solved(club):
    async def next_source(days, play):
        await club.env.advance_time(days * DAY)
        await club.slash(club.ann, "puzzle")
        await play(club, club.ann)
        return script_of(club).source

    position = await slip_up(club)
    assert "From a game of yours" in private_answer(
        await club.ann.click(club.hand(club.ann), label="Your slip as a puzzle")
    )
    assert club.round() == position
    await solve(club, club.ann)
    visits = [(2, solve), (1, miss), (2, solve), (1, solve), (4, solve)]
    assert [await next_source(*visit) for visit in visits] == ["bank", "slip", "bank", "slip", "bank"]
    assert progress(club)[0][1:] == (3, 3)


@pytest.mark.slow
async def test_slips_take_turns_with_rated_puzzles_and_only_slips_can_be_skipped(club):
    async def opened():
        shown = (await club.slash(club.ann, "puzzle")).response
        assert ("Skip" in labels(shown.components)) == (not script_of(club).counts)
        return script_of(club).source

    for _ in range(3):
        await slip_up(club)
    await club.env.advance_time(3 * DAY)
    assert await opened() == "slip"
    skipped = script_of(club).number
    assert "Difficulty" in private_answer(await club.ann.click(club.hand(club.ann), label="Skip"))
    assert progress(club) == []

    sources = []
    for _ in range(6):
        sources.append(await opened())
        assert script_of(club).number != skipped
        await solve(club, club.ann)
    assert sources == ["bank", "slip", "bank", "slip", "bank", "bank"]
    await club.env.advance_time(3 * DAY)
    assert (await opened(), script_of(club).number) == ("slip", skipped)
    await miss(club, club.ann)
    await club.env.advance_time(3 * DAY)  # by when its table is due to be cleared away
    assert await opened() == "bank"


async def test_puzzle_data_is_described_downloaded_and_erased(club):
    await slip_up(club)
    await club.slash(club.ann, "puzzle")
    await solve(club, club.ann)
    await club.click(club.ann, club.hand(club.ann), "pose")
    await club.slash(club.ann, "puzzle")
    await club.press(club.ann, club.hand(club.ann), "ft:learn:0")
    page = (await club.slash(club.ann, "privacy")).response
    assert "your puzzle rating" in text(page)
    data = json.loads(club.file((await club.ann.click(page, label="Download my data")).response))
    assert [row["best_run"] for row in data["puzzle_progress"]] == [1]
    assert len(data["puzzles_seen"]) == 2
    assert [row["due_at"][:10] for row in data["slips"]] == ["2026-01-04"]
    assert "lines" not in json.dumps(data)
    await club.press(club.ann, page, f"ft:erase:{club.ann.id}")
    assert str(club.ann.id) not in club.dump()
    assert club.sql("SELECT count(*) FROM games") == [(0,)]


async def test_learn_goes_through_every_lesson_in_one_message_and_ends_in_a_game(club):
    await club.click(club.ann, (await club.slash(club.ann, "help")).response, "learn")
    shown = club.hand(club.ann)
    for lesson in LESSONS:
        assert say(f"lesson.{lesson.name}") in text(shown)
        began, held = len(club.round().history), len(club.round().view().hand)
        assert await solve(club, club.ann) == lesson.taps
        played = text(shown).split("\n\n")[1]
        assert faces(played) == faces_by_seat(club.round(), began)
        assert len(faces(played.splitlines()[1])) == held
        assert club.file(shown).startswith(b"\x89PNG")
        (onward,) = labels(shown.components)
        await club.ann.click(shown, label=onward)
    assert club.game("kind") == "solo"
    assert progress(club) == []


@pytest.mark.parametrize(
    ("command", "usual"),
    [
        ("settings", {}),
        ("settings", {"game": "pai_qi"}),
        ("settings", {"preset": "family"}),
        ("settings", {"ace": "low", "teams": True}),
        ("preferences", {"game": "sjuan"}),
    ],
)
async def test_lessons_and_puzzles_name_their_game_and_the_last_lesson_deals_it(club, command, usual):
    if command == "settings":
        await club.slash(club.member("Boss", manage_guild=True), command, **usual)
    else:
        await club.prefer(club.ann, **usual)
    card = (await club.slash(club.ann, "help")).response
    assert ("lessons teach classic Fan-Tan" in text(card)) == bool(usual)
    assert "Fan-Tan · no house rules" in private_answer(await club.slash(club.ann, "puzzle"))
    assert "Fan-Tan · no house rules" in private_answer(await club.ann.click(card, label="Learn"))
    await club.press(club.ann, club.hand(club.ann), f"ft:learn:{len(LESSONS) - 1}")
    await solve(club, club.ann)
    await club.ann.click(club.hand(club.ann), label="Play Fan-Tan")
    assert club.game("kind") == "solo"
    assert {bank.lesson(index).position.rules for index in range(len(LESSONS))} == {club.round().rules}


async def test_a_wrong_card_in_a_lesson_offers_it_again(club):
    await club.press(club.ann, (await club.slash(club.ann, "help")).response, "ft:learn:2")
    await miss(club, club.ann)
    assert say("lesson.own_chain") in private_answer(await club.ann.click(club.hand(club.ann), label="Try again"))


@pytest.mark.parametrize("command", ["start", "daily"])
@pytest.mark.slow
async def test_learn_is_offered_after_the_first_loss_only(club, command):
    offered = []
    for _ in range(2):
        await club.slash(club.ann, command)
        await club.turn(club.ann)
        await club.slash(club.ann, "leave")
        offered.append("Learn" in labels(club.hand(club.ann).components))
        await club.env.advance_time(DAY)
    assert offered == [True, False]


@pytest.mark.slow
async def test_the_daily_post_names_yesterdays_players_and_carries_a_puzzle_that_opens_as_shown(club):
    names = [f"Player{letter}" for letter in "ABCDEFGHIJKL"]
    for person in map(club.member, names):
        await club.slash(person, "daily")
        await club.slash(person, "leave")
    await club.env.advance_time(DAY)
    club.sql(
        "REPLACE INTO servers (guild_id, options, daily_channel_id) VALUES (?, '{}', ?)",
        club.guild.id,
        club.channel.id,
    )
    await club.restart()
    (post,) = club.boards()
    assert re.findall(r"Player[A-L]", text(post)) == names[:10]
    assert "and 2 others" in text(post)
    assert len(text(post).splitlines()) <= 16

    await club.ann.click(post, label="Puzzle")
    assert club.round() == bank.of_the_day(club.env.now().date()).position
    own, rivals = text(post).splitlines()[-2:]
    assert sorted(faces(own)) == sorted(face_of(card) for card in club.round().view().hand)
    assert rivals in text(club.hand(club.ann))


async def test_a_missed_lesson_repeats_its_own_point(club):
    card = (await club.slash(club.ann, "help")).response
    await club.press(club.ann, card, "ft:learn:5")
    await miss(club, club.ann)
    assert "Keep it that way." in text(club.hand(club.ann))


async def test_a_lesson_that_was_closed_reopens_and_is_not_skipped(club):
    card = (await club.slash(club.ann, "help")).response
    older = (await club.ann.click(card, label="Learn")).response
    await club.ann.click(card, label="Learn")
    closed = (await club.press(club.ann, older, "ft:hand:1")).response
    assert "Learn: 1 of 8" in private_answer(await club.ann.click(closed, label="Try again"))


async def test_a_button_of_a_puzzle_that_was_cleared_away_offers_another(club):
    await club.slash(club.ann, "puzzle")
    await miss(club, club.ann)
    club.sql("DELETE FROM games")
    answered = await club.ann.click(club.hand(club.ann), label="Try again")
    assert labels(answered.response.components) == ["Next puzzle"]


async def test_learn_is_not_offered_after_a_game_with_other_rules(club):
    await club.slash(club.ann, "start", game="pai_qi", private=True)
    await club.slash(club.ann, "leave")
    assert "Learn" not in labels(club.hand(club.ann).components)


async def test_a_losing_card_with_no_fault_of_its_own_is_shown_being_played_out(club):
    await club.press(club.ann, (await club.slash(club.ann, "help")).response, "ft:learn:7")
    began = len(club.round().history)
    await miss(club, club.ann)
    _, heading, *played, left, _ = text(club.hand(club.ann)).splitlines()
    assert heading == "-# With best play:"
    assert faces(" ".join(played)) == faces_by_seat(club.round(), began)
    assert sorted(faces(left)) == sorted(face_of(card) for card in club.round().hands[began % 2])
    assert "nothing else to play" not in text(club.hand(club.ann))
