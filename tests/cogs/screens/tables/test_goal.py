"""When a hand states the goal of the game."""

from tests.support.club import text

GOAL = "Lay all your cards"


async def test_a_plain_first_hand_states_the_goal(club):
    await club.slash(club.ann, "start")
    assert GOAL in text(club.hand(club.ann))


async def test_a_labelled_hand_of_half_the_deck_states_the_goal_on_its_second_turn_only(club):
    await club.slash(club.ann, "start", private=True)
    stated = []
    for _ in range(3):
        stated.append(GOAL in text(club.hand(club.ann)))
        await club.turn(club.ann)
    assert stated == [False, True, False]


async def test_a_labelled_hand_with_fewer_cards_states_the_goal_at_once(club):
    await club.slash(club.ann, "start", private=True, cpus=3)
    assert GOAL in text(club.hand(club.ann))
