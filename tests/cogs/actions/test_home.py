"""`/fantan help`, and everything that it leads to by taps."""

from bot.game.games import GAMES
from cogs.wording import words
from tests.support.club import private_answer, text
from tests.support.payloads import labels, move_buttons, walk


async def home(club, person, channel=None):
    return (await club.slash(person, "help", channel)).response


async def tapped(club, person, *path):
    """The message that is reached from a new home card by tapping these labels."""
    shown = await home(club, person)
    for label in path:
        shown = (await person.click(shown, label=label)).response
    return shown


async def test_help_is_one_private_card_with_the_game_in_a_line_and_a_picture(club):
    card = await home(club, club.ann)
    assert [message.id for message in club.messages()] == [card.id]
    assert card.ephemeral
    assert text(card) == "### Fan-Tan\nLay all your cards first. A 7 starts its row; the rest go at either end."
    assert club.file(card).startswith(b"\x89PNG")
    assert labels(card.components) == [
        "Play",
        "Daily",
        "Puzzle",
        "Learn",
        "Play 🐥 Pip (very easy)",
        "Play with friends",
        "Leaderboard",
        "My games",
        "How to play",
        "Preferences",
        "More",
    ]
    assert club.env.bot.activity.name == "/fantan help"


async def test_every_page_is_reached_by_taps(club):
    boss = club.member("Boss", manage_guild=True)
    for person, path, expected in [
        (club.ann, ["Daily"], "Daily deal for 1 Jan 2026"),
        (club.ann, ["My games"], "No finished games yet"),
        (club.ann, ["Preferences"], "Your preferences"),
        (club.ann, ["Preferences", "Home"], "### Fan-Tan"),
        (club.ann, ["Leaderboard"], "All games · Wins"),
        (club.bob, ["More", "My stats"], "**Bob** has not finished a game"),
        (club.ann, ["More", "My data"], words("en")("privacy.text").splitlines()[0]),
        (boss, ["More", "Server settings"], words("en")("settings.title")),
        (boss, ["More", "Moderate"], words("en")("moderate.title").splitlines()[0]),
    ]:
        shown = await tapped(club, person, *path)
        assert shown.ephemeral, path
        assert expected in text(shown), path
    assert {"Server settings", "Moderate"}.isdisjoint(labels((await tapped(club, club.ann, "More")).components))
    assert "Manage Server" in private_answer(await club.press(club.ann, shown, "ft:setup"))


async def test_a_game_is_begun_and_ended_by_taps(club):
    guide = await tapped(club, club.ann, "How to play")
    assert labels(guide.components) == ["Play"]
    board = (await club.ann.click(guide, label="Play")).response
    assert not board.ephemeral
    assert "**Ann** to play" in text(board)
    assert len(move_buttons((await tapped(club, club.ann, "How to play", "Play")).components)) == 27
    await club.click(club.ann, await tapped(club, club.ann, "More", "End a game"), "resign")
    assert club.sql("SELECT kind, ending FROM games") == [("solo", "forfeited")]


async def test_friends_are_gathered_by_taps(club):
    cy, robot = club.member("Cy"), club.guild.add_member(club.env.create_user("robot", bot=True))
    friends = await tapped(club, club.ann, "Play with friends")
    for label in "Open a table", "Challenge anyone":
        assert not (await club.ann.click(friends, label=label)).response.ephemeral
    assert not (await club.press(club.ann, friends, "ft:cup")).response.ephemeral  # a button that 1.2.0 drew
    assert "Bots do not play" in private_answer(await club.ann.select(friends, [robot], custom_id="ft:rival"))
    assert "against yourself" in private_answer(await club.ann.select(friends, [club.ann], custom_id="ft:rival"))
    assert (await club.ann.select(friends, [cy], custom_id="ft:rival")).response._message.ping_user_ids == [cy.id]
    assert club.sql("SELECT kind FROM games ORDER BY id") == [("table",), ("challenge",), ("challenge",)]
    assert club.sql("SELECT organiser_id FROM tournaments") == [(club.ann.id,)]


async def test_what_waits_comes_first_and_is_one_tap_away(club):
    await club.slash(club.ann, "challenge", player=club.bob)
    card = await home(club, club.bob)
    assert labels(card.components)[0] == "Accept: Ann"
    await club.bob.click(card, label="Accept: Ann")
    assert set(move_buttons(club.hand(club.bob).components)) == {*map(str, club.round().hands[1]), "pass"}
    assert "to play" in text(club.board())

    card = await home(club, club.ann)
    assert labels(card.components)[0] == "Carry on: Bob"
    await club.ann.click(card, label="Carry on: Bob")
    assert set(move_buttons(card.components)) == {*map(str, club.round().hands[0]), "pass"}
    elsewhere = await home(club, club.ann, club.guild.create_text_channel("other"))
    assert f"**Waiting for you**\n• <#{club.channel.id}> · **Bob**" in text(elsewhere)
    assert labels((await home(club, club.member("Cy"))).components)[0] == "Play"


async def test_a_languages_own_game_is_one_tap(club, locales):
    locales[club.ann.id], say = "sv-SE", words("sv-SE")
    await club.ann.click(await home(club, club.ann), label=say("button.play_game", game="Sjuan"))
    assert club.round().rules.game == "sjuan"


async def test_any_game_level_and_house_rule_is_chosen_by_taps(club):
    menus = await tapped(club, club.ann, "More", "Other games and levels")
    games = next(part["options"] for part in walk(menus.components) if "options" in part)
    assert [option["value"] for option in games] == list(GAMES)
    for name, value in ("game", "shichi_narabe"), ("level", "hard"), ("cpus", "4"):
        await club.pick(club.ann, menus, name, value)
    await club.ann.click(menus, label="House rules")
    await club.pick(club.ann, menus, "tunnel", "true")
    for _ in range(2):
        await club.ann.click(menus, label="Back")
    await club.ann.click(menus, label="Play")
    assert (club.round().rules.game, club.round().rules.tunnel) == ("shichi_narabe", True)
    assert club.sql("SELECT level FROM seats ORDER BY seat") == [(None,), *[("hard",)] * 4]


async def test_choosing_teams_brings_enough_cpus_for_them(club):
    menus = await tapped(club, club.ann, "More", "Other games and levels", "House rules")
    await club.pick(club.ann, menus, "teams", "true")
    for _ in range(2):
        await club.ann.click(menus, label="Back")
    await club.ann.click(menus, label="Play")
    assert (club.round().rules.teams, club.round().players) == (True, 4)


async def test_in_a_direct_message_the_card_offers_only_what_works_there(club):
    user = club.ann.user
    card = (await user.slash("fantan help")).response
    await user.click(card, label="Play with friends")
    assert labels(card.components) == ["Home"]
    await user.click(card, label="Home")
    await user.click(card, label="More")
    assert labels(card.components) == ["Other games and levels", "My stats", "My data", "Home"]


async def test_a_table_that_is_not_dealt_is_a_link_and_no_button(club):
    lobby = (await club.slash(club.ann, "host")).response
    card = (await club.slash(club.ann, "help")).response
    assert f"/{club.channel.id}/{lobby.id} · not dealt yet" in text(card)
    assert labels(card.components)[0] == "Play"
