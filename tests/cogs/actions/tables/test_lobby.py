import pytest

from tests.support.club import NO_FORCED_PASS, private_answer, text
from tests.support.payloads import labels, move_buttons


async def test_the_deal_turns_the_lobby_into_the_board_and_sends_everyone_their_own_hand(club):
    lobby = await club.table(club.ann, club.bob, cpus=["expert"], deal=False, preset="family", target=25, clock=30)
    for rule in "Family · to 25 points, about 12 rounds · 30 seconds a turn", "🦉 Hoot (expert)":
        assert rule in text(lobby)
    await club.ann.click(lobby, label="Deal")
    assert [board.id for board in club.boards()] == [lobby.id]
    for seat, person in enumerate([club.ann, club.bob]):
        assert set(move_buttons(club.hand(person).components)) == {*map(str, club.round().hands[seat]), "pass"}


async def test_lobby_refusals_change_nothing(club):
    lobby = await club.table(club.ann, deal=False, teams=True)
    assert "needs two players" in private_answer(await club.ann.click(lobby, label="Deal"))
    await club.bob.click(lobby, label="Join")
    before = club.games()
    assert "at least 4, and this table has 2" in private_answer(await club.ann.click(lobby, label="Deal"))
    assert "already have a seat" in private_answer(await club.bob.click(lobby, label="Join"))
    assert "do not have a seat" in private_answer(await club.member("Cy").click(lobby, label="Leave"))
    assert "not one of the choices" in private_answer(await club.press(club.ann, lobby, "ft:cpu:1", ["genius"]))
    assert "not dealt yet" in private_answer(await club.press(club.ann, lobby, "ft:hand:1"))
    assert "Press **Join** first" in private_answer(await club.member("Ed").click(lobby, label="Set up"))
    for attempt in (
        await club.member("Di").click(lobby, label="Deal"),
        await club.press(club.bob, lobby, "ft:options:1"),
        await club.press(club.bob, lobby, "ft:cpu:1", ["easy"]),
        await club.press(club.bob, lobby, "ft:remove:1", [str(club.bob.id)]),
        await club.slash(club.bob, "end"),
    ):
        assert "Only the host" in private_answer(attempt)
    assert club.games() == before


async def test_a_ninth_player_is_refused(club):
    lobby = await club.table(club.ann, cpus=["easy"] * 7, deal=False)
    assert "table is full" in private_answer(await club.bob.click(lobby, label="Join"))
    assert "table is full" in private_answer(await club.pick(club.ann, lobby, "cpu", "hard"))
    await club.ann.click(lobby, label="Deal")
    assert club.round().players == 8


async def test_the_host_removes_people_and_cpus(club):
    lobby = await club.table(club.ann, club.bob, cpus=["easy", "hard"], deal=False)
    await club.pick(club.ann, lobby, "remove", str(club.bob.id))
    await club.pick(club.ann, lobby, "remove", "easy")
    assert club.sql("SELECT user_id, level FROM seats ORDER BY seat") == [(club.ann.id, None), (None, "hard")]
    assert "Seats (2 of 8)" in text(lobby)


async def test_the_hosts_role_passes_on_and_an_empty_lobby_closes(club):
    lobby = await club.table(club.ann, club.bob, cpus=["easy"], deal=False)
    await club.ann.click(lobby, label="Leave")
    assert "**Bob** · host" in text(lobby)
    await club.slash(club.bob, "leave")
    assert "closed before the deal" in text(lobby)
    assert lobby.components == []
    assert club.results() == []


async def test_a_lobby_closes_after_fifteen_idle_minutes(club):
    lobby = await club.table(club.ann, deal=False)
    await club.env.advance_time(600)
    await club.pick(club.ann, lobby, "cpu", "easy")
    await club.env.advance_time(895)
    assert "Join" in labels(lobby.components)
    await club.env.advance_time(10)
    assert "closed before the deal" in text(lobby)


@pytest.mark.slow
async def test_a_lobby_survives_a_restart_and_pings_a_player_whose_hand_cannot_be_sent(club):
    lobby = await club.table(club.ann, club.bob, deal=False, **NO_FORCED_PASS)
    await club.restart()
    await club.ann.click(lobby, label="Deal")
    if club.to_move(club.ann, club.bob) is club.ann:
        await club.turn(club.ann)
    (ping,) = club.pings()
    assert ping._message.ping_user_ids == [club.bob.id]
    await club.bob.click(ping, label="My hand")
    await club.finish(club.ann, club.bob)
    assert sorted(place for _, place in club.results()) == [1, 2]


async def test_house_rules_change_from_menus_and_stranded_options_fall_away(club):
    lobby = await club.table(club.ann, deal=False)
    editor = (await club.click(club.ann, lobby, "options")).response
    for option, value in ("preset", "chips"), ("passing", "penalty"), ("ace", "low"), ("rounds", "5"):
        await club.pick(club.ann, editor, option, value)
    for rule in "Unrated", "Passing: fouls allowed", "Aces: low", "5 rounds":
        assert rule in text(lobby)
    await club.pick(club.ann, editor, "scoring", "points")
    assert club.game("options") == '{"ace": "low", "scoring": "points"}'


