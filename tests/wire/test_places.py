"""Playing where the bot can only answer. The stand-in counts any use of its own token there as a violation."""

import pytest

from tests.wire.books import board_is_current, hand_is_current, newest_table, sql
from tests.wire.people import STRANGE_GUILD, Channel, custom_id, until
from tests.wire.process import GUILD, MOVABLE_CLOCK, altered, set_clock_ahead
from tests.wire.scenes import QUICK_PINGS, all_quiet, pair, resign, solo, to_move


async def test_a_table_plays_and_pings_on_tokens_alone_wherever_the_bot_has_no_more(discord, process, channel):
    await process(command=altered(QUICK_PINGS)).start()
    places = [Channel.user_install(discord), Channel.without_bot_scope(discord), channel.private_thread()]
    for place in [*places, Channel.group_dm(discord)]:
        board, first, second = await pair(place)
        await first.play()
        await until(lambda p=place, who=second: [ping["notified"] for ping in p.pings()] == [[who.id]])
        await until(lambda p=place, who=second: board_is_current(p) and hand_is_current(who))
        assert place.boards() == [board]
    stored = sql("SELECT guild_id, tokens_only FROM games ORDER BY id")
    assert stored == [(STRANGE_GUILD, 1), (STRANGE_GUILD, 1), (GUILD, 1), (-place.id, 1)]
    assert discord.count(area="channels") == 0


async def test_the_bots_own_dm_and_a_public_thread_are_not_limited_to_tokens(discord, bot, channel):
    for place in Channel.bot_dm(discord), channel.thread():
        ann = place.person()
        board = await ann.start()
        discord.expire_tokens()
        await ann.play()
        await until(lambda place=place: board_is_current(place))
        assert place.boards() == [board]
    assert sql("SELECT guild_id, tokens_only FROM games ORDER BY id") == [(0, 0), (GUILD, 0)]


async def test_four_people_in_a_group_dm_outlast_their_tokens_and_a_restart(discord, process):
    async def play(moves):
        for _ in range(moves):
            if newest_table(group).ending:
                return
            person = people[newest_table(group).turn]
            if not person.moves() or not hand_is_current(person):
                await (await person.click(first_board, my_hand)).answer
            await person.play()
            await until(lambda: board_is_current(group))

    bot = await process(command=altered(MOVABLE_CLOCK, QUICK_PINGS)).start()
    group = Channel.group_dm(discord)
    people = [group.person(name) for name in ("Ann", "Bob", "Cy", "Di")]
    first_board = await group.table(people, clock=86_400)
    people.sort(key=lambda person: newest_table(group).find(person.id))
    my_hand = custom_id(first_board, "My hand")
    await play(5)
    assert group.boards() == [first_board]

    set_clock_ahead(1000)
    discord.expire_tokens()
    await play(5)
    assert len(group.boards()) == 2

    set_clock_ahead(1800)  # near the end of the second board's token, when it can still be taken down
    second_board = group.boards()[-1]
    await play(1)
    await until(lambda: second_board not in group.boards())

    await bot.kill()
    await bot.start()
    await play(200)
    await all_quiet()
    assert len(group.boards()) == 3
    assert sql("SELECT ending, guild_id, count(*) FROM games JOIN results USING (guild_id)") == [
        ("played", -group.id, 4)
    ]
    assert discord.count(area="channels") == 0


async def test_a_token_that_ends_early_leaves_the_board_to_the_next_click(discord, bot):
    place = Channel.user_install(discord)
    ann = place.person()
    old = await ann.start()
    discord.expire_tokens()
    await ann.play()
    await until(lambda: board_is_current(place))
    assert place.boards()[0] is old
    assert await (await ann.click(old, custom_id(old, "My hand"))).answer is ann.hand()


async def test_solo_play_works_where_every_answer_is_made_private(discord, bot):
    place = Channel.user_install(discord, external_apps=False)
    ann = place.person()
    await ann.start()
    discord.expire_tokens()
    await ann.play()
    await (await ann.slash("hand")).answer
    await ann.play()
    await all_quiet()
    assert hand_is_current(ann)
    assert place.public() == []
    assert sum(bool(message["embeds"]) for message in place.messages.values()) <= 1


async def test_a_game_on_tokens_alone_outlives_the_bots_removal_from_the_server(discord, bot, channel):
    thread = channel.private_thread()
    _, *people = await pair(thread)
    await solo(discord)
    await discord.gateway.send(GUILD, "GUILD_DELETE", {"id": str(GUILD)})
    await until(lambda: sql("SELECT ending FROM games ORDER BY id") == [(None,), ("stopped",)])
    await (await to_move(people)).play()
    await until(lambda: board_is_current(thread))


@pytest.mark.parametrize(("age", "moved"), [(0, False), (130, True)])
async def test_on_tokens_alone_a_result_is_moved_down_once_its_board_is_likely_buried(discord, process, age, moved):
    await process(command=altered(MOVABLE_CLOCK)).start()
    group = Channel.group_dm(discord)
    board, first, second = await pair(group, clock=86_400)
    set_clock_ahead(age)
    for person in first, second:
        await resign(person, board)
    await until(lambda: newest_table(group).ending and board_is_current(group) and len(group.boards()) == 1)
    await all_quiet()
    assert (group.boards() != [board]) == moved
