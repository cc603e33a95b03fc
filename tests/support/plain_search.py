"""Memoised search with no pruning, in plain Python. The solver's answers and speed are compared with it."""

from functools import cache

from bot.game.cards import PASS, Suit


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
            while 0 <= end + step < 13 and row[end + step] in hand and (round_.rules.runs or not laid):
                end, laid = end + step, laid + 1
                found.append(((min(low, end), max(high, end)), laid))
        return found

    spans = [None, *((low, high) for low in range(7) for high in range(5, 13))]
    return [
        [{span: options(hand, round_.layout.row(suit), span) for span in spans} for suit in Suit]
        for hand in round_.hands
    ]


def winning_moves(round_):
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


def move_values(round_):
    """What each move is worth to the seat to move, as (1 or -1 for a win or loss, the margin in the scoring)."""
    rules, memo = round_.rules, {}
    pass_cost, card_cost = rules.scoring == "chips", rules.scoring == "points" or rules.card_penalty

    def cost(position, loser):
        """The loser's further loss with best play on both sides, or -1 if they can win."""
        if position.turn is None:
            return -1 if position.winner == loser else card_cost * position.cards_left[loser]
        key = (position.layout, position.turn, loser)
        if key not in memo:
            costs = [after(position, move, loser) for move in position.legal_moves()]
            memo[key] = min(costs) if position.turn == loser else max(costs)
        return memo[key]

    def after(position, move, loser):
        rest = cost(position.play(move), loser)
        return rest + (pass_cost and move is PASS and position.turn == loser and rest >= 0)

    own = {move: after(round_, move, round_.turn) for move in round_.legal_moves()}
    return {move: (-1, -lost) if lost >= 0 else (1, after(round_, move, 1 - round_.turn)) for move, lost in own.items()}
