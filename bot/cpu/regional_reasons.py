"""Hint reasons for the regional games. Each is found from the seat's view alone, and is true of the real deal."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.cpu.reference import discard_cost, waiting
from bot.game.cards import PASS, Card, Move, pips
from bot.game.layout import Layout
from bot.game.turns import Act
from bot.game.view import SeatView


class Reason(NamedTuple):
    """The fields of a hint that follow its move."""

    name: str
    card: Card | None = None
    seat: int | None = None


def reason(view: SeatView, move: Move) -> Reason:
    """The most useful of the reasons that are true of a legal move."""
    kind = view.check(move).kind
    if move is PASS:
        return _for_passing(view, kind)
    return next({Act.LAY: _for_laying, Act.GIVE: _for_giving, Act.DISCARD: _for_discarding}[kind](view, move))


def _for_passing(view: SeatView, kind: Act) -> Reason:
    if not view.fitting:
        return Reason("bursts" if kind is Act.BURST else "no_card")
    gates = _gates(view, view.layout, sorted(view.fitting))
    return Reason("holds_gate", gates[0]) if gates else Reason("saves_card", min(view.fitting))


def _for_laying(view: SeatView, move: Card) -> Iterator[Reason]:
    before, after, rest = view.layout, view.layout.reaching(move), view.hand - {move}
    opened = sorted(after.open_cards() - before.open_cards())
    kept = sorted(view.fitting & after.open_cards())
    gates = _gates(view, after, kept)
    behind = [card for card in sorted(rest - view.killed) if move in before.path_to(card)]
    turns_row = after.inward(move.suit) and not before.inward(move.suit) and opened

    if not rest:
        races = view.game.score_kind == "places"
        yield Reason("takes_place" if races else "last_card" if view.game.has_discards else "goes_out")
    if len(rest) == 1 and rest.issubset(opened):
        yield Reason("last_two", min(rest))
    if view.fitting == {move}:
        yield Reason("only_card")
    if view.game.earns_another_move(view.check(move)) and kept:
        yield Reason("goes_again", kept[0])
    if turns_row:
        yield Reason("turns_row", opened[0])
    if far := [card for card in waiting(view) if card in behind]:
        yield Reason("far_card", max(far, key=lambda card: len(before.path_to(card))))
    if opened and rest.issuperset(opened):
        yield Reason("own_chain", opened[0])
    for card in gates:
        if card.rank == before.start_rank != move.rank:
            yield Reason("keeps_seven", card)
    if not opened:
        yield Reason("ends_side" if after.open_in(move.suit) else "ends_row")
    if gates:
        yield Reason("keeps_gate", gates[0])
    if behind:
        yield Reason("opens_own", behind[0])
    if view.game.score_kind == "pips" and all(pips([card]) < pips([move]) for card in kept):
        yield Reason("most_pips")
    # Another card fitted before this move, and still does: only a row that turns inward could have stopped it.
    yield Reason("spares_others", kept[0])


def _for_giving(view: SeatView, move: Card) -> Iterator[Reason]:
    waits = {card: [other for other in view.layout.path_to(card) if other not in view.hand] for card in view.hand}
    if len(view.hand) == 1:
        yield Reason("takes_place")
    if move in view.fitting:
        yield Reason("gift_all_fit", seat=view.receiver)
    if view.legal_moves() == (move,):
        yield Reason("only_gift", seat=view.receiver)
    if waits[move] and len(waits[move]) == max(map(len, waits.values())):
        yield Reason("gift_farthest", seat=view.receiver)
    if own := [card for card in view.layout.path_to(move)[:-1] if card in view.hand]:
        yield Reason("gift_behind_own", own[0], view.receiver)
    yield Reason("gift_waits", waits[move][0], view.receiver)


def _for_discarding(view: SeatView, move: Card) -> Iterator[Reason]:
    beyond = [card for line in view.layout.behind(move) for card in line]
    if len(view.hand) == 1:
        yield Reason("only_discard")
    for down in view.discards:
        if down in view.layout.path_to(move):
            yield Reason("discard_dead", down)
    if discard_cost(view, move) == min(discard_cost(view, card) for card in view.hand):
        yield Reason("discard_cheapest")
    if view.hand.isdisjoint(beyond):
        others = [card for card in beyond if card not in view.discards]
        yield Reason("discard_blocks", others[0]) if others else Reason("discard_spares_own")
    yield Reason("must_discard")


def _gates(view: SeatView, layout: Layout, cards: list[Card]) -> list[Card]:
    """Those of `cards` that have a whole line of other hands' cards behind them."""
    if sum(view.face_down) > len(view.discards):
        return []  # what seems to be in another hand may be face down
    own = view.hand.union(view.discards)
    shut = [card for card in cards if not layout.can_go_round(card, view.hand - layout.cards())]
    return [card for card in shut if any(line and own.isdisjoint(line) for line in layout.behind(card))]
