"""Tournaments and moderators' actions in the `club`, as people would go about them."""

from datetime import UTC, datetime


async def tournament(club, people, start=True, **options):
    notice = (await club.slash(people[0], "tournament", **options)).response
    for person in people[1:]:
        await person.click(notice, label="Join")
    if start:
        await people[0].click(notice, label="Start")
    return notice


def open_games(club):
    return [game for (game,) in club.sql("SELECT id FROM games WHERE ending IS NULL ORDER BY id")]


def moment(utc):
    return datetime.fromisoformat(utc).replace(tzinfo=UTC).timestamp()


async def wait_until(club, utc):
    await club.env.advance_time(moment(utc) - club.now())


async def win_by_claim(club, winner, loser):
    """Have `loser` resign the newest game, and `winner` claim it."""
    channel = next(one for one in (club.channel, *club.channel.threads) if one.id == club.game("channel_id"))
    game, message = club.game("id"), club.boards(channel)[-1]
    await club.press(loser, message, f"ft:resign:{game}")
    await club.press(winner, message, f"ft:claim:{game}")


async def beat(club, winner, loser):
    await loser.click((await club.slash(winner, "challenge")).response, label="Accept")
    await win_by_claim(club, winner, loser)


async def moderate(club, moderator, action, target):
    """Say yes to the panel's question. Returns the answer."""
    panel = (await club.slash(moderator, "moderate")).response
    return await club.press(moderator, panel, f"ft:moderate:{action}:{getattr(target, 'id', target)}:True")
