"""What each sentence of advice says, judged from the whole deal by other means than `bot.cpu.claims` uses.

Rows are plain sets of places here, with their own rules, and a move's effect is found by playing it.
"""

from collections import defaultdict
from functools import cache

from bot.game.cards import PASS, pips
from bot.game.turns import Act, Phase
from tests.support.games import face_of


def _next(laid, centre, form, width):
    """The places that fit a row, given those that are on the table."""
    if centre not in laid:
        return {centre}
    if form == "ristiseiska" and (due := [at for at in (centre - 1, centre + 1) if at not in laid]):
        return {due[0]}
    low, high = ([at for at in side if at not in laid] for side in (range(centre, -1, -1), range(centre, width)))
    return set((low or high)[-1:]) if form == "tunnel" and not (low and high) else {*low[:1], *high[:1]}


@cache
def _alone(laid, held, *row):
    """The `held` places that some order of play reaches, with nobody else laying a card."""
    return frozenset().union(*({at} | _alone(laid | {at}, held, *row) for at in _next(laid, *row) & held))


class _Rows:
    def __init__(self, round_):
        self.layout, self.form = round_.layout, "tunnel" if round_.rules.tunnel else round_.rules.game
        self.laid, self.centre, self.place = round_.layout.cards(), round_.layout.centre, round_.layout.place

    def _places(self, cards, suit):
        return frozenset(self.place(card) for card in cards if card.suit is suit)

    def needs_help(self, card, hand):
        laid, held = self._places(self.laid, card.suit), self._places(hand, card.suit)
        return self.place(card) not in _alone(laid, held, self.centre, self.form, len(self.layout.pack.ranks))

    def turned(self, suit):
        laid = self._places(self.laid, suit)
        sides = [laid.issuperset(side) for side in (range(self.centre), range(self.centre + 1, 13))]
        return self.form == "tunnel" and sum(sides) == 1

    def is_behind(self, card, front):
        if card.suit is not front.suit or card == front or front in self.laid or self.layout.undecided:
            return False
        near, far = self.place(front) - self.centre, self.place(card) - self.centre
        if self.form == "ristiseiska" and abs(near) == 1:
            return far not in (0, -1)
        return near == 0 or (near * far > 0 and (abs(far) > abs(near)) != self.turned(card.suit))

    def before(self, card):
        return {one for one in self.layout.row(card.suit) if self.is_behind(card, one)}


def truths(round_, move):
    """For each sentence that is true of a legal move, the (card, seat) pairs that it may name."""
    after, found = round_.play(move), defaultdict(set)
    kind = after.history[-1].kind
    judge = {Act.GIVE: _of_a_gift, Act.DISCARD: _of_a_discard}.get(kind, _of_a_play)
    for name, holds, *seat in judge(round_, after, move):
        for card in ([None] if holds else []) if isinstance(holds, bool) else holds:
            found[name].add((card, *seat) if seat else (card, None))
    return dict(found)


def _most(move, figures):
    return move in figures and len(figures) > 1 and sorted(figures.values())[-2] < figures[move]


def _down(round_):
    return {turn.secret for turn in round_.history if turn.kind is Act.DISCARD and turn.seat == round_.turn}


