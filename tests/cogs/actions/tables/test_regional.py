"""The five regional games, through the bot."""

import json
import logging
import random
import re

import pytest

from bot.cpu.levels import Level
from bot.game.cards import DECK, names
from bot.game.games import GAMES
from bot.game.records import from_record, to_record
from bot.game.round import Round
from bot.game.rules import Rules
from bot.game.scoring import score
from bot.game.turns import Act, Ask
from tests.support.club import private_answer, text
from tests.support.games import face_of, random_rounds
from tests.support.payloads import enabled_moves, walk

REGIONAL = [game for game in GAMES if GAMES[game].score_kind]


def offered(hand):
    picked = [option["value"] for part in walk(hand.components) for option in part.get("options", ())]
    return enabled_moves(hand.components), picked


@pytest.mark.parametrize("game", REGIONAL)
@pytest.mark.slow
async def test_a_whole_game_offers_exactly_the_legal_moves_and_is_coached(club, compiled, game):
    await club.slash(club.member("Boss", manage_guild=True), "settings", preset="family", ace="low")
    await club.slash(club.ann, "start", game=game, rounds=2, level="hard")
    assert GAMES[game].name in private_answer(await club.ann.click(club.board(), label="How to play"))
    while not club.game("ending"):
        hand, round_ = club.hand(club.ann), club.round()
        if round_.turn is None:
            await club.restart()
            await club.ann.click(hand, label="Next round")
            continue
        tapped, picked = offered(hand)
        assert sorted(tapped + picked) == sorted(names(round_.legal_moves()))
        assert (not tapped) == (round_.view().asked in (Ask.GIVE, Ask.DISCARD))
        if len(round_.legal_moves()) > 1 and len(round_.history) % 3 == 0:
            assert "💡" in private_answer(await club.ann.click(hand, label="Hint"))
        await club.turn(club.ann, level=Level.EASY)

    records = (await club.record(club.ann)).splitlines()
    totals = [sum(scores) for scores in zip(*(score(from_record(json.loads(line))) for line in records), strict=True)]
    assert club.results() == [(club.ann.id, 1 + sum(total < totals[0] for total in totals))]
    assert re.search(rf"\*\*Ann\*\* · {totals[0]} (pip|point)", text(club.board()))
    assert re.search(r"Likely place: \d\.\d\d\b", private_answer(await club.ann.click(club.board(), label="Review")))


@pytest.mark.parametrize("game", ["sjuan", "pai_qi"])
@pytest.mark.slow
async def test_a_gift_or_a_face_down_card_is_told_only_to_those_who_saw_it(club, game, caplog):
    caplog.set_level(logging.DEBUG, "bot")
    caplog.set_level(logging.DEBUG, "cogs")
    people = [club.ann, club.bob, club.member("Cy")]
    await club.table(*people, game=game)
    hidden = 0
    while club.round().turn is not None:
        await club.turn(*people)
        turn = club.round().history[-1]
        if turn.secret and club.round().turn is not None:
            hidden += 1
            face, suit = face_of(turn.secret), turn.secret.suit.name.lower()
            named = re.compile(rf"(gave \S+ |down: .*){suit} (\w+ )*{face}\b|{suit} {face} face|{face}_{suit}")
            for seat, person in enumerate(people):
                assert bool(named.search(text(club.hand(person)))) == (seat in (turn.seat, turn.to))
            assert re.search("· (gave a card away|put one down)$", text(club.board()), re.MULTILINE) or club.round().out
            assert "once the game or round is over" in private_answer(
                await club.press(club.bob, club.board(), "ft:record:1")
            )
    assert hidden > 1
    logged = " ".join(record.getMessage() for record in caplog.records if record.name.startswith(("bot", "cogs")))
    assert "Game 1 ended" in logged
    assert re.findall(r"\b(?:\d+|[JQKA])[SHDC]\b", logged) == []


async def put(club, round_):
    club.sql("UPDATE games SET record = ?, version = version + 1, taps = NULL", json.dumps(to_record(round_)))
    await club.restart()


async def test_every_legal_move_is_within_reach_in_a_hand_of_any_size(club):
    await club.slash(club.ann, "start", game="pai_qi", cpus=1)
    ordered = sorted(DECK, key=lambda card: abs(card.rank - 7))
    await put(club, Round.begin(Rules(game="pai_qi"), 0, [ordered[26:], ordered[:26]]).play(ordered[0]))
    hand = (await club.ann.click(club.board(), label="My hand")).response
    assert sorted(offered(hand)[1]) == sorted(map(str, ordered[26:]))
    await club.tap(club.ann, ordered[-1])
    assert "Face down: clubs A (1 pip)" in text(hand)


