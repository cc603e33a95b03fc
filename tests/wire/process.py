"""The installed `fantan` command as a real process, pointed at the stand-in."""

import asyncio
import os
import shutil
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

from tests.wire.gateway import TOKEN
from tests.wire.people import until

FANTAN = shutil.which("fantan", path=sysconfig.get_path("scripts"))
#: Servers on shard 0 and shard 1 of two. Their ids need 63 bits.
GUILD, OTHER_GUILD = (2**40 << 22) + 5, (2**40 + 1 << 22) + 5


def altered(*lines):
    """The `fantan` command, after some lines of Python that shorten a wait or stand in for a faulty machine."""
    return (sys.executable, "-c", "\n".join([*lines, "from bot.cli.main import main", "raise SystemExit(main())"]))


#: A line for `altered`: the machine's clock is ahead by the seconds in the file `ahead`. Timers take no notice of it.
MOVABLE_CLOCK = (
    "import datetime as d, discord, pathlib; file = pathlib.Path('ahead'); "
    "discord.utils.utcnow = lambda: d.datetime.now(d.UTC) + d.timedelta(0, file.exists() and float(file.read_text()))"
)


def set_clock_ahead(seconds):
    Path("ahead.new").write_text(str(seconds))
    Path("ahead.new").replace("ahead")


class Process:
    def __init__(self, discord, folder, command=(FANTAN,), **settings):
        self._discord, self._folder, self._command = discord, folder, command
        discord.gateway.guilds |= {GUILD, OTHER_GUILD}
        self._settings = {
            "DISCORD_TOKEN": TOKEN,
            "DISCORD_API_URL": discord.api_url,
            "DISCORD_GATEWAY_URL": discord.gateway.url,
            "DATABASE_URL": "sqlite:///fantan.db",
            **{name.upper(): str(value) for name, value in settings.items()},
        }
        self.lines = []
        self.child = None

    @property
    def log(self):
        return "".join(self.lines)

    @property
    def errors(self):
        return [line for line in self.lines if " ERROR " in line or "Traceback" in line]

    async def launch(self):
        self.child = await asyncio.create_subprocess_exec(
            *self._command,
            cwd=self._folder,
            env=os.environ | self._settings,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self._reader = asyncio.create_task(self._read())

    async def start(self, guild=GUILD):
        await until(lambda: not self._discord.gateway.connected(guild))
        await self.launch()
        await until(lambda: self._discord.gateway.connected(guild) or self.child.returncode is not None, 60)
        assert self.child.returncode is None, self.log
        return self

    async def exit_status(self, seconds=60):
        await asyncio.wait_for(self._reader, seconds)
        return await self.child.wait()

    async def kill(self):
        if self.child:
            with suppress(ProcessLookupError):
                self.child.kill()
            await self.exit_status()

    async def _read(self):
        async for line in self.child.stdout:
            self.lines.append(line.decode(errors="replace"))
