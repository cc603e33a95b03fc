"""Tournaments and moderators' actions in the `club`, as people would go about them."""

from datetime import UTC, datetime


async def tournament(club, people, start=True, organiser=None, **options):
    """The first of the people organises it, unless an `organiser` who does not play is given."""
    options |= {"play": False} if organiser else {}
    notice = (await club.slash(organiser or people[0], "tournament", **options)).response
    for person in people[not organiser :]:
        await person.click(notice, label="Join")
    if start:
        await (organiser or people[0]).click(notice, label="Start")
    return notice


def open_games(club):
    return [game for (game,) in club.sql("SELECT id FROM games WHERE ending IS NULL ORDER BY id")]


def moment(utc):
    return datetime.fromisoformat(utc).replace(tzinfo=UTC).timestamp()


async def wait_until(club, utc):
    await club.env.advance_time(moment(utc) - club.now())


def _newest_board(club):
    channel = next(one for one in (club.channel, *club.channel.threads) if one.id == club.game("channel_id"))
    return club.boards(channel)[-1]


async def claim(club, winner):
    """Claim the newest game, which the others have left, after the few moves that that needs."""
    game = club.game("id")
    await club.make_moves(game, lambda table: not table.has_played(table.find(winner.id)))
    await club.press(winner, _newest_board(club), f"ft:claim:{game}")


async def win_by_claim(club, winner, loser):
    await club.press(loser, _newest_board(club), f"ft:resign:{club.game('id')}")
    await claim(club, winner)


async def beat(club, winner, loser):
    await loser.click((await club.slash(winner, "challenge")).response, label="Accept")
    await win_by_claim(club, winner, loser)


async def moderate(club, moderator, action, target):
    """Say yes to the panel's question. Returns the answer."""
    panel = (await club.slash(moderator, "moderate")).response
    return await club.press(moderator, panel, f"ft:moderate:{action}:{getattr(target, 'id', target)}:True")
