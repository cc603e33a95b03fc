import json
import re
from dataclasses import replace

import pytest

from bot import limits
from bot.coaching.puzzles import bank
from bot.cpu import expert
from bot.cpu.hints import Hint, hint
from bot.cpu.levels import Level
from bot.cpu.reasons import why_better
from bot.cpu.review import review
from bot.game.rules import Rules
from bot.tables.store import write_record
from cogs.screens.common.cards import Suits
from cogs.screens.tables.hints import hint_text
from tests.support.club import private_answer, text
from tests.support.english import say
from tests.support.games import cases, face_of, random_rounds
from tests.support.payloads import labels, move_buttons


async def test_a_hint_names_a_legal_move_and_gives_up_the_gain_as_the_hand_said(club, seeded):
    first_deal = seeded.getstate()
    await club.resign(club.ann, level="hard")
    club.establish(club.ann)
    ((before,),) = club.sql("SELECT rating FROM results")
    seeded.setstate(first_deal)  # which Ann wins
    await club.slash(club.ann, "start", level="easy")
    while len(club.round().legal_moves()) == 1:
        await club.turn(club.ann)
    assert "With a hint, no rating or achievement is won" in text(club.hand(club.ann))
    hinted = private_answer(await club.ann.click(club.hand(club.ann), label="Hint"))
    suit, face = re.search(r"💡 Play (\w+) (\w+)[:.]", hinted).groups()
    assert face + suit[0].upper() in map(str, club.round().legal_moves())
    assert "a win gains no rating" in text(club.board())
    await club.finish(club.ann)
    assert club.sql("SELECT hinted, place, rating, rating_change FROM results WHERE game_id = 2") == [(1, 1, before, 0)]
    assert "a hint gave up the gain" in text(club.hand(club.ann))


async def test_there_are_no_hints_against_people_or_in_the_daily_deal(club):
    await club.table(club.ann, club.bob)
    await club.slash(club.ann, "daily")
    for game, person in (1, club.to_move(club.ann, club.bob)), (2, club.ann):
        assert "Hint" not in labels(club.hand(person).components)
        assert "has no hints" in private_answer(await club.press(person, club.hand(person), f"ft:hint:{game}"))


async def test_an_exact_review_opens_at_the_turning_point_after_a_restart_and_steps(club):
    await club.slash(club.ann, "start")
    await club.finish(club.ann, level=Level.EASY)
    await club.restart()
    expected, moves = review(club.round(), 0), len(club.round().history)
    assert expected.key_moves

    shown = (await club.ann.click(club.board(), label="Review")).response
    assert shown.ephemeral
    assert f"The turning point, move {expected.key_moves[-1] + 1} of {moves}" in text(shown)
    assert ("could have forced a win" in text(shown)) == expected.winnable
    assert face_of(expected.verdicts[expected.turning_point].better[0]) in text(shown).split("That ")[1]
    picture = club.file(shown)
    await club.ann.click(shown, label="Next")
    assert f"Move {min(at for at in expected.steps if at > expected.turning_point) + 1} of {moves}" in text(shown)
    await club.ann.click(shown, label="Start")
    assert f"ove {expected.steps[0] + 1} of {moves}" in text(shown)
    assert club.file(shown) != picture


@pytest.mark.slow
async def test_a_review_of_a_longer_match_gives_estimates_for_each_round(club):
    await club.slash(club.ann, "start", cpus=3, rounds=2)
    await club.finish(club.ann, level=Level.EASY)
    shown = (await club.ann.click(club.board(), label="Review")).response
    assert "round 2 of 2" in (latest := text(shown))
    await club.ann.click(shown, label="Earlier round")
    assert "round 1 of 2" in text(shown)
    assert "These are estimates" in text(shown)
    assert re.search(r"Chance to win: \d+%\. The expert would choose", latest + text(shown))


async def test_the_round_in_play_cannot_be_reviewed_or_downloaded(club):
    await club.table(club.ann, club.bob, rounds=2)
    await club.finish_round(club.ann, club.bob)
    for person in club.ann, club.bob:
        await person.click(club.board(), label="Next round")
    await club.turn(club.ann, club.bob)
    assert "is over" in private_answer(await club.press(club.bob, club.board(), "ft:review:1:2:0:open"))
    assert club.file((await club.press(club.bob, club.board(), "ft:record:1")).response).count(b"\n") == 1


