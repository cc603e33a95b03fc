import json
import socket
import subprocess
import sys
import zipfile

import pytest
from pytest_socket import SocketConnectBlockedError

from tests.support.command import fantan
from tests.support.games import cases
from tests.support.paths import ROOT

QUESTION = cases("solved.jsonl")[1]


@pytest.mark.slow
def test_a_built_wheel_works_outside_the_checkout_with_nowhere_to_cache(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "-nw", "-o", tmp_path, ROOT], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    # Root can write anywhere, so files stand where the cache folders would have to be made.
    (tmp_path / "site/bot/cpu/expert/__pycache__").touch()
    (tmp_path / "file").touch()
    installed = {"PYTHONPATH": str(tmp_path / "site"), "HOME": "file", "XDG_CACHE_HOME": "file", "NUMBA_CACHE_DIR": ""}

    where = "import bot, cogs.extension, db; print(bot.__file__, cogs.__file__, db.__file__)"
    assert fantan("-c", where, program=[sys.executable], **installed).stdout.count(str(tmp_path / "site")) == 3
    assert fantan("check", "--offline", DISCORD_TOKEN="a.b-c", **installed).returncode == 0
    answered = fantan("engine", stdin=json.dumps(QUESTION["question"]).encode(), **installed)
    assert json.loads(answered.stdout)["winning"] == QUESTION["winning"]
    assert not list(tmp_path.rglob("*.nbi"))
    assert "solution" in json.loads(fantan("puzzles", "--count", 1, **installed).stdout)
    assert (tmp_path / "site/bot/coaching/puzzles/lessons.txt").exists()


@pytest.mark.slow
def test_without_numba_the_other_levels_still_answer():
    blocked = (
        "import sys; sys.modules.update(numba=None, numpy=None); import cogs.extension, bot.__main__ as m; m.main()"
    )
    questions = "\n".join(json.dumps(QUESTION["question"] | {"level": level}) for level in ("hard", "expert"))
    done = fantan("-c", blocked, "engine", stdin=questions.encode(), program=[sys.executable])
    hard, expert = map(json.loads, done.stdout.splitlines())
    assert list(hard) == ["move"]
    assert "Numba is not installed" in expert["error"]


@pytest.mark.filterwarnings("ignore:A test tried to use socket")
def test_tests_can_connect_only_to_the_loopback_addresses_that_are_listed():
    with socket.create_server(("127.0.0.2", 0)) as unlisted, socket.socket() as client:  # noqa: SIM117
        with pytest.raises(SocketConnectBlockedError):
            client.connect(unlisted.getsockname())
