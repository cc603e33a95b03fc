import pytest

from tests.support.club import private_answer, text
from tests.support.payloads import labels, move_buttons
from tests.support.tournaments import claim


async def challenge(club, **options):
    return (await club.slash(club.ann, "challenge", **options)).response


@pytest.mark.slow
async def test_only_the_person_named_can_accept_and_that_deals_at_once(club):
    asked = await challenge(club, player=club.bob, preset="quick")
    assert asked._message.ping_user_ids == [club.bob.id]
    assert "Rules: Quick" in text(asked)
    assert labels(asked.components) == ["Accept", "Decline"]
    cy = club.member("Cy")
    for person, label, reason in (
        (cy, "Accept", "Only the"),
        (cy, "Decline", "Only the"),
        (club.ann, "Accept", "your own"),
    ):
        assert reason in private_answer(await person.click(asked, label=label))
    await club.bob.click(asked, label="Accept")
    assert "to play" in text(asked)
    assert "challenges you" not in text(asked)
    assert [len(move_buttons(club.hand(person).components)) for person in (club.ann, club.bob)] == [27, 27]
    await club.finish(club.ann, club.bob, every_tap=True)
    assert sorted(place for _, place in club.results()) == [1, 2]


async def test_with_nobody_named_the_first_to_accept_plays(club):
    asked = await challenge(club)
    accept = asked.components[0]["components"][0]["custom_id"]
    await club.bob.click(asked, label="Accept")
    assert "have been dealt" in private_answer(await club.press(club.member("Cy"), asked, accept))


async def test_a_bot_and_oneself_are_refused_and_the_right_click_menu_works(club):
    robot = club.guild.add_member(club.env.create_user("robot", bot=True))
    assert "Bots do not play" in text(await challenge(club, player=robot))
    assert "against yourself" in text(await challenge(club, player=club.ann))
    assert club.games() == [[], [], []]
    asked = await club.ann.context_menu(club.channel, "Challenge to Fan-Tan", club.bob)
    assert asked.response._message.ping_user_ids == [club.bob.id]


@pytest.mark.parametrize(("answer", "hours"), [(None, 1), ("Decline", 24)])
async def test_a_challenge_cannot_be_used_to_pester(club, answer, hours):
    asked = await challenge(club, player=club.bob)
    assert "still open" in text(await challenge(club, player=club.bob))
    if answer:
        await club.bob.click(asked, label=answer)
    await club.env.advance_time(hours * 3600 - 60)
    assert ("declined" if answer else "no longer open") in text(asked)
    assert asked.components == []
    assert "You can ask again" in text(await challenge(club, player=club.bob))
    await club.slash(club.ann, "host", invite=club.bob)
    assert not club.messages()[-1]._message.ping_user_ids
    await club.env.advance_time(120)
    assert (await challenge(club, player=club.bob))._message.ping_user_ids == [club.bob.id]


async def test_challenges_can_be_turned_off_and_crossed_ones_make_one_game(club):
    await club.prefer(club.bob, challenges=False)
    assert "turned challenges off" in text(await challenge(club, player=club.bob))
    await club.slash(club.bob, "challenge", player=club.ann)
    await club.ann.click(await challenge(club, player=club.bob), label="Accept")
    assert club.sql("SELECT id, record IS NOT NULL FROM games") == [(1, 1)]


@pytest.mark.parametrize("opening", ["any_seven", "seven_of_diamonds"])
@pytest.mark.slow
async def test_a_rematch_is_one_tap_each_swaps_the_first_move_and_keeps_score(club, opening):
    await club.bob.click(await challenge(club, player=club.bob, opening=opening), label="Accept")
    openers = []
    for asker, other in (club.bob, club.ann), (club.ann, club.bob), (club.bob, club.ann):
        openers.append(club.to_move(club.ann, club.bob))
        await club.slash(asker, "leave")
        await claim(club, other)
        board = club.board()
        await asker.click(board, label="Rematch")
        await other.click(board, label="Rematch")
    assert openers[1] is not openers[0]
    assert openers[2] is openers[0]
    assert "Games won: **Ann** 2–1 **Bob**" in text(club.board())


async def test_hand_lists_the_other_chats_where_it_is_ones_turn(club):
    await club.bob.click(await challenge(club, player=club.bob, clock=86_400), label="Accept")
    mover, elsewhere = club.to_move(club.ann, club.bob), club.guild.create_text_channel("other")
    waiter = club.bob if mover is club.ann else club.ann
    for person in mover, waiter:
        listed = private_answer(await club.slash(person, "hand", channel=elsewhere))
        assert f"<#{club.channel.id}>" in listed
        assert ("your turn" in listed) == (person is mover)
