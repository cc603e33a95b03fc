"""When the expert is compiled and loaded, and in which process."""

import signal
from pathlib import Path

import psutil
import pytest

from tests.support.english import say
from tests.wire.books import sql
from tests.wire.people import Channel, text, until
from tests.wire.scenes import all_quiet, play_out, press

pytestmark = pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="reads Linux's /proc")


def has_numba(bot):
    return "llvmlite" in Path(f"/proc/{bot.child.pid}/maps").read_text()


async def compiler_of(bot):
    """The compiling process, once it has lowered its own priority."""
    parent = psutil.Process(bot.child.pid)
    (child,) = await until(parent.children)
    await until(lambda: Path(f"/proc/{child.pid}/oom_score_adj").read_text() == "1000\n")
    assert child.nice() == min(parent.nice() + 10, 19)
    return child


def has_ended(child):
    try:
        return child.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_the_expert_is_loaded_when_first_needed(bot, channel):
    await until(lambda: "expert is ready" in bot.log)
    ann = channel.person()
    await ann.start()
    await ann.play()
    assert "Compiling" not in bot.log
    assert not has_numba(bot)
    bob = channel.person("Bob")
    await bob.start(level="expert")
    await play_out(bob)
    assert has_numba(bot)


async def test_with_expert_off_it_is_never_loaded_and_hard_finishes_its_games(process, channel, tmp_path):
    ann, first = channel.person(), await process().start()
    await ann.start(level="expert")
    await first.kill()
    bot = await process(expert="off", numba_cache_dir=tmp_path / "cache").start()
    await play_out(ann)
    assert "EXPERT=off" in text(await (await ann.slash("start", level="expert")).answer)
    assert not has_numba(bot)
    assert not (tmp_path / "cache").exists()


async def test_with_expert_off_a_puzzle_plays_on_tokens_alone_and_across_a_restart(discord, process):
    ann, first = Channel.user_install(discord).person(), await process(expert="off").start()
    await (await ann.slash("puzzle")).answer
    await first.kill()
    discord.expire_tokens()
    bot = await process(expert="off").start()
    while ann.moves():
        await ann.play()
    assert "Puzzle rating" in text(ann.hand())
    assert discord.count(area="channels") == 0
    assert not has_numba(bot)


async def test_a_killed_compiler_leaves_hard_to_stand_in_and_the_bot_says_why(process, channel, tmp_path):
    ann, first = channel.person(), await process().start()
    await ann.start(level="expert")
    await first.kill()
    bot = await process(numba_cache_dir=tmp_path / "cache").start()
    compiler = await compiler_of(bot)
    compiler.suspend()
    bob = channel.person("Bob")
    await bob.start()
    await bob.play()
    compiler.kill()
    await until(lambda: "compilation was killed" in bot.log)
    await play_out(ann)
    assert "compilation was killed" in text(await (await ann.slash("start", level="expert")).answer)
    assert "compilation was killed" in bot.log
    assert not has_numba(bot)


async def test_nothing_waits_in_silence_for_a_compilation(process, channel, tmp_path):
    ann, cy, first = channel.person(), channel.person("Cy"), await process().start()
    await ann.start(level="expert")
    board = await cy.start()
    await play_out(cy)
    await all_quiet()
    await first.kill()
    bot = await process(numba_cache_dir=tmp_path / "cache").start()
    compiler, not_ready = await compiler_of(bot), say("refused.expert_not_ready")
    compiler.suspend()

    bob = channel.person("Bob")
    assert text(await (await bob.slash("daily")).answer) == not_ready
    assert text(await (await bob.slash("start", level="expert")).answer) == not_ready
    assert text(await press(cy, board, "review")) == not_ready
    while not_ready not in text(ann.hand()):  # until the expert has a choice to make
        before = sql("SELECT record FROM games")
        await ann.play()
    assert sql("SELECT record FROM games") == before
    await bob.start()
    while len(bob.moves()) < 2:
        await bob.play()
    assert "\n> " in text(await press(bob, bob.hand(), "hint"))

    compiler.resume()
    await until(lambda: "expert is ready" in bot.log, 600)
    assert not_ready not in text(await ann.play())
    await (await (dee := channel.person("Dee")).slash("daily")).answer
    assert dee.moves()


async def test_another_process_compiles_once_and_the_bot_has_nothing_left_to_compile(process, channel, tmp_path):
    bot = await process(numba_cache_dir=(cache := tmp_path / "cache")).start()
    await until(lambda: "expert is ready" in bot.log, 600)
    assert "Compiling" in bot.log
    assert not has_numba(bot)
    compiled = set(cache.rglob("*.nbc"))
    for cpus in (1, 3):
        ann = channel.person()
        await ann.start(level="expert", cpus=cpus)
        await play_out(ann)
    assert set(cache.rglob("*.nbc")) == compiled
    assert compiled

    for lost in (False, True):
        await bot.kill()
        if lost:
            compiled.pop().unlink()
        bot = await process(numba_cache_dir=cache).start()
        await until(lambda: "the expert" in bot.log.lower())  # noqa: B023 - awaited at once
        assert ("Compiling" in bot.log) == lost


async def test_a_regional_game_needs_no_compilation_of_its_own(compiled, bot, channel):
    await until(lambda: "expert is ready" in bot.log)
    ann = channel.person()
    await ann.start(level="expert", game="badam_satti")
    await play_out(ann)
    assert "ended (played)" in bot.log
    assert "stands in" not in bot.log
    assert "Compiling" not in bot.log


@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
async def test_the_compiler_ends_with_the_bot(process, tmp_path, name):
    how = getattr(signal, name)
    bot = await process(numba_cache_dir=tmp_path / "cache").start()
    compiler = await compiler_of(bot)
    bot.child.send_signal(how)
    assert await bot.exit_status() == (0 if how == signal.SIGTERM else -how)
    await until(lambda: has_ended(compiler))
    assert "killed" not in bot.log
    assert list(tmp_path.glob("cache/*.compiled")) == []