@pytest.mark.slow
async def test_a_burst_shows_beyond_the_gap_and_those_who_are_out_only_watch(club):
    people = [club.ann, club.bob, club.member("Cy")]
    await club.table(*people, game="shichi_narabe", tunnel=True, auto_pass=True)
    rng, round_ = random.Random(1), club.round()
    while not (round_.burst and round_.turn is not None):
        if round_.turn is None:
            round_ = Round.deal(round_.rules, 3, 0, rng)
        round_ = round_.play(round_.legal_moves()[-1])
    await put(club, round_)
    burst = people[round_.burst[0]]
    for person in people:
        await person.click(club.board(), label="My hand")
    assert "You are done" in text(club.hand(burst))
    while club.round().turn is not None:
        before = len(club.round().history)
        await club.turn(*people)
        assert len(club.round().history) == before + 1  # an automatic pass would give away a bluff
        if before % 5 == 0:
            await club.env.advance_time(61)
            assert burst.id not in [user for ping in club.pings() for user in ping._message.ping_user_ids]
        if club.round().turn is not None:
            assert "burst, 3rd" in text(club.board())
            assert (" … " in text(club.board())) == bool(club.round().layout.apart)
            tunnels = sum(bool(club.round().layout.inward(suit)) for suit in range(4))
            assert text(club.board()).count("now builds") == tunnels
            assert text(club.hand(burst)).count("now builds") == tunnels
    assert dict(club.results())[burst.id] == 3


@pytest.mark.slow
async def test_clocks_give_and_discard_for_someone_who_is_away(club):
    await club.table(club.ann, club.bob, cpus=["easy"], game="ristiseiska", clock=30, rounds=3)
    while not club.game("ending"):
        await (club.turn(club.ann) if club.round().turn == 0 else club.env.advance_time(31))
    assert any(turn.seat == 1 and turn.kind is Act.GIVE for turn in club.round().history)
    assert dict(club.results())[club.bob.id] == 3


async def test_options_of_another_game_are_hidden_or_refused_by_name(club):
    assert "`runs` does not apply to Sjuan" in private_answer(
        await club.slash(club.ann, "start", game="sjuan", runs=True)
    )
    assert "Sjuan needs at least 3" in private_answer(await club.slash(club.ann, "challenge", game="sjuan"))
    lobby = await club.table(club.ann, deal=False, preset="chips")
    editor = (await club.click(club.ann, lobby, "options")).response
    await club.pick(club.ann, editor, "game", "shichi_narabe")
    menus = {}
    for page in "front", "of_play", "of_table":
        await club.press(club.ann, editor, f"ft:option:1:{page}")
        menus[page] = [part["custom_id"].split(":")[-1] for part in walk(editor.components) if "options" in part]
    assert menus == {
        "front": ["game", "rounds"],
        "of_play": ["tunnel", "joker"],
        "of_table": ["clock", "auto_pass", "board"],
    }
    assert "You have 3 passes" in private_answer(await club.bob.click(lobby, label="How to play"))


async def test_a_round_ends_at_once_when_only_cpus_have_cards(club):
    await club.slash(club.ann, "start", game="sjuan", level="easy")
    while club.round().hands[0] and club.round().turn is not None:
        await club.turn(club.ann)
    assert club.round().out[0] == 0
    assert len(club.round().out) > 1
    assert club.game("ending") == "played"


async def test_a_claim_places_a_cpu_that_has_gone_out_above_those_that_hold_cards(club):
    await club.table(club.ann, club.bob, cpus=["easy", "normal", "hard"], game="sjuan")
    round_ = next(
        position
        for played in random_rounds(Rules(game="sjuan"), 50, players=[5])
        for position in played
        if position.out == (4,) and position.turn == 0 and position.cards_left[2] > position.cards_left[3]
    )
    club.sql("UPDATE games SET own_moves = '3 3 0 0 0'")
    await put(club, round_)
    await club.slash(club.bob, "leave")
    await club.press(club.ann, club.board(), "ft:claim:1")
    assert re.findall(r"`(\d)\w\w` \*\*(.+?)\*\*", text(club.board())) == [
        ("1", "Ann"),
        ("2", "🦊 Ember"),
        ("3", "🐶 Biscuit"),
        ("4", "🐰 Clover"),
        ("5", "Bob"),
    ]