async def test_reviews_past_the_limit_are_refused_rather_than_queued(club, monkeypatch):
    monkeypatch.setattr(limits, "REVIEWS_AT_ONCE", 0)
    await club.restart()
    await club.slash(club.ann, "start")
    await club.turn(club.ann)
    await club.slash(club.ann, "leave")
    assert "very busy" in private_answer(await club.ann.click(club.board(), label="Review"))


async def test_a_hint_never_spares_a_loss_and_is_free_with_one_legal_move(club):
    await club.slash(club.ann, "start", level="expert")
    while len(club.round().legal_moves()) > 1:
        await club.turn(club.ann, level=Level.EASY)
    assert "gives up" not in text(club.hand(club.ann))
    assert "💡" in private_answer(await club.press(club.ann, club.hand(club.ann), "ft:hint:1"))
    assert club.game("hinted") == 0
    await club.slash(club.ann, "leave")

    for person, hints in (club.bob, True), (club.member("Cy"), False):
        await club.slash(person, "start")
        while len(club.round().legal_moves()) == 1:
            await club.turn(person)
        if hints:
            await person.click(club.hand(person), label="Hint")
        await club.slash(person, "leave")
    (hinted, loss), (unhinted, same) = club.sql("SELECT hinted, rating_change FROM results WHERE game_id > 1")
    assert hinted == 1
    assert unhinted == 0
    assert loss < 0
    assert loss == same


@pytest.mark.slow
async def test_the_result_says_how_it_went_and_review_stops_only_at_choices(club):
    await club.slash(club.ann, "start")
    await club.finish(club.ann, level=Level.EASY)
    found, said = review(club.round(), 0), text(club.hand(club.ann))
    assert club.round().history[found.turning_point].seat == 1
    assert f"Your rival slipped on move {found.turning_point + 1}," in said
    await club.restart()
    assert private_answer(await club.press(club.ann, club.board(), "ft:hand:1")) == said

    shown = (await club.ann.click(club.board(), label="Review")).response
    assert "slipped on move" in text(shown)
    await club.ann.click(shown, label="Start")
    positions, visited = club.round().positions(), []
    for _ in found.steps:
        visited.append(int(re.search(r"ove (\d+) of", text(shown))[1]) - 1)
        assert len(positions[visited[-1]].legal_moves()) > 1
        assert ("Why " in text(shown)) == bool(found.why(positions[visited[-1]].view()))
        if visited[-1] != found.steps[-1]:
            await club.ann.click(shown, label="Next")
    assert visited == found.steps
    assert {positions[at].turn for at in visited if found.why(positions[at].view())} == {0}


async def test_review_tells_of_a_resignation_and_of_the_winning_move(club):
    await club.slash(club.ann, "start", level="easy")
    await club.turn(club.ann)
    await club.slash(club.ann, "leave")
    assert "**Ann** resigned after move 2" in private_answer(await club.ann.click(club.board(), label="Review"))
    await club.slash(club.ann, "start", level="easy")
    await club.finish(club.ann)
    last = private_answer(await club.press(club.ann, club.board(), "ft:review:2:1:99:open"))
    assert "went out with it" in last
    assert "forced win for" not in last


async def test_practice_games_begin_where_review_stood_and_count_nowhere(club):
    await club.slash(club.ann, "start", preset="chips")
    await club.finish(club.ann, level=Level.EASY)
    played, counted = club.round(), club.sql("SELECT * FROM standings")
    shown = (await club.ann.click(club.board(), label="Review")).response
    await club.ann.click(shown, label="Start")
    first_choice = review(played, 0).steps[0]
    assert "Practice" in private_answer(await club.ann.click(shown, label="Try again from here"))
    assert club.round() == played.positions()[first_choice]

    await club.click(club.ann, shown, "swap")
    assert set(move_buttons(club.hand(club.ann).components)) == {*map(str, played.dealt[1]), "pass"}
    await club.finish(club.ann)
    assert "counts nowhere" in text(club.hand(club.ann))
    assert club.sql("SELECT ending FROM games ORDER BY id") == [("played",), ("stopped",), ("played",)]
    assert len(club.results()) == 1
    assert club.sql("SELECT * FROM standings") == counted
    watched = (await club.bob.click(club.boards()[0], label="Review")).response
    assert labels((await club.bob.click(watched, label="More")).response.components) == ["Record"]


