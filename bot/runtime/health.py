"""The optional `/healthz` and `/metrics` pages."""

import asyncio
import logging
from collections.abc import Callable

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.runtime.envfile import BadSettings
from bot.runtime.metrics import Metrics
from bot.runtime.settings import Settings
from db.errors import StorageUnavailable
from db.storage.engine import Database

log = logging.getLogger(__name__)


async def serve_health(settings: Settings, health: web.RouteDef, metrics: Metrics) -> web.AppRunner | None:
    """Start serving, if a port is set. The caller stops it with the runner's `cleanup`."""

    async def figures(_request: web.Request) -> web.Response:
        return web.Response(body=generate_latest(metrics.registry), headers={"Content-Type": CONTENT_TYPE_LATEST})

    if not settings.health_port:
        return await _serve_platform_port(settings.port, health) if settings.port else None
    try:
        return await _serve(settings.health_host, settings.health_port, health, web.get("/metrics", figures))
    except OSError as error:
        raise BadSettings(f"HEALTH_HOST and HEALTH_PORT cannot be used ({error.strerror}). Choose others.") from None


def is_port(text: str) -> bool:
    return text.isdecimal() and 0 < int(text) < 65536


async def _serve_platform_port(port: str, health: web.RouteDef) -> web.AppRunner | None:
    """Serve `/healthz` on every interface, or warn and return None. The port is often public, so no `/metrics`."""
    reason: str | None = "it is not a port number"
    if is_port(port):
        try:
            return await _serve(None, int(port), health)
        except OSError as error:
            reason = error.strerror
    log.warning("PORT=%s cannot be used (%s), so /healthz is not served. Choose another, or unset it.", port, reason)
    return None


def health_page(connected: Callable[[], bool], database: Database, synced: Callable[[], bool]) -> web.RouteDef:
    one_at_a_time = asyncio.Lock()  # so that health checks cannot use up the database connections that players need

    async def health(_request: web.Request) -> web.Response:
        checks = {"gateway": connected(), "database": True} | ({} if synced() else {"commands": False})
        try:
            async with one_at_a_time:
                await database.ping()
        except StorageUnavailable:
            checks["database"] = False
        return web.json_response(checks, status=200 if all(checks.values()) else 503)

    return web.get("/healthz", health)


async def _serve(host: str | None, port: int, *pages: web.RouteDef) -> web.AppRunner:
    app = web.Application()
    app.add_routes(pages)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError:
        await runner.cleanup()
        raise
    return runner
