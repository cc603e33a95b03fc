"""Share, for a private game's result, a daily deal and a position from Review."""

from dataclasses import replace

import pytest

from bot.days import day_of
from bot.errors import Refused
from bot.game.relabelling import relabelled
from bot.game.round import Round
from bot.tables.occasions import Solo
from bot.tables.table import Caller
from cogs import buttons
from tests.support.club import DAY, private_answer, text
from tests.support.english import say
from tests.support.games import face_of
from tests.support.payloads import labels, walk
from tests.support.tournaments import tournament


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
    assert len(club.round().positions()[1].legal_moves()) > 1
    review = (await club.press(club.ann, club.board(), "ft:review:1:1:2:open")).response
    shared, move = (await club.ann.click(review, label="Share")).response, club.round().moves[1]
    assert not shared.ephemeral
    assert "**Ann** shares move 2 of a game of Fan-Tan" in text(shared)
    assert f"||{move.suit.name.lower()} {face_of(move)}||" in text(shared)
    assert text(shared).count("waits for its 7") == 3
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


async def test_nothing_that_comes_from_todays_deal_is_shared_by_any_route(club):
    ann, games = club.ann, []

    async def share(game):
        return await club.press(ann, club.hand(ann), f"ft:position:{game}:1:1")

    await club.slash(ann, "help")
    for route in "ft:daily", "ft:retry:{}:1:0", "ft:retry:{}:1:0", "ft:swap:{}:1", f"ft:practise:{day_of(club.now())}":
        await club.press(ann, club.hand(ann), route.format(*games[-1:]))
        games.append(club.game("id"))
        await club.turn(ann)
        await club.press(ann, club.hand(ann), f"ft:resign:{games[-1]}")
        assert "Others may still play this deal today" in private_answer(await share(games[-1]))
    assert len(set(games)) == 5
    assert posts(club) == []

    await club.resign(ann, private=True)
    assert not (await share(club.game("id"))).response.ephemeral
    await club.env.advance_time(DAY)
    await club.slash(ann, "daily")
    assert not (await share(games[1])).response.ephemeral


async def test_todays_deal_is_known_with_its_seats_and_suits_exchanged_as_in_a_puzzle(club):
    await club.slash(club.ann, "daily")
    services, caller = club.env.bot.services, Caller(club.ann.id, "Ann", club.guild.id, club.channel.id)
    table = await services.tables.get(club.game("id"))
    disguised = relabelled(Round.begin(table.round.rules, 1, table.round.dealt[::-1]), "HDCS")
    with club.env._bot_scope(), pytest.raises(Refused, match="daily_still_open"):
        await services.sharing.require_no_secret(
            replace(table, id=0, occasion=Solo()).with_stage(round=disguised), caller
        )


async def test_a_sealed_deal_is_neither_shared_nor_practised(club):
    await club.ann.click(await tournament(club, [club.ann, club.bob], format="duplicate", rounds=1), label="Play")
    await club.finish(club.ann)
    for route in "ft:position:{}:1:1", "ft:retry:{}:1:0", "ft:swap:{}:1", "ft:review:{}:1:1:open", "ft:record:{}":
        refused = await club.press(club.ann, club.hand(club.ann), route.format(club.game("id")))
        assert "Others may still play" in private_answer(refused)


@pytest.mark.parametrize(
    ("options", "rules"),
    [
        ({}, "no house rules"),
        ({"preset": "quick"}, f"{say('option.runs.name')}: {say('option.runs.true.label')}"),
        ({"ace": "low"}, f"{say('option.ace.name')}: {say('option.ace.low.label')}"),
    ],
)
@pytest.mark.slow
async def test_a_shared_position_has_a_choice_and_names_the_rules_in_force(club, options, rules):
    await club.slash(club.ann, "start", private=True, **options)
    await club.finish(club.ann)
    choices = [len(position.legal_moves()) > 1 for position in club.round().positions()[:-1]]
    for choice in False, True:
        step = choices.index(choice) + 1
        review = (await club.press(club.ann, club.hand(club.ann), f"ft:review:1:1:{step}:open")).response
        (share,) = [part for part in walk(review.components) if part.get("label") == "Share"]
        assert share.get("disabled", False) != choice
        answer = text((await club.press(club.ann, review, share["custom_id"])).response)
        assert (f"-# {rules}" if choice else say("refused.shares_no_choice")) in answer
        assert len(posts(club)) == choice