async def test_a_manager_sets_the_servers_defaults(club):
    manager = club.member("Boss", manage_guild=True)
    assert "Manage Server" in private_answer(await club.slash(club.ann, "settings", board="compact"))
    editor = (await club.slash(manager, "settings", preset="chips", teams=True)).response
    full = club.file((await club.slash(club.bob, "start")).response)
    await club.pick(manager, editor, "board", "compact")
    assert "Manage Server" in private_answer(await club.press(club.bob, club.board(), "ft:default:runs", ["true"]))

    assert club.file((await club.slash(club.ann, "start", ace="low")).response) != full
    assert club.game("options") == '{"ace": "low", "scoring": "chips", "board": "compact"}'
    assert "Partners: on" in text(await club.table(club.ann, deal=False))


async def test_a_solo_game_does_not_block_a_table_and_commands_ask_which_is_meant(club):
    await club.slash(club.ann, "start")
    await club.table(club.bob, club.ann)
    asked = (await club.slash(club.ann, "hand")).response
    assert labels(asked.components) == ["1. Solo against 🐶 Biscuit (normal)", "2. Table with Bob"]
    await club.ann.click(asked, label="2. Table with Bob")
    assert "**Bob**" in text(asked)
    await club.ann.click((await club.slash(club.ann, "leave")).response, label="1. Solo against 🐶 Biscuit (normal)")
    assert club.sql("SELECT ending FROM games ORDER BY id") == [("forfeited",), (None,)]


@pytest.mark.slow
async def test_a_groups_rematch_opens_one_lobby_with_the_same_rules(club):
    board = await club.table(club.ann, club.bob, cpus=["hard"], runs=True, clock=300)
    await club.finish(club.ann, club.bob)
    lobby = (await club.bob.click(board, label="Rematch")).response
    assert "You have a seat" in private_answer(await club.ann.click(board, label="Rematch"))
    for line in "**Bob** · host", "**Ann**", "🦊 Ember (hard)", "Quick · 5 minutes":
        assert line in text(lobby)
    assert club.game("id") == 2


async def test_a_leave_that_crosses_the_deal_gives_up_nothing(club):
    lobby = await club.table(club.ann, club.bob, deal=False)
    leave = lobby.components[0]["components"][1]["custom_id"]
    await club.ann.click(lobby, label="Deal")
    before = club.games()
    assert "have been dealt" in private_answer(await club.press(club.bob, lobby, leave))
    assert club.games() == before


async def test_a_rematch_keeps_partners_tells_everyone_and_opens_one_table_however_late(club):
    people = [club.ann, club.bob, club.member("Cy"), club.member("Di")]
    board = await club.table(*people, teams=True)
    mod = club.member("Mod", manage_messages=True)
    await mod.click((await club.slash(mod, "end")).response, label="Yes")
    lobby = (await people[3].click(board, label="Rematch")).response
    assert sorted(club.pings()[-1]._message.ping_user_ids) == [person.id for person in people[:3]]
    for person in people[2::-1]:
        await person.click(lobby, label="Join")
    await people[3].click(lobby, label="Deal")
    assert club.sql("SELECT user_id FROM seats WHERE game_id = 2 ORDER BY seat") == [(one.id,) for one in people]
    late = await club.ann.click(board, label="Rematch")
    assert club.game("id") == 2
    assert "**Cy** · partner" in private_answer(late)


async def test_people_choose_their_seats(club):
    lobby = await club.table(club.ann, club.bob, cpus=["easy", "easy"], deal=False, teams=True)
    await club.pick(club.bob, lobby, "seat", "2")
    assert "`A` **Ann** · host\n`B` **🐰 Clover (easy)**\n`A` **Bob**" in text(lobby)


async def test_a_removed_player_is_told_and_stays_out_until_invited(club):
    lobby = await club.table(club.ann, club.bob, deal=False)
    await club.pick(club.ann, lobby, "remove", str(club.bob.id))
    told = club.messages()[-1]
    assert told.ephemeral
    assert told._message.visible_to(club.bob.id)
    assert "removed you" in text(told)
    assert "removed you" in private_answer(await club.bob.click(lobby, label="Join"))
    editor = (await club.click(club.ann, lobby, "guests")).response
    await club.ann.select(editor, [club.bob], custom_id="ft:invite:1")
    await club.bob.click(lobby, label="Join")
    assert "Seats (2 of 8)" in text(lobby)


async def test_editors_say_when_a_choice_is_unrated_or_clears_other_rules(club):
    boss = club.member("Boss", manage_guild=True)
    editor = (await club.slash(boss, "settings")).response
    await boss.click(editor, label="Card play")
    assert "Aces: low (unrated)" in str(editor.components)
    await club.pick(boss, editor, "ace", "low")
    assert "**unrated**" in text(editor)
    await club.pick(boss, editor, "preset", "quick")
    assert "are rated" in text(editor)
    assert "That also cleared: Aces" in text(editor)
    assert "You may lay a run" in private_answer(await club.slash(club.ann, "rules"))
    board = (await club.slash(club.ann, "start", preset="classic", ace="low")).response
    for asked in await club.slash(club.ann, "rules"), await club.bob.click(board, label="How to play"):
        assert "One card a turn" in private_answer(asked)
        assert "Aces are low" in private_answer(asked)
