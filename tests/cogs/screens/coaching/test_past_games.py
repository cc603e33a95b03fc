"""My games."""

from bot.coaching import service
from bot.cpu import expert
from tests.support.club import private_answer, text
from tests.support.payloads import labels, walk
from tests.support.tournaments import claim


async def my_games(club, person, channel=None):
    return (await person.click((await club.slash(person, "help", channel)).response, label="My games")).response


def listed(message):
    options = [option for part in walk(message.components) for option in part.get("options", ())]
    return [(option["value"], option["label"], option["description"]) for option in options]


async def test_games_from_every_chat_are_listed_with_rivals_and_open_in_review_for_their_player_only(club):
    await club.resign(club.ann, private=True, level="hard")
    await club.pair()
    await club.turn(club.ann, club.bob)
    await club.slash(club.bob, "leave")
    await claim(club, club.ann)
    await club.slash(club.ann, "start")
    await club.slash(club.ann, "leave")  # with no move made
    await club.slash(club.ann, "start")

    other = club.env.create_guild("Other")
    there, ann_there = other.create_text_channel("there"), other.add_member(club.ann.user)
    games = await my_games(club, ann_there, there)
    assert listed(games) == [
        ("2", "Won · Bob", "#2 · 1 Jan 2026 · Fan-Tan"),
        ("1", "Lost · 🦊 Ember (hard)", "#1 · 1 Jan 2026 · Fan-Tan · Private game"),
    ]
    assert "**Ann** resigned after move 2" in private_answer(await club.pick(ann_there, games, "past", "1"))
    assert "**Ann**" in private_answer(await club.pick(ann_there, games, "past", "2"))

    stranger = other.add_member(club.env.create_user("stranger"))
    card = await my_games(club, stranger, there)
    assert listed(card) == []
    for game, reason in ("1", "do not have a seat"), ("2", "cannot be found"):
        for button, values in ("ft:past", [game]), (f"ft:record:{game}", None), (f"ft:position:{game}:1:1", None):
            assert reason in private_answer(await club.press(stranger, card, button, values))
    assert "once the game or round is over" in private_answer(await club.press(ann_there, games, "ft:past", ["4"]))


async def test_the_personal_page_leads_to_ones_own_games_page_by_page(club, monkeypatch):
    monkeypatch.setattr(service, "PAGE_SIZE", 2)
    for _ in range(3):
        await club.resign(club.ann)
    assert labels((await club.slash(club.bob, "stats", player=club.ann)).response.components) == ["All figures"]
    page = (await club.slash(club.ann, "stats", player=club.ann)).response
    assert listed((await club.bob.click(page, label="My games")).response) == []
    games = (await club.ann.click(page, label="My games")).response
    assert games.ephemeral
    assert ([game for game, *_ in listed(games)], labels(games.components)) == (["3", "2"], ["Older", "Home"])
    await club.ann.click(games, label="Older")
    assert ([game for game, *_ in listed(games)], labels(games.components)) == (["1"], ["Newer", "Home"])


async def test_like_games_differ_by_a_number_which_is_the_persons_own_and_never_changes(club, monkeypatch):
    monkeypatch.setattr(service, "PAGE_SIZE", 2)
    await club.resign(club.bob)
    await club.resign(club.ann)
    first = listed(await my_games(club, club.ann))
    for _ in range(2):
        await club.resign(club.ann)
    games = await my_games(club, club.ann)
    newest = listed(games)
    await club.ann.click(games, label="Older")
    assert listed(games) == first
    assert [about for *_, about in newest + first] == [f"#{number} · 1 Jan 2026 · Fan-Tan" for number in (3, 2, 1)]


async def test_without_the_expert_a_past_game_opens_as_its_result_and_record(club, monkeypatch):
    await club.resign(club.ann)
    expert.loader.allow(False)
    shown = (await club.pick(club.ann, await my_games(club, club.ann), "past", "1")).response
    assert "**Ann** resigned" in text(shown)
    assert labels(shown.components) == ["Record"]


async def test_a_match_given_up_at_a_new_deal_is_reviewed_from_the_round_before(club):
    await club.slash(club.ann, "start", rounds=3)
    while club.game("round_number") < 3:  # Ann leads the third round
        await club.finish_round(club.ann)
        await club.click(club.ann, club.hand(club.ann), "next")
    await club.slash(club.ann, "leave")
    assert club.round().history == ()
    assert "round 2 of 3" in private_answer(await club.ann.click(club.board(), label="Review"))
    assert "round 2 of 3" in private_answer(await club.pick(club.ann, await my_games(club, club.ann), "past", "1"))