@pytest.mark.slow
async def test_three_wins_at_a_table_of_cpus_bring_the_next_level(club):
    await club.slash(club.ann, "start", level="easy", cpus=2)
    offers = []
    while len(offers) < 3:
        await club.finish(club.ann)
        hand = club.hand(club.ann)
        if club.round().winner == 0:
            offers.append(labels(hand.components))
        await club.ann.click(hand, label="Rematch" if len(offers) < 3 else "Try normal")
    assert ["Try normal" in one for one in offers] == [False, False, True]
    assert "CPUs: normal" in text(club.board())


async def test_a_hint_and_a_review_name_a_run_as_its_button_does(club):
    case = cases("false-advice.jsonl")[2]
    await club.slash(club.ann, "start", preset="quick")
    club.sql("UPDATE games SET record = ?, version = 9", json.dumps(case))
    await club.restart()
    hinted = (await club.press(club.ann, club.board(), "ft:hint:1")).response
    face, last = re.search(r"💡 Play clubs (5→(\d))", text(hinted)).groups()
    button = move_buttons(hinted.components)[f"{last}C"]
    assert (button["label"], button["emoji"]["name"]) == (face, "clubs")


async def test_a_hint_and_a_review_call_a_foul_a_foul_where_only_that_wins(club):
    hands = (
        "4S 5S 7S 10S KS 2H 4H 5H 6H 8H 9H JH AH 2D 4D 5D 6D 7D 9D 10D JD 2C 3C JC QC KC",
        "2S 3S 6S 8S 9S JS QS AS 3H 7H 10H QH KH 3D 8D QD KD AD 4C 5C 6C 7C 8C 9C 10C AC",
    )
    moves = (
        "7D 7H 7S 6S 6H 8D 5H 8S 5S 7C 6D 8C 8H 9C 4S 10C 4H 6C 5D 3S 9H 9S JC pass "
        "4D 10H JH 3H 2H QH 10S 5C 9D JS QC KH KC QS AH pass 10D 2S KS AS"
    )
    rules = {"scoring": "chips", "passing": "penalty"}
    record = {"rules": rules, "dealer": 1, "hands": [hand.split() for hand in hands], "moves": moves.split()}
    await club.slash(club.ann, "start", level="expert", rounds=1, **rules)
    club.sql("UPDATE games SET record = ?, version = 9", json.dumps(record))
    await club.restart()
    hinted = (await club.press(club.ann, club.board(), "ft:hint:1")).response
    assert "💡 Pass, though it is a foul: " in text(hinted)
    await club.tap(club.ann, "JD")
    await club.finish(club.ann)
    assert club.round().winner == 1
    reviewed = text((await club.ann.click(club.board(), label="Review")).response)
    assert "The turning point, move 45" in reviewed
    assert "That threw the win away. It needed a foul." in reviewed


@pytest.mark.slow
async def test_the_coach_leaves_out_the_choices_that_the_clock_made(club, compiled):
    await club.table(club.ann, club.bob, clock=30)
    chosen = late = 0
    while not club.game("ending"):
        if club.to_move(club.ann, club.bob) is club.ann and (late := not late):
            await club.env.advance_time(31)
        else:
            chosen += club.round().turn == 0 and len(club.round().legal_moves()) > 1
            await club.turn(club.ann, club.bob)
    assert chosen > 0
    assert len(json.loads(club.sql("SELECT report FROM seats WHERE seat = 0")[0][0])["marks"]) == chosen


async def test_a_practice_game_reports_the_moves_that_were_made_before_the_first_tap(club):
    await club.slash(club.ann, "start")
    await club.finish(club.ann)
    await club.prefer(club.ann, auto_pass=True, auto_play=True)
    forced = next(at for at, one in enumerate(club.round().positions()) if (one.turn, len(one.legal_moves())) == (0, 1))
    assert "(auto)" in private_answer(await club.press(club.ann, club.board(), f"ft:retry:1:1:{forced}"))


@pytest.mark.slow
async def test_review_agrees_with_every_hint_in_a_game_that_it_estimates(club, compiled):
    await club.slash(club.ann, "start", game="badam_satti", cpus=2, rounds=1)
    hinted = []
    while not club.game("ending"):
        move, *others = club.round().legal_moves()
        if others:
            said = private_answer(await club.ann.click(club.hand(club.ann), label="Hint"))
            suit, face = re.search(r"💡 Play (\w+) (\w+)[:.]", said).groups()
            move = face + suit[0].upper()
            hinted.append(len(club.round().history) + 1)
        await club.tap(club.ann, move)
    assert len(hinted) > 5
    for number in hinted:
        shown = private_answer(await club.press(club.ann, club.board(), f"ft:review:1:1:{number}:open"))
        assert "The expert's choice too" in shown


