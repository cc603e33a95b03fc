"""What lies between a host and Discord: the application's settings, the log-in limits, Cloudflare and a proxy."""

import asyncio
import base64
import time
from urllib.parse import urlsplit

from aiohttp import web

from tests.support.relays import splice
from tests.wire.gateway import Gateway
from tests.wire.messages import Failed
from tests.wire.standin import StandIn

BAN_PAGE = (
    "<!DOCTYPE html>\n<html><head><title>Access denied | discord.com used Cloudflare to restrict access</title></head>"
    f"<body>{'<div>Error 1015</div>' * 300}</body></html>"
)


class CountingGateway(Gateway):
    """Refuses a second log-in within five seconds, as Discord does when `max_concurrency` is 1."""

    def __init__(self):
        super().__init__()
        self.log_ins, self.clashes = [], 0

    async def end_sessions(self):
        for session in self.sessions.values():
            await session.socket.send_json({"op": 9, "d": False})

    async def _receive(self, socket, message):
        if message["op"] == 2:
            if self.log_ins and time.monotonic() - self.log_ins[-1] < 5:
                self.clashes += 1
                return await socket.send_json({"op": 9, "d": False})
            self.log_ins.append(time.monotonic())
        return await super()._receive(socket, message)


class Portal(StandIn):
    def __init__(self):
        super().__init__()
        self.gateway = CountingGateway()
        #: Added to the application's description.
        self.application = {}
        self.log_ins_renewed_in = 3600
        self.synced = None
        #: A status to answer every call with, and a web page.
        self.page = None

    async def _serve(self, request):
        if self.page:
            return web.Response(status=self.page[0], text=self.page[1], content_type="text/html")
        return await super()._serve(request)

    async def _route(self, method, path, body, *rest, **more):
        if method == "PUT" and path.endswith("/commands"):
            allowed = set(map(int, self.application.get("integration_types_config", ["0"])))
            if any(set(command["integration_types"]) - allowed for command in body):
                raise Failed(400, 50035, "Invalid Form Body")
            self.synced = body
        answer = await super()._route(method, path, body, *rest, **more)
        if path == "gateway/bot":
            answer["session_start_limit"]["reset_after"] = 1000 * self.log_ins_renewed_in
        return answer | self.application if path == "oauth2/applications/@me" else answer


class Proxy:
    """An HTTP proxy that wants a password, and relays to one loopback port whatever host is asked for."""

    def __init__(self, port):
        self._port, self._writers = port, []
        #: The request line of each connection.
        self.asked = []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._relay, "127.0.0.1")
        self.url = f"http://ann:s3cret@127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        for one in (self._server, *self._writers):
            one.close()

    def relayed(self, path):
        return any(urlsplit(line.split()[1]).path.startswith(path) for line in self.asked)

    async def _relay(self, reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        if base64.b64encode(b"ann:s3cret") not in head:
            writer.write(b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n")
            return writer.close()
        self.asked.append(head.decode().splitlines()[0])
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
        self._writers += [writer, far_writer]
        if head.startswith(b"CONNECT"):
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        else:
            far_writer.write(head)
        return await splice((reader, writer), (far_reader, far_writer))
