"""An application with Activities enabled, whose Entry Point command a sync must keep."""

from tests.wire.people import until


async def test_the_sync_keeps_the_entry_point_command_and_registers_what_it_otherwise_would(discord, process, channel):
    await (await process().start()).kill()
    ours = discord.commands
    discord.commands = [ours[0] | {"name": "outdated"}]
    launch = dict(discord.enable_activities(name_localizations={"de": "starten"}, default_member_permissions="8"))

    bot = await process().start()
    assert discord.count(method="PUT", status=400) == 1
    assert discord.commands == [*ours, launch]
    assert "not synced" not in bot.log
    await channel.person().start()


async def test_a_failure_to_read_the_entry_point_command_is_retried(discord, process):
    discord.enable_activities()
    discord.fail("GET", "applications/*/commands", 503)
    bot = await process().start()
    await until(lambda: "synced now" in bot.log, 60)
    assert {command["name"] for command in discord.commands} >= {"fantan", "launch"}
