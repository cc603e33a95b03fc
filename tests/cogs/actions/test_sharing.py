"""Share, for a private game's result, a daily deal and a position from Review."""

from cogs import buttons
from tests.support.club import DAY, private_answer, text
from tests.support.payloads import labels


def posts(club, channel=None):
    return [message for message in club.messages(channel) if not message.ephemeral]


async def test_a_result_is_shared_once_however_often_share_is_pressed(club):
    await club.resign(club.ann, private=True)
    result = club.hand(club.ann)
    await club.ann.click(result, label="Share")
    await club.restart()
    assert "shared in this channel already" in private_answer(await club.ann.click(result, label="Share"))
    await club.slash(club.ann, "daily")
    daily = (await club.slash(club.ann, "leave")).response
    for _ in range(2):
        await club.ann.click(daily, label="Share")
    assert len(posts(club)) == 2


async def test_a_share_that_discord_refused_can_be_tried_again(club):
    await club.resign(club.ann, private=True)
    club.env.inject_error("POST", "/interactions/*", status=403, code=50013)
    await club.ann.click(result := club.hand(club.ann), label="Share")
    assert posts(club) == []
    await club.ann.click(result, label="Share")
    assert len(posts(club)) == 1


async def test_nothing_is_shared_where_solo_games_are_to_post_nothing(club):
    await club.slash(club.member("Boss", manage_guild=True), "settings", private=True)
    await club.resign(club.ann)
    result = club.hand(club.ann)
    await club.slash(club.ann, "daily")
    daily = (await club.slash(club.ann, "leave")).response
    assert "Share" not in labels(result.components) + labels(daily.components)
    for button in buttons.share_result.id(1), buttons.share_position.id(1, 1, 1), "ft:share:2026-01-01":
        assert "keeps solo games private" in private_answer(await club.press(club.ann, result, button))
    assert posts(club) == []


async def test_nothing_is_shared_outside_the_servers_channels_for_games(club):
    await club.resign(club.ann, private=True)
    boss, games = club.member("Boss", manage_guild=True), club.guild.create_text_channel("games")
    await club.press(boss, (await club.slash(boss, "settings")).response, "ft:channels", [str(games.id)])
    assert f"<#{games.id}>" in private_answer(await club.ann.click(club.hand(club.ann), label="Share"))
    assert posts(club) == []


async def test_review_posts_a_position_with_the_move_as_a_spoiler(club):
    await club.resign(club.ann)
    review = (await club.press(club.ann, club.board(), "ft:review:1:1:1:open")).response
    shared, move = (await club.ann.click(review, label="Share")).response, club.round().moves[0]
    assert not shared.ephemeral
    assert "**Ann** shares move 1 of a game of Fan-Tan" in text(shared)
    assert f"||{move.suit.name.lower()} {move.face}||" in text(shared)
    assert text(shared).count("waits for its 7") == 4
    assert "already" in private_answer(await club.ann.click(review, label="Share"))
    assert "do not have a seat" in private_answer(await club.press(club.bob, shared, "ft:position:1:1:2"))
    await club.press(club.ann, review, "ft:position:1:1:99")
    assert [message.id for message in posts(club)] == [club.board().id, shared.id]


async def test_a_position_from_the_daily_deal_is_not_shared_until_its_day_is_over(club):
    await club.slash(club.ann, "daily")
    await club.turn(club.ann)
    review = (await club.ann.click((await club.slash(club.ann, "leave")).response, label="Review")).response
    assert "Others may still play this deal" in private_answer(await club.ann.click(review, label="Share"))
    await club.env.advance_time(DAY)
    assert not (await club.ann.click(review, label="Share")).response.ephemeral
