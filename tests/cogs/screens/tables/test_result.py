"""The result: a headline, the places, one sentence of coaching, and the next thing to do."""

import random
import re

import pytest

from bot.cpu.levels import Level
from bot.cpu.review import review
from bot.game.round import Round
from bot.game.rules import Rules
from bot.game.turns import Act
from bot.tables.occasions import Solo
from bot.tables.options import Options
from bot.tables.stages import Ending
from bot.tables.table import Report, Seat
from cogs.screens.tables.hand import hand
from tests.support.club import private_answer, text
from tests.support.daily import play_daily
from tests.support.english import say
from tests.support.games import face_of, played_at_random, symbol_of
from tests.support.payloads import labels, words
from tests.support.screens import SUITS, table_for


@pytest.mark.parametrize(
    ("won", "report", "sentence"),
    [
        (True, Report(True, "rr", None, False), "You had a sure win, and never let it go."),
        (True, Report(False, "-r", 8, False), "Your rival slipped on move 8, and you made it count."),
        (False, Report(False, "-w-", 9, True), "You had a sure win until move 9."),
        (False, Report(False, "--", None, False), "So close! You were 1 card from going out."),
        (False, Report(False, "", None, False), "You never had a choice of moves."),
        (False, Report(None, "rw", 5, True), "Move 5 was your weakest. Review shows a better one."),
        (False, Report(None, "rr", None, False), "Your choices were about as good as the expert's."),
    ],
)
async def test_the_coach_says_one_sentence(won, report, sentence):
    round_ = played_at_random(Round.deal(Rules(), 2, 0, random.Random(0)), random.Random(0))
    seat, seats = round_.winner if won else 1 - round_.winner, [Seat(level=Level.EASY)] * 2
    seats[seat] = Seat(1, "Ann", report=report)
    table = table_for(round_, tuple(seats), Options(), Solo()).with_stage(ending=Ending.PLAYED)
    assert words(None, [], hand(table, seat, SUITS, say).view.to_components()).split("\n\n")[1] == sentence


async def test_a_first_game_says_nothing_of_ratings_or_seven_days_and_a_later_one_does(club):
    board = (await club.slash(club.ann, "start")).response
    assert "7 days" not in text(board)
    await club.finish(club.ann)
    assert "rating" not in text(board) + text(club.hand(club.ann))
    club.establish(club.ann)
    board = (await club.slash(club.ann, "start")).response
    assert "a loss if left for 7 days" in text(board)
    await club.slash(club.ann, "leave")
    ((rating, change),) = club.sql("SELECT rating, rating_change FROM results WHERE game_id = 2")
    assert f"rating {rating} ({change})" in text(board)


async def test_a_loss_offers_an_easier_level_and_the_daily_deal_until_it_is_tried(club):
    await club.resign(club.ann)
    result = club.hand(club.ann)
    assert labels(result.components) == ["Rematch", "Review", "Play 🐥 Pip (very easy)", "Daily", "Learn"]
    await club.ann.click(result, label="Daily")
    await club.slash(club.ann, "leave")
    assert "🐥 Pip (very easy)" in text((await club.click(club.ann, result, "climb")).response)
    await club.slash(club.ann, "leave")
    assert labels(club.hand(club.ann).components) == ["Rematch", "Review"]
    await club.resign(club.ann, cpus=2)
    assert "CPUs: easy" in text((await club.ann.click(club.hand(club.ann), label="Easier: easy")).response)


async def test_moves_made_by_finish_now_are_counted_in_one_line_and_review_tells_each(club):
    await club.slash(club.ann, "daily")
    while "Finish now" not in labels(club.hand(club.ann).components):
        tapped = len(club.round().history)
        await club.turn(club.ann, level=Level.EXPERT)
    await club.ann.click(result := club.hand(club.ann), label="Finish now")
    history = club.round().history
    assert f"-# Moves {tapped + 2} to {len(history)} followed. Review has them.\n\n" in text(result)

    shown, told = (await club.press(club.ann, result, f"ft:review:1:1:{tapped + 1}:open")).response, ""
    while f"ove {len(history)} of" not in text(shown):
        await club.ann.click(shown, label="Next")
        told += "".join(re.findall(r"ove \d+ of .*\n|Before that: .*\n", text(shown)))
    for card in (card for turn in history[tapped + 1 :] for card in turn.cards):
        assert re.search(rf"({card.suit.name.lower()}|{symbol_of(card)}\ufe0e)( [\dJQKA]+)* {face_of(card)}\b", told)


async def test_rematch_leaves_a_private_result_with_its_review_and_share(club):
    await club.resign(club.ann, private=True)
    result = club.hand(club.ann)
    before = text(result), result.components
    assert (await club.ann.click(result, label="Rematch")).response.id != result.id
    await club.turn(club.ann)
    assert (text(result), result.components) == before
    assert "resigned after move 2" in private_answer(await club.ann.click(result, label="Review"))


@pytest.mark.slow
async def test_pai_qi_shows_the_face_down_cards_that_make_each_score(club):
    await club.slash(club.ann, "start", game="pai_qi", cpus=1, level="easy")
    await club.finish(club.ann, level=Level.EASY)
    discards = [turn for turn in club.round().history if turn.kind is Act.DISCARD]
    assert {turn.seat for turn in discards} == {0, 1}
    for shown, names in (club.hand(club.ann), ("**You**", "Clover")), (club.board(), ("**Ann**", "Clover")):
        lines = [line for line in text(shown).splitlines() if line.startswith("`")]
        for turn in discards:
            line = next(line for line in lines if names[turn.seat] in line)
            assert re.search(rf"face down.*{turn.secret.suit.name.lower()}( [\dJQKA]+)* {face_of(turn.secret)}\b", line)


async def test_a_practice_is_not_blamed_for_the_moves_that_it_began_with(club):
    await play_daily(club, club.ann, 3)
    played, (slip,) = club.round(), review(club.round(), 0).key_moves
    start = slip + 2
    assert f"lost on move {slip + 1}." in text(club.hand(club.ann))

    await club.press(club.ann, club.hand(club.ann), f"ft:retry:1:1:{start}")
    await club.restart()
    await club.press(club.ann, club.hand(club.ann), "ft:hand:2")
    await club.finish(club.ann, level=Level.EASY)
    assert club.round().history[slip] == played.history[slip]
    assert re.search("So close! You were|A tough deal, and you still laid", text(club.hand(club.ann)))
    reviewed = private_answer(await club.ann.click(club.hand(club.ann), label="Review"))
    assert f"could not have won from move {start + 1}.\nNobody let a sure win go" in reviewed
