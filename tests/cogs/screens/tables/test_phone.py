import pytest

from bot.cli.demo import suit_assets
from cogs.wording import language_names
from tests.screenshots import WIDTHS, launched, opened

SCREEN = 640


async def tallest_hands(club):
    """Each kind of hand at its tallest: on the first turn, with 26 cards and the most help text."""
    boss = club.member("Boss", manage_guild=True)
    for name, command, options in [
        ("solo", "start", {}),
        ("made private", "start", {}),
        ("daily", "daily", {}),
        *((game, "start", {"game": game, "cpus": 1}) for game in ("badam_satti", "shichi_narabe", "pai_qi")),
    ]:
        club.channel = club.guild.create_text_channel(name)
        await club.slash(boss, "settings", private=name == "made private")
        await club.slash(club.ann, command, **options)
        while not options and command == "start" and len(club.round().legal_moves()) == 1:  # so that Hint has a cost
            await club.slash(club.ann, "leave")
            await club.slash(club.ann, command)
        yield name, club.hand(club.ann)


@pytest.mark.slow
@pytest.mark.parametrize("language", language_names())
async def test_the_hand_fits_one_phone_screen(club, chromium, language):
    await club.slash(club.ann, "preferences", language=language)
    heights, assets = {}, await suit_assets(club.env.bot)
    async with launched(chromium) as browser:
        async for name, hand in tallest_hands(club):
            async with opened(club, browser, WIDTHS["phone"], assets) as find:
                heights[name] = round((await find(hand).bounding_box())["height"])
    print(language, heights)
    assert max(heights.values()) <= SCREEN, heights
