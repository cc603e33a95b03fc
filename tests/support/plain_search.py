"""Memoised search with no pruning, in plain Python. The solver's answers and speed are compared with it."""

from functools import cache

from bot.game.cards import Suit


def _moves_from(round_):
    """For each seat and suit, a row's span mapped to the (next span, cards laid) that the seat can make of it."""

    def options(hand, row, span):
        centre = round_.layout.centre
        if span is None and row[centre] not in hand:
            return []
        low, high = span or (centre, centre)
        found = [] if span else [((low, high), 1)]
        for step, end in (-1, low), (1, high):
            laid = 0 if span else 1
            while 0 <= end + step < len(row) and row[end + step] in hand and (round_.rules.runs or not laid):
                end, laid = end + step, laid + 1
                found.append(((min(low, end), max(high, end)), laid))
        return found

    spans = [None, *((low, high) for high in range(len(round_.layout.pack.ranks)) for low in range(high + 1))]
    return [
        [{span: options(hand, round_.layout.row(suit), span) for span in spans} for suit in Suit]
        for hand in round_.hands
    ]


def winning_moves(round_):
    if round_.layout.undecided:
        return [move for move in round_.legal_moves() if not winning_moves(round_.play(move))]
    table = _moves_from(round_)

    @cache
    def wins(spans, seat, own, other):
        if not other:
            return False
        stuck = True
        for suit, span in enumerate(spans):
            for after, laid in table[seat][suit][span]:
                stuck = False
                if not wins((*spans[:suit], after, *spans[suit + 1 :]), 1 - seat, other, own - laid):
                    return True
        return stuck and not wins(spans, 1 - seat, other, own)

    def loses(after, seat):
        return not wins(after.layout.spans, seat, after.cards_left[seat], after.cards_left[1 - seat])

    return [move for move in round_.legal_moves() if loses(round_.play(move), 1 - round_.turn)]
