"""The optional `/healthz` and `/metrics` pages."""

from collections.abc import Callable

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.envfile import BadSettings
from bot.metrics import Metrics
from db.engine import Database, StorageUnavailable


async def serve_health(
    host: str, port: int, connected: Callable[[], bool], database: Database, metrics: Metrics
) -> web.AppRunner:
    """Start serving. The caller stops it with the runner's `cleanup`."""

    async def health(_request: web.Request) -> web.Response:
        checks = {"gateway": connected(), "database": True}
        try:
            await database.ping()
        except StorageUnavailable:
            checks["database"] = False
        return web.json_response(checks, status=200 if all(checks.values()) else 503)

    async def figures(_request: web.Request) -> web.Response:
        return web.Response(body=generate_latest(metrics.registry), headers={"Content-Type": CONTENT_TYPE_LATEST})

    app = web.Application()
    app.add_routes([web.get("/healthz", health), web.get("/metrics", figures)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        await runner.cleanup()
        raise BadSettings(f"HEALTH_HOST and HEALTH_PORT cannot be used ({error.strerror}). Choose others.") from None
    return runner
