import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.cli.lines import answer_line, answer_question, replay_record
from bot.game.cards import names
from bot.game.records import from_record, report, to_record
from bot.game.rules import Rules
from tests.support.command import FANTAN, fantan
from tests.support.games import REGIONAL, asked_as, cases, random_rounds
from tests.support.in_process import call_main
from tests.support.paths import ROOT

RECORD, QUESTION = cases("rounds.jsonl")[1], cases("solved.jsonl")[1]
LINE = json.dumps(RECORD["record"])


def answers(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_replay_reads_files_as_windows_saves_them(tmp_path, encoding):
    (tmp_path / "games").write_bytes(f"\r\n{LINE}\r\n  \r\n{LINE.lower()}".encode(encoding))
    done = call_main("replay", "games")
    assert done.returncode == 0
    assert answers(done) == [RECORD["expect"]] * 2


def test_a_bad_line_gets_an_error_and_the_rest_are_still_answered():
    illegal = json.dumps(RECORD["record"] | {"moves": ["7S", "2S"]})
    padded = LINE + " " * (65536 - len(LINE))
    lines = ["{", '{"a":' * 12_000, padded + " ", "x" * 200_000, illegal, "9" * 5000, padded]
    done = fantan("replay", stdin="\n".join(lines).encode() + b"\n\xff\xfe\n")
    assert done.returncode == 1
    assert [list(answer) for answer in answers(done)] == [
        *[["error"]] * 4, ["error", "move"], ["error"], list(RECORD["expect"]), ["error"]
    ]  # fmt: skip
    assert answers(done)[4]["move"] == 2
    assert "64 KiB" in answers(done)[2]["error"]


@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_of_records_is_named_as_one(indent):
    done = call_main("replay", stdin=json.dumps([RECORD["record"]] * 2, indent=indent).encode())
    assert done.returncode == 1
    assert {"not an array" in answer["error"] for answer in answers(done)} == {True}


def test_every_game_is_replayed_and_answered():
    positions = [played[len(played) // 2] for rules in REGIONAL for played in random_rounds(rules, 2)]
    records = "\n".join(json.dumps(to_record(position)) for position in positions)
    assert answers(call_main("replay", stdin=records.encode())) == [report(position) for position in positions]
    questions = "\n".join(json.dumps(asked_as(position.view()) | {"level": "hard"}) for position in positions)
    for answer, position in zip(answers(call_main("engine", stdin=questions.encode())), positions, strict=True):
        assert answer["move"] in names(position.legal_moves())


def test_a_missing_file_is_named():
    done = call_main("replay", "nothing.jsonl")
    assert done.returncode == 1
    assert done.stderr == "nothing.jsonl cannot be read: No such file or directory\n"


@pytest.mark.slow
def test_the_engine_answers_each_question_before_reading_the_next(compiled):
    with subprocess.Popen([FANTAN, "engine"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as engine:

        def ask(**changes):
            print(json.dumps(QUESTION["question"] | changes), file=engine.stdin, flush=True)
            return json.loads(engine.stdout.readline())

        assert ask()["winning"] == QUESTION["winning"]
        assert ask()["move"] in QUESTION["winning"]
        by_seed = [ask(level="easy", seed=seed) for seed in range(8)]
        assert by_seed == [ask(level="easy", seed=seed) for seed in range(8)]
        assert len({answer["move"] for answer in by_seed}) > 1
        assert "easy, normal, hard, expert" in ask(level="genius")["error"]
    assert engine.returncode == 1


def test_commands_that_need_no_search_import_neither_numba_nor_discord():
    done = fantan("-X", "importtime", "-m", "bot", "replay", stdin=LINE.encode(), program=[sys.executable])
    assert answers(done) == [RECORD["expect"]]
    assert not any(heavy in done.stderr for heavy in ("numba", "numpy", "discord", "sqlalchemy"))


_json = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=5)
    | st.sampled_from(["7S", "pass", "low"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["ace", "runs", "x"]), inner),
    max_leaves=6,
)


def midway(game):
    return asked_as(next(random_rounds(Rules(game=game), 1, [4]))[30].view())


def mutated(data, value):
    """The same JSON with one part replaced or dropped."""
    if not isinstance(value, dict | list) or not value or data.draw(st.integers(0, 4)) == 0:
        return data.draw(_json)
    copy, key = value.copy(), data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    if data.draw(st.integers(0, 4)) == 0:
        del copy[key]
    else:
        copy[key] = mutated(data, value[key])
    return copy


@pytest.mark.parametrize(
    ("sample", "respond", "key"),
    [
        (RECORD["record"], replay_record, "legal"),
        (QUESTION["question"] | {"seed": 1}, answer_question, "move"),
        pytest.param(midway("sjuan"), answer_question, "move", marks=pytest.mark.slow),
        pytest.param(midway("shichi_narabe"), answer_question, "move", marks=pytest.mark.slow),
    ],
    ids=["records", "questions", "questions with gifts", "questions with bursts"],
)
@given(data=st.data())
@settings(max_examples=500)
@pytest.mark.slow
def test_fuzzed_input_gets_an_answer_or_an_error(compiled, sample, respond, key, data):
    answer = answer_line(json.dumps(mutated(data, sample)), respond)
    assert answer.get("error") or key in answer


def test_the_arena_repeats_from_its_seed_in_any_number_of_processes():
    arguments = ("arena", "--players", 3, "--levels", "hard,easy", "--rules", "family", "--rounds", 40, "--seed", 9)
    done = fantan(*arguments)
    assert done.stdout == fantan(*arguments, "--jobs", 2).stdout
    assert [line.split()[0] for line in done.stdout.splitlines()[1:]] == ["hard", "easy", "easy"]
    assert "95% interval" in done.stdout
    assert "40/40 rounds" in done.stderr


def test_the_arena_gives_mean_places_in_a_regional_game():
    done = call_main("arena", "--levels", "hard", "easy", "--rules", "sjuan", "--rounds", 30)
    places = [float(line.split("mean place")[1].split()[0]) for line in done.stdout.splitlines()[1:]]
    assert sum(places) == pytest.approx(1 + 2 + 3, abs=0.02)
    assert places[0] == min(places)


@pytest.mark.parametrize(
    "arguments",
    [
        ["--levels", "genius"],
        ["--levels", "nowhere:choose"],
        ["--rules", "{"],
        ["--rules", '{"teams": true}'],
        ["--rules", "[" * 20_000],
    ],
    ids=["level", "module", "not JSON", "seats", "nested"],
)
def test_a_wrong_arena_argument_is_a_usage_error(arguments):
    assert call_main("arena", *arguments).returncode == 2


def test_the_documented_player_of_one_s_own_plays_in_the_arena():
    page = (ROOT / "docs" / "from-python.md").read_text("utf-8")
    Path("mine.py").write_text(page.split("```python")[-1].split("```")[0], "utf-8")
    done = fantan("arena", "--levels", "mine:choose", "easy", "--rounds", 60, "--json", "--jobs", 2)
    mine, easy = map(json.loads, done.stdout.splitlines())
    assert (mine["player"], easy["player"], mine["rounds"], mine["wins"] + easy["wins"]) == (
        "mine:choose",
        "easy",
        60,
        60,
    )
    assert mine["wins"] > easy["wins"]
    assert f"[{'#' * 30}] 60/60" in done.stderr


@pytest.mark.parametrize(
    ("body", "said"),
    [("return 'AS'", "chose AS, which is illegal"), ("return None", "chose None"), ("1 / 0", "ZeroDivisionError")],
)
def test_a_player_s_failure_names_the_round_and_the_position(body, said):
    Path("mine.py").write_text(f"def choose(view, rng):\n    {body}\n")
    done = fantan("arena", "--levels", "hard", "mine:choose", "--rounds", 3)
    assert (done.returncode, done.stdout) == (1, "")
    assert "In round 1, at move 2, mine:choose in seat 1" in done.stderr
    assert said in done.stderr
    assert from_record(json.loads(done.stderr.splitlines()[-1])).turn == 1
