"""The picture of a person's win."""

from functools import partial

from bot.game.cards import Card, Suit
from bot.render.triumphs import MOST_CARDS, draw_win
from bot.tables.table import Table
from cogs.screens.common.parts import Attachment
from cogs.wording import Words


def champions(table: Table) -> list[int]:
    """The people who won the whole game. A latecomer must also have won the rounds that they played."""
    return [index for index in table.people_who_won if index in table.sheet.winners]


def win_picture(table: Table, say: Words) -> Attachment | None:
    """It shows the winner's last cards, or the four that start the rows where others may yet play the same deal."""
    if not champions(table):
        return None
    round_, winner = table.play.round, champions(table)[0]
    cards = [card for turn in round_.history if turn.seat == winner for card in turn.cards][-MOST_CARDS:]
    if table.occasion.same_replies or not table.occasion.counts or len(cards) < MOST_CARDS:
        cards = [Card(suit, round_.layout.start_rank) for suit in Suit]
    return Attachment("win.png", partial(draw_win, cards, round_.layout.pack), say("result.picture"))