async def reviewed(club, index, number=1):
    return private_answer(await club.press(club.ann, club.board(), f"ft:review:1:{number}:{index + 1}:open"))


@pytest.mark.parametrize("hinted", [True, False])
async def test_review_does_not_fault_a_hint_that_was_given_without_the_expert(club, compiled, hinted):
    puzzle = next(
        one
        for one in map(bank.by_id, reversed(bank.listings()))
        if one.position.turn == 0 and hint(one.position.view(), Level.HARD).move != one.solution
    )
    await club.slash(club.ann, "start", level="hard")
    club.sql("UPDATE games SET record = ?, version = 9", write_record(puzzle.position))
    await club.restart()
    await club.slash(club.ann, "hand")
    if hinted:
        expert.loader.allow(False)
        assert "💡" in private_answer(await club.ann.click(club.hand(club.ann), label="Hint"))
        expert.loader.allow(True)
    at = len(puzzle.position.history)
    await club.tap(club.ann, hint(puzzle.position.view(), Level.HARD).move)
    await club.slash(club.ann, "leave")
    await club.restart()
    shown = await reviewed(club, at)
    assert (say("review.hinted") in shown) == hinted
    assert ("❌" in shown) != hinted
    assert bool(re.search(rf"Ann\*\* slipped on .*\b{at + 1}\.", shown)) != hinted


@pytest.mark.slow
@pytest.mark.parametrize("cpus", [[], ["easy"]], ids=["exact", "estimated"])
async def test_review_neither_judges_nor_explains_the_clocks_moves_in_any_round(club, compiled, cpus):
    await club.table(club.ann, club.bob, cpus=cpus, clock=30, rounds=2)
    by_clock, by_ann, late = [], [], False
    while club.round().turn is not None:
        anns, at = club.to_move(club.ann, club.bob) is club.ann, len(club.round().history)
        if anns and len(club.round().legal_moves()) > 1:
            (by_clock if (late := not late) else by_ann).append(at)
        await (club.env.advance_time(31) if at in by_clock else club.turn(club.ann, club.bob))
    last = len(club.round().history) - 1
    for person in club.ann, club.bob:
        await person.click(club.board(), label="Next round")
    await club.restart()
    assert min(len(by_clock), len(by_ann)) > 2
    for at in set(by_clock) - {last}:
        shown = await reviewed(club, at)
        assert say("review.unchosen") in shown
        assert not re.search("Why |❌|⚠️|✅", shown)
    own = [await reviewed(club, at) for at in by_ann]
    assert not any(say("review.unchosen") in shown for shown in own)


def test_review_does_not_stop_at_or_fault_the_moves_that_were_made_for_the_player(compiled):
    *_, round_ = next(random_rounds(Rules(), 1, [4]))
    found = review(round_, 0)
    assert found.key_moves
    absent = replace(found, unchosen=frozenset(range(len(round_.history))))
    assert absent.steps == absent.key_moves == []
    assert not any(absent.why(position.view()) for position in round_.positions()[:-1])


async def test_a_slip_that_no_reason_explains_is_reviewed_with_the_winning_line(club, compiled):
    def unexplained(puzzle):
        wrong = puzzle.script.lines[1][0]
        return puzzle.position.turn == 0 and not why_better(puzzle.position.view(), puzzle.solution, [wrong])

    puzzle = next(filter(unexplained, map(bank.by_id, reversed(bank.listings()))))
    await club.slash(club.ann, "start", level="hard")
    club.sql("UPDATE games SET record = ?, version = 9", write_record(puzzle.position.play(puzzle.script.lines[1][0])))
    await club.restart()
    await club.slash(club.ann, "leave")
    shown = await reviewed(club, len(puzzle.position.history))
    assert re.search(rf"With best play:\n\*\*Ann\*\* played \S+\s{face_of(puzzle.solution)}\b", shown)
    assert "Why " not in shown


def test_a_hint_without_a_reason_names_only_its_move():
    view = bank.lesson(7).position.view()
    assert re.fullmatch(r"💡 Play \S+\s7\.", hint_text(Hint(view.legal_moves()[0], None), view, [], Suits(), say))
