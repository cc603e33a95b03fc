from tests.wire.books import sql
from tests.wire.club_night import ClubNight
from tests.wire.people import text, until
from tests.wire.scenes import pair


async def test_64_people_play_a_tournament_to_its_end_through_kills(discord, process):
    assert (await ClubNight(discord, process(), seed=1).run())["kills"] == 7


async def test_a_member_who_has_left_drops_off_a_board_that_is_already_shown(discord, bot, channel):
    _, first, second = await pair(channel)
    await (await first.slash("leave")).answer
    await (await second.slash("leave")).answer
    discord.departed.add(first.id)
    shown = await (await second.slash("stats")).answer
    await until(lambda: first.name not in text(shown))
    assert second.name in text(shown)
    assert len(sql("SELECT 1 FROM results")) == 2
