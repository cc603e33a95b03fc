import subprocess
import sys

import pytest

from bot.cpu import expert
from bot.cpu.expert import compiling, jit


def test_a_kernel_is_cached_under_another_name_when_a_file_beside_it_changes(tmp_path):
    def name_with(neighbour):
        (tmp_path / "neighbour.py").write_text(neighbour)
        (tmp_path / "own.py").write_text(source := "def answer(): return 1")
        jit._stamp.cache_clear()
        exec(compile(source, str(tmp_path / "own.py"), "exec"), names := {"__name__": __name__})
        return jit.kernel(names["answer"]).py_func.__qualname__

    first = name_with("A = 1")
    assert name_with("A = 1") == first
    assert name_with("A = 2") != first


def test_a_compiler_that_fails_turns_the_expert_off(monkeypatch):
    monkeypatch.setattr(expert, "loader", expert.Loader())
    monkeypatch.setenv("PYTHONHASHSEED", "no number")  # Python refuses to start with this value
    with pytest.raises(expert.ExpertUnavailable, match="compilation failed"):
        compiling.Compiler().fill_cache()
    assert (expert.loader.why_unavailable(), expert.loader.cause()) == ("its first compilation failed", "failed")


def test_a_compiler_that_hangs_is_given_up_on(monkeypatch):
    hanging = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], stdout=subprocess.PIPE)
    monkeypatch.setattr(expert, "loader", expert.Loader())
    monkeypatch.setattr(compiling, "_launch", lambda _part: hanging)
    monkeypatch.setattr(compiling, "TIME_LIMIT", 0.1)
    with pytest.raises(expert.ExpertUnavailable, match="did not finish"):
        compiling.Compiler().fill_cache()
    assert hanging.poll() is not None
