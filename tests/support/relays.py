"""Relaying a connection, for tests that stand between the bot and a server."""

import asyncio
from contextlib import suppress


async def splice(near, far):
    """Join two connections, each a reader and a writer, until they close."""

    async def pump(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    await asyncio.gather(pump(near[0], far[1]), pump(far[0], near[1]))
