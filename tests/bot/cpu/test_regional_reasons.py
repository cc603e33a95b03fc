from collections import Counter

import pytest

from bot.cpu.regional_reasons import reason
from bot.game.cards import PASS, pips
from bot.game.turns import Act, Phase
from tests.support.games import REGIONAL, random_rounds


def claims(round_, move, card, seat):
    """What each reason says, checked against the whole deal, which it could not see."""
    me, after = round_.turn, round_.play(move)
    layout, held, hand, kind = round_.layout, round_.hands[me], after.hands[me], after.history[-1].kind
    fitted, fits = layout.open_cards(), after.layout.open_cards()
    others = {other for index, cards in enumerate(after.hands) if index != me for other in cards}
    down = {turn.secret for turn in round_.history if turn.kind is Act.DISCARD and turn.seat == me}
    kept = card in hand & fitted & fits
    lay, gift, discard = kind is Act.LAY, kind is Act.GIVE and seat == after.history[-1].to, kind is Act.DISCARD

    def blocks():
        # Let the others lay all that they can: with the tunnel, that may turn the row and reach cards from behind.
        table = after.layout
        while playable := table.open_cards() & others:
            table = table.reaching(min(playable))
        return any(card in table.path_to(other) for other in others if not table.has(other))

    def leads_to():
        return card in hand and move in layout.path_to(card) and down.isdisjoint(layout.path_to(card))

    def waits(one):
        return len(set(layout.path_to(one)) - held)

    def lost_with(one):
        return pips(other for other in held if one in layout.path_to(other))

    def side_done():
        row, at = layout.row(move.suit), layout.place(move)
        return all(map(after.layout.has, row[: layout.centre + 1] if at < layout.centre else row[layout.centre :]))

    return {
        "no_card": lambda: kind is Act.PASS and not held & fitted,
        "bursts": lambda: me in after.burst and round_.legal_moves() == (PASS,),
        "holds_gate": lambda: move is PASS and kept and blocks(),
        "saves_card": lambda: move is PASS and kept,
        "goes_out": lambda: not hand and after.winner == me,
        "takes_place": lambda: not hand and after.settled_places[me] == len(round_.out) + 1,
        "last_card": lambda: lay and not hand,
        "only_card": lambda: lay and held & fitted == {move},
        "goes_again": lambda: (after.turn, after.phase) == (me, Phase.AGAIN) and card in after.legal_moves(),
        "last_two": lambda: lay and hand == {card} and card in fits,
        "turns_row": lambda: side_done() and after.layout.open_in(move.suit) == (card,) and card not in fitted,
        "far_card": lambda: lay and leads_to() and waits(card) > 0,
        "own_chain": lambda: card in fits - fitted and fits - fitted <= hand,
        "keeps_seven": lambda: lay and kept and card.rank == layout.start_rank,
        "ends_side": lambda: lay and fits <= fitted and side_done() and len(after.layout.laid(move.suit)) < 13,
        "ends_row": lambda: lay and fits <= fitted and len(after.layout.laid(move.suit)) == 13,
        "keeps_gate": lambda: lay and kept and blocks(),
        "opens_own": lambda: lay and leads_to(),
        "most_pips": lambda: lay and all(pips([other]) < pips([move]) for other in hand & fitted),
        "spares_others": lambda: lay and kept,
        "gift_all_fit": lambda: gift and held <= fitted,
        "only_gift": lambda: gift and held - fitted == {move},
        "gift_farthest": lambda: gift and waits(move) == max(map(waits, held)) > 0,
        "gift_behind_own": lambda: gift and card in hand and card in layout.path_to(move),
        "gift_waits": lambda: gift and card in others - {move} and card in layout.path_to(move),
        "only_discard": lambda: discard and not hand,
        "discard_dead": lambda: discard and card in down and card in layout.path_to(move),
        "discard_cheapest": lambda: discard and lost_with(move) == min(map(lost_with, held)),
        "discard_blocks": lambda: (
            discard and lost_with(move) == pips([move]) and move in layout.path_to(card) and card not in held | down
        ),
        "discard_spares_own": lambda: discard and lost_with(move) == pips([move]),
        "must_discard": lambda: discard and not held & fitted,
    }


@pytest.mark.slow
def test_every_reason_for_every_legal_move_holds_of_the_whole_deal():
    seen = Counter()
    for rules in REGIONAL:
        for played in random_rounds(rules, 14):
            for position in played[:-1]:
                for move in position.legal_moves():
                    name, card, seat = reason(position.view(), move)
                    checks = claims(position, move, card, seat)
                    assert checks[name](), (name, move, card, position)
                    seen[name] += 1
    assert set(seen) == set(checks)
