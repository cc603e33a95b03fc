"""Running the installed `fantan` command."""

import os
import subprocess

from tests.wire.process import FANTAN

#: Nothing listens here. A command that tried to reach Discord would fail, not leave the machine.
NOWHERE = {"DISCORD_API_URL": "http://127.0.0.1:1", "DISCORD_GATEWAY_URL": "ws://127.0.0.1:1"}


def fantan(*arguments, stdin=b"", program=(FANTAN,), **environment):
    done = subprocess.run(
        [*program, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        env=os.environ | NOWHERE | environment,
        timeout=120,
    )
    done.stdout, done.stderr = (said.decode().replace(os.linesep, "\n") for said in (done.stdout, done.stderr))
    assert "Traceback" not in done.stderr, done.stderr
    return done