def _of_a_play(round_, after, move):
    me, turn, legal = round_.turn, after.history[-1], round_.legal_moves()
    then, now, held, hand = _Rows(round_), _Rows(after), round_.hands[me], after.hands[me]
    fitted, fits, lays = round_.layout.open_cards(), after.layout.open_cards(), move is not PASS
    down = _down(round_)
    dead = {card for one in down for card in then.layout.row(one.suit) if then.is_behind(card, one)}
    theirs = frozenset().union(*after.hands) - hand - dead
    opened, kept = fits if round_.layout.undecided else fits - fitted, hand & fitted & fits
    can_skip, done = after.joker not in (None, me), not after.cards_left[me]
    gates = {one for one in kept if any(now.is_behind(card, one) and now.needs_help(card, theirs) for card in theirs)}
    gates = set() if can_skip else gates
    led_to = {card for card in hand - dead if lays and then.is_behind(card, move)}
    row_done = lays and all(card in now.laid for card in now.layout.row(move.suit))
    if round_.layout.undecided:
        kept = gates = set()  # of the first card, only what it does to the rows is said
        spread = {one: sum(abs(now.place(card) - now.place(one)) for card in held) for one in held}
        yield "nearest_start", spread[move] == min(spread.values())
    yield "no_card", turn.kind is Act.PASS and legal == (PASS,)
    yield "bursts", me in after.burst and not held & fitted
    yield "goes_out", done and after.winner == me
    yield "takes_place", done and after.settled_places[me] == len(round_.out) + 1
    yield "sheds_joker", lays and round_.joker == me != after.joker
    yield "last_card", lays and not hand
    yield "only_card", lays and set(legal) <= {move, PASS}
    yield "last_two", hand & fits if lays and after.cards_left[me] == 1 else ()
    yield "goes_again", kept if (after.turn, after.phase) == (me, Phase.AGAIN) else ()
    yield "turns_row", opened if lays and now.turned(move.suit) and not then.turned(move.suit) else ()
    lengths = {one: sum(card.suit is one.suit for card in held) for one in held & fitted}
    yield (
        "long_suit",
        all(one is not PASS and one.rank == after.layout.start_rank for one in legal) and _most(move, lengths),
    )
    yield "far_card", {card for card in led_to if now.needs_help(card, hand)}
    yield "opens_own", led_to
    yield "own_chain", opened if opened <= hand and not can_skip else ()
    yield "opens_nothing", opened <= hand and not (opened and can_skip)
    yield "ends_row", row_done and not opened
    outermost = lays and not any(
        then.is_behind(card, move) for card in now.layout.row(move.suit) if card not in now.laid
    )
    yield "ends_side", outermost and not opened and not row_done
    yield "keeps_gate", gates
    yield "keeps_seven", {card for card in gates if card.rank == after.layout.start_rank}
    yield "keeps_middle", {card for card in gates if face_of(card) in ("6", "7", "8")}
    yield "saves_card", kept
    yield "most_pips", _most(move, {card: pips([card]) for card in held & fitted})
    yield "frees_fewest", _most(move, {one: -sum(then.is_behind(c, one) for c in theirs) for one in held & fitted})
    for seat in set(range(round_.players)) - set(round_.rules.side(me, round_.players)):
        if gates and not opened and after.hands[seat].isdisjoint(fits) and _passed_on_these_ends(round_, seat):
            yield "keeps_blocked", gates, seat
        yield "opened", opened & after.hands[seat], seat
        if len(after.hands[seat] & fits) == 1 and not can_skip:
            yield "freed", opened & after.hands[seat], seat


def _passed_on_these_ends(round_, seat):
    passes = [at for at, turn in enumerate(round_.history) if turn.seat == seat and turn.kind is Act.PASS]
    return bool(passes) and round_.before(passes[-1]).layout.open_cards() >= round_.layout.open_cards()


def _of_a_gift(round_, after, move):
    rows, me = _Rows(round_), round_.turn
    held, hand = round_.hands[me], after.hands[me]
    yield "takes_place", not hand and after.settled_places[me] == len(round_.out) + 1
    yield "only_gift", held - round_.layout.open_cards() == {move}
    yield "gift_farthest", _most(move, {card: len(rows.before(card) - held) for card in held})
    yield "gift_behind_own", rows.before(move) & hand, after.history[-1].to
    yield "gift_waits", rows.before(move) - hand


def _of_a_discard(round_, after, move):
    rows, held, down = _Rows(round_), round_.hands[round_.turn], _down(round_)
    lost = {one: pips(card for card in held if card == one or rows.is_behind(card, one)) for one in held}
    beyond = {card for card in rows.layout.row(move.suit) if rows.is_behind(card, move)}
    yield "only_discard", not after.hands[round_.turn]
    yield "discard_dead", rows.before(move) & down
    yield "discard_cheapest", lost[move] == min(lost.values())
    yield "discard_spares_own", not beyond & held
    yield "discard_blocks", () if beyond & held else {card for card in beyond - down if not rows.before(card) & down}


def is_true(reason, facts):
    return (reason.card, reason.seat) in facts.get(reason.name, ())


def fitted_by(reason, others):
    """How many of the other moves' `truths` have this kind of reason, about any card."""
    return sum(reason.name in facts for facts in others)
