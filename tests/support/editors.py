"""Setting a game up as a person on a phone does."""

from cogs.screens.tables.options import key


async def chosen_by_taps(club, rules, cpus, level="normal"):
    """Deal a game under these rules from the home card."""
    shown = (await club.slash(club.ann, "help")).response
    for action in "more", "solo":
        shown = (await club.click(club.ann, shown, action)).response
    for name, value in ("game", rules.game), ("level", level), ("cpus", str(cpus)):
        await club.pick(club.ann, shown, name, value)
    await club.click(club.ann, shown, "solorules")
    for name, value in rules.options().items():
        if name != "game":
            await club.pick(club.ann, shown, name, key(value))
            await club.click(club.ann, shown, "front")
    for action in "solo", "sologo":
        await club.click(club.ann, shown, action)
    assert (club.round().rules, club.round().players) == (rules, cpus + 1)
