import subprocess
import sys

from tests.support.paths import ROOT


def test_the_rules_load_neither_a_database_nor_numba():
    program = "import sys, bot.cpu.levels, bot.game.records; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=True)
    assert "bot.game.round" in loaded.stdout.split()
    assert {"db", "sqlalchemy", "discord", "numba"}.isdisjoint(loaded.stdout.split())
