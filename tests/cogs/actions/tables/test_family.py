"""The same people playing again: they are not locked out, and their rules and score come back."""

import pytest

from cogs import buttons
from tests.support.club import private_answer, text
from tests.support.payloads import labels
from tests.support.tournaments import beat, claim, moderate, win_by_claim


@pytest.fixture
def boss(club):
    return club.member("Boss", manage_guild=True)


async def test_an_older_declined_challenge_does_not_bar_a_rematch_once_the_two_have_played(club):
    await club.bob.click((await club.slash(club.ann, "challenge", player=club.bob)).response, label="Decline")
    await beat(club, club.bob, club.ann)
    await club.bob.click((await club.ann.click(club.board(), label="Rematch")).response, label="Accept")
    assert club.round(3).turn is not None


async def test_a_challenge_that_was_taken_down_can_be_made_again_with_no_second_ping(club):
    for _ in range(2):
        await club.click(club.ann, (await club.slash(club.ann, "challenge", player=club.bob)).response, "decline")
    again = (await club.slash(club.ann, "challenge", player=club.bob)).response
    assert "Accept" in labels(again.components)
    assert again._message.ping_user_ids == []


async def test_a_declined_challenge_still_cannot_be_repeated(club):
    await club.bob.click((await club.slash(club.ann, "challenge", player=club.bob)).response, label="Decline")
    assert "not long ago" in private_answer(await club.slash(club.ann, "challenge", player=club.bob))


@pytest.mark.parametrize("command", ["host", "start", "challenge"])
async def test_rounds_can_be_asked_for_where_family_is_the_default(club, boss, command):
    await club.slash(boss, "settings", preset="family")
    await club.slash(club.ann, command, rounds=2)
    assert (await club.env.bot.services.tables.get(1)).options.match.rounds == 2


async def test_partners_give_way_at_a_table_of_two_only_if_nobody_asked_for_them(club, boss):
    await club.slash(boss, "settings", teams=True)
    await club.table(club.ann, club.bob)
    assert not club.round().rules.teams
    await club.table(club.ann, club.bob, teams=True)
    assert club.game("record") is None


async def test_deleting_the_only_allowed_channel_allows_every_channel(club, boss):
    only = club.guild.create_text_channel("only")
    await boss.select((await club.slash(boss, "settings", thread=False)).response, [only], custom_id="ft:channels")
    assert f"<#{only.id}>" in private_answer(await club.slash(club.ann, "host"))
    await club.env.bot.get_channel(only.id).delete()
    await club.env.settle()
    assert "Deal" in labels((await club.slash(club.ann, "host")).response.components)


async def test_same_as_last_time_brings_back_the_channels_rules_and_invites_its_people(club):
    cy = club.member("Cy")
    first = await club.table(club.ann, club.bob, cy, game="sjuan", rounds=2, deal=False)
    assert "Same as last time" not in labels(first.components)
    await club.ann.click(first, label="Deal")
    lobby = (await club.slash(club.bob, "host")).response
    assert "host" in private_answer(await cy.click(lobby, label="Same as last time"))
    await club.bob.click(lobby, label="Same as last time")
    assert club.game("options") == club.game("options", 1)
    assert sorted(club.pings()[-1]._message.ping_user_ids) == [club.ann.id, cy.id]
    elsewhere = await club.slash(cy, "host", channel=club.guild.create_text_channel("other"))
    assert "Same as last time" not in labels(elsewhere.response.components)


@pytest.mark.slow
async def test_a_pair_keep_their_score_between_separate_games_and_a_void_is_taken_out(club, boss):
    await beat(club, club.ann, club.bob)
    assert "together" not in text(club.board())
    await beat(club, club.ann, club.bob)
    assert "**Ann** 2–0 **Bob**" in text(club.board())
    await moderate(club, boss, "void", 1)
    await club.bob.click((await club.ann.click(club.board(), label="Rematch")).response, label="Accept")
    assert "**Ann** 1–0 **Bob**" in text(club.board())
    await win_by_claim(club, club.bob, club.ann)
    assert "Games won: **Ann** 1–1 **Bob**" in text(club.board())
    assert "After 2 games together" in private_answer(await club.ann.click(club.board(), label="Running score"))


@pytest.mark.parametrize("second", [{"scoring": "chips"}, {"game": "sjuan"}])
@pytest.mark.slow
async def test_three_people_keep_a_total_under_one_scoring_or_else_an_average_place(club, second):
    people = [club.ann, club.bob, club.member("Cy")]
    await beat(club, club.ann, club.bob)  # other company, which is not counted
    for rules in {"scoring": "chips"}, second:
        await club.table(*people, **rules)
        for person in people[1:]:
            await club.press(person, club.board(), f"ft:resign:{club.game('id')}")
        await claim(club, club.ann)
    ((chips,),) = club.sql("SELECT sum(chips) FROM results WHERE user_id = ?", club.ann.id)
    figure = f"+{chips} chips" if "scoring" in second else "average place 1"
    page = (await club.ann.click(club.board(), label="Running score")).response
    assert f"After 2 games together\n**Ann** · 2 wins · {figure}\n" in text(page)


@pytest.mark.slow
async def test_a_score_starts_afresh_only_once_all_its_people_agree(club):
    async def ask(person):
        page = (await person.click(club.board(), label="Running score")).response
        await person.click(page, label="Start score afresh")

    for _ in range(2):
        await beat(club, club.ann, club.bob)
    await club.press(club.member("Cy"), club.board(), buttons.fresh_start.id(club.game("id")))
    await ask(club.bob)
    assert "**Bob** asked to start the score afresh (1 of 2)" in text(club.board())
    await beat(club, club.ann, club.bob)
    assert "**Ann** 3–0 **Bob**" in text(club.board())
    for person in club.ann, club.bob:
        await ask(person)
    for _ in range(2):
        await beat(club, club.bob, club.ann)
    assert "**Bob** 2–0 **Ann**" in text(club.board())
    await club.press(club.bob, club.board(), f"ft:erase:{club.bob.id}")
    assert str(club.bob.id) not in club.dump()


async def test_one_round_can_be_asked_for_where_family_is_the_default(club, boss):
    await club.slash(boss, "settings", preset="family")
    await club.slash(club.ann, "host", rounds=1)
    assert (await club.env.bot.services.tables.get(1)).single_round
