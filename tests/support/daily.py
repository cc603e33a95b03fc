"""Losing lives at the daily deal, on purpose."""

from bot.cpu import expert
from bot.cpu.levels import Level
from bot.tables.mistakes import read_mistakes


def losing_cards(round_, tried=()):
    winning = expert.loader.load().solve(round_.view()).winning_moves(round_.view())
    return [move for move in round_.legal_moves() if move not in (*winning, *tried)]


async def slip(club, person, channel=None):
    """Play well until a card would lose, and tap that. Returns the card."""

    def tried(round_):
        return [one.move for one in read_mistakes(club.game("mistakes") or "") if one.at == len(round_.history)]

    while not (cards := losing_cards(club.round(), tried(club.round()))):
        await club.turn(person, level=Level.EXPERT, channel=channel)
    await club.tap(person, cards[0], club.hand(person, channel))
    return cards[0]


async def play_daily(club, person, slips, channel=None):
    await club.slash(person, "daily", channel=channel)
    for _ in range(slips):
        await slip(club, person, channel)
    if not club.game("ending"):
        await club.finish(person, level=Level.EXPERT, channel=channel)
    return club.hand(person, channel)
