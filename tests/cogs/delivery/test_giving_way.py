import asyncio

from cogs.delivery import pacing
from cogs.delivery.tables import publisher
from tests.support import payloads
from tests.support.club import text


async def test_on_a_busy_machine_the_hand_to_move_comes_first_and_the_rest_catch_up(club, monkeypatch):
    people = (club.ann, club.bob, club.member("Cy"))
    await club.table(*people)
    for person in people:
        await club.slash(person, "hand")
    with monkeypatch.context() as busy:
        busy.setattr(pacing.Load, "is_high", lambda _: True)
        busy.setattr(publisher, "_MANY_GAMES", 0)
        busy.setattr(publisher.Publisher, "_send_put_off", lambda _: asyncio.sleep(0))
        mover, before = club.to_move(*people), {one: text(club.hand(one)) for one in people}
        board = text(club.board())
        await club.turn(*people)
    (waiting,) = set(people) - {mover, club.to_move(*people)}
    assert payloads.enabled_moves(club.hand(club.to_move(*people)).components)
    assert (text(club.hand(waiting)), text(club.board())) == (before[waiting], board)

    monkeypatch.setattr(pacing.Load, "is_high", lambda _: True)
    monkeypatch.setattr(publisher, "_MANY_GAMES", 0)
    await club.turn(*people)
    await club.env.advance_time(1)
    assert text(club.board()) != board
    assert all(text(club.hand(one)) != before[one] for one in people)
