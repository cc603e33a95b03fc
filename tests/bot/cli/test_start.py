"""What the client does at start-up, and what it takes for granted of discord.py."""

import pytest
import simcord

from bot import app
from bot.cli.logs import printable


@pytest.mark.slow
async def test_the_database_is_migrated_once(monkeypatch, compiled):
    runs, migrate = [], app.migrate

    async def counted(url):
        runs.append(url)
        await migrate(url)

    monkeypatch.setattr(app, "migrate", counted)
    bot = app.create_bot()
    await bot.prepare_database()
    async with simcord.run(bot, settle_timeout=30):
        assert bot.tree.get_command("fantan")
    await bot.services.close()
    assert runs == [bot.settings.database_url]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("429: <!DOCTYPE html>\n<html>Cloudflare\n</html> again", "429: [a web page from Cloudflare] again"),
        ("502: <html><body>cut short", "502: [a web page]"),
        ("url='http://ann:p@ss@proxy:3128'", "url='http://[hidden]@proxy:3128'"),
    ],
)
def test_the_log_leaves_out_web_pages_and_a_proxys_password(text, shown):
    assert printable(text) == shown
