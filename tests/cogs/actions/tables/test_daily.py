import asyncio
import random
import re

import pytest

from bot.cpu.daily import daily_deal
from bot.cpu.levels import Level, choose
from bot.cpu.review import review
from bot.tables.store import write_record
from bot.tables.table import Caller
from tests.support.club import DAY, private_answer, text
from tests.support.daily import losing_cards, play_daily, slip
from tests.support.games import face_of
from tests.support.payloads import enabled_moves, labels, move_buttons
from tests.support.tournaments import moderate


@pytest.mark.slow
async def test_the_daily_deal_is_private_winnable_and_shared_without_spoilers(club):
    await club.slash(club.ann, "start")
    public = [message.id for message in club.messages() if not message.ephemeral]
    hand = (await club.slash(club.ann, "daily")).response
    assert "Finish your first attempt" in private_answer(await club.press(club.ann, hand, "ft:share:2026-01-01"))
    await club.finish(club.ann, level=Level.EXPERT, every_tap=True)
    assert "You won" in text(hand)
    assert [message.id for message in club.messages() if not message.ephemeral] == public
    assert "do not have a seat" in private_answer(await club.press(club.bob, club.boards()[0], "ft:review:2:1:0:open"))

    shared = (await club.ann.click(hand, label="Share")).response
    assert not shared.ephemeral
    assert shared.content == "🃏 Fan-Tan daily 1 Jan 2026 · **Ann**: won · streak 1 day\n✅✅✅✅✅ · ❤️❤️❤️ · moderate"
    assert "🥇 **Ann** · won" in private_answer(await club.ann.click(hand, label="Results"))
    assert club.game("ending", 1) is None
    assert "Daily deal for 1 Jan 2026" in private_answer(await club.bob.click(shared, label="Play"))


@pytest.mark.slow
async def test_everyone_meets_the_same_deal_and_the_same_answers(club):
    for person in club.ann, club.bob:
        await play_daily(club, person, 3)
    assert club.round(1) == club.round(2)
    held = review(club.round(), 0).moves_held
    own_moves = [number for number, turn in enumerate(club.round().history, 1) if turn.seat == 0]
    assert f"lost on move {own_moves[held]}." in text(club.hand(club.bob))
    assert club.sql("SELECT won, held FROM dailies") == [(0, held)] * 2


async def test_only_the_first_attempt_counts_across_servers(club):
    other = club.env.create_guild("Other")
    there, ann_there = other.create_text_channel("there"), other.add_member(club.ann.user)
    await club.slash(club.ann, "daily")
    await club.turn(club.ann, level=Level.EXPERT)
    assert len(move_buttons((await club.slash(ann_there, "daily", channel=there)).response.components)) == 26
    await club.slash(ann_there, "leave", channel=there)

    result = (await club.slash(ann_there, "daily", channel=there)).response
    assert "practice" in private_answer(await ann_there.click(result, label="Practise"))
    await club.finish(ann_there, level=Level.EXPERT, channel=there)
    assert "First attempt: stopped on move 3." in text(club.hand(ann_there, there))
    assert club.sql("SELECT guild_id, won, held FROM dailies") == [(club.guild.id, 0, 1)]
    assert "Nobody here" in text((await club.slash(ann_there, "stats", channel=there, by="today")).response)


@pytest.mark.slow
async def test_midnight_and_a_restart_in_mid_game_lose_nothing(club):
    await club.env.advance_time(DAY - 60)
    await club.slash(club.ann, "daily")
    await club.turn(club.ann, level=Level.EXPERT)
    await club.env.advance_time(120)
    await club.restart()
    assert "1 Jan 2026" in private_answer(await club.slash(club.ann, "hand"))
    await club.finish(club.ann, level=Level.EXPERT)
    assert "2 Jan 2026" in private_answer(await club.slash(club.ann, "daily"))
    assert club.sql("SELECT streak, won FROM dailies ORDER BY day") == [(1, 1), (2, None)]
    assert club.round(1).dealt != club.round(2).dealt


@pytest.mark.slow
async def test_a_streak_counts_days_played_and_lapses_once_two_are_missed(club):
    async def streaks(**options):
        return text((await club.slash(club.bob, "stats", by="daily", **options)).response)

    await club.env.advance_time(29 * DAY)
    for _ in range(3):
        await club.slash(club.ann, "daily")
        await club.slash(club.ann, "leave")
        await club.env.advance_time(DAY)
    assert "**Ann** · 3 days" in await streaks()
    assert "**Ann** · 1 day" in await streaks(period="month")
    await club.env.advance_time(DAY)
    assert "**Ann** · 3 days" in await streaks()
    await club.env.advance_time(DAY)
    assert "Nobody here" in await streaks()
    await club.slash(club.ann, "daily")
    assert "· 1 day" in await streaks()


@pytest.mark.slow
async def test_every_button_keeps_its_own_day_past_midnight(club):
    result = await play_daily(club, club.ann, 3)
    assert f"(<t:{round(club.env.now().timestamp()) // DAY * DAY + DAY}:R>" in text(result)
    await club.env.advance_time(DAY)
    table = private_answer(await club.ann.click(result, label="Results"))
    assert "Daily deal for 1 Jan 2026" in table
    assert "**Ann** · lost on move" in table

    assert "1 Jan 2026 · practice" in private_answer(await club.ann.click(result, label="Practise"))
    await club.finish(club.ann, level=Level.EXPERT)
    assert club.sql("SELECT count(*) FROM dailies") == [(1,)]
    practice = club.hand(club.ann)
    assert "Nobody let a sure win go" in private_answer(await club.ann.click(practice, label="Review"))
    assert "**Ann** slipped" in private_answer(await club.ann.click(practice, label="Review first attempt"))


async def test_an_unfinished_old_deal_hides_nothing_and_keeps_the_streak(club):
    await club.slash(club.ann, "daily")
    await club.env.advance_time(DAY)
    today = private_answer(await club.slash(club.ann, "daily"))
    assert "Daily deal for 2 Jan 2026" in today
    assert "Your deal of 1 Jan 2026 is unfinished" in today
    assert club.sql("SELECT streak FROM dailies ORDER BY day") == [(1,), (2,)]
    choices = labels((await club.slash(club.ann, "hand")).response.components)
    assert choices == ["1. Daily deal for 1 Jan 2026", "2. Daily deal for 2 Jan 2026"]


async def test_finish_is_offered_once_every_choice_wins_and_share_comes_back_with_the_command(club):
    await club.slash(club.ann, "daily")
    assert "can still change" in private_answer(await club.press(club.ann, club.hand(club.ann), "ft:finish:1"))
    while "Finish now" not in labels(club.hand(club.ann).components):
        await club.turn(club.ann, level=Level.EXPERT)
    await club.ann.click(club.hand(club.ann), label="Finish now")
    assert (club.game("ending"), club.round().winner) == ("played", 0)
    assert "Share" in labels((await club.slash(club.ann, "daily")).response.components)


@pytest.mark.slow
async def test_a_losing_card_is_taken_back_for_one_life_however_often_it_is_tapped(club):
    hand = (await club.slash(club.ann, "daily")).response
    assert "moderate · ❤️❤️❤️" in text(hand)
    card = await slip(club, club.ann)
    position = club.round()
    assert (position.turn, card in position.hands[0]) == (0, True)
    assert re.search(
        rf"❤️❤️🤍[^💔]*💔 \w+.{face_of(card)} would lose\. You get it back, and it costs a life\. \S", text(hand)
    )
    assert set(enabled_moves(hand.components)) == {str(move) for move in position.legal_moves() if move != card}

    await club.restart()
    await club.press(club.ann, hand, f"ft:move:1:0:1:{len(position.history)}:{card}")
    assert "cost you a life already" in text(hand)
    assert ("❤️❤️🤍" in text(hand), club.round()) == (True, position)
    await club.finish(club.ann, level=Level.EXPERT)
    assert "First attempt: won ❤️❤️🤍." in text(hand)
    assert "never let it go" not in text(hand)
    reviewed = private_answer(await club.ann.click(hand, label="Review"))
    assert f"taken back for a life on move {len(position.history) + 1}." in reviewed
    assert "Nobody let" not in reviewed


@pytest.mark.slow
async def test_the_third_life_ends_the_attempt_and_results_rank_by_lives(club):
    cy, di = club.member("Cy"), club.member("Di")
    lost = await play_daily(club, club.ann, 3)
    assert (club.game("ending"), club.round().winner) == ("played", 1)
    assert re.match(r"### Out of lives\n.*\n\n💔 .* took your last life\. .* would have kept the win\.\n", text(lost))
    assert not lost.attachments
    for person, slips in (club.bob, 2), (cy, 0), (di, 1):
        won = await play_daily(club, person, slips)
    results = private_answer(await di.click(won, label="Results"))
    assert "🥇 **Cy** · won ❤️❤️❤️\n🥈 **Di** · won ❤️❤️🤍 ◂\n🥉 **Bob** · won ❤️🤍🤍\n`4` **Ann** · lost" in results

    for person, result, pattern in (di, won, "✅*🟥✅* · ❤️❤️🤍"), (club.ann, lost, "[✅🟥]*🟥⬜* · 🤍🤍🤍"):
        line = (await person.click(result, label="Share")).response.content.splitlines()[1]
        assert re.fullmatch(f"{pattern} · moderate", line)
        assert len(line.partition(" ")[0]) == 5


async def test_a_resigned_attempt_shares_the_lives_that_it_had_even_from_a_practice(club):
    await club.slash(club.ann, "daily")
    await slip(club, club.ann)
    await club.slash(club.ann, "leave")
    await club.click(club.ann, club.hand(club.ann), "practise")
    await club.slash(club.ann, "leave")
    shared = (await club.ann.click(club.hand(club.ann), label="Share first attempt")).response.content
    assert re.search(r"stopped on move \d+ · streak 1 day\n.{5} · ❤️❤️🤍", shared)


async def test_people_who_ask_for_a_new_days_deal_together_take_one_search_thread(club, monkeypatch):
    pool, searching, most = club.env.bot.services.tables.expert_pool, [], []
    search = pool.search

    async def counted(work, *args, **options):
        searching.append(work)
        await asyncio.sleep(0.05)
        most.append(searching.count(daily_deal))
        try:
            return await search(work, *args, **options)
        finally:
            searching.remove(work)

    monkeypatch.setattr(pool, "search", counted)
    callers = [Caller(one.id, "", club.guild.id, club.channel.id) for one in (club.ann, club.bob)]
    first, second = await asyncio.gather(*map(club.env.bot.services.new_games.daily, callers))
    assert (max(most), first.round) == (1, second.round)


async def test_a_day_that_was_begun_keeps_its_deal_however_deals_are_chosen_later(club, monkeypatch):
    await club.slash(club.ann, "daily")
    await club.turn(club.ann, level=Level.EXPERT)
    club.sql("UPDATE games SET difficulty = NULL")  # as an older release stored it
    await club.restart()
    monkeypatch.setattr("bot.tables.new_games.daily_deal", None)
    assert "Daily deal for 1 Jan 2026 · ❤️❤️❤️" in private_answer(await club.slash(club.bob, "daily"))
    assert club.round(2) == club.round(1).before(0)


async def test_an_attempt_whose_win_went_before_there_were_lives_loses_none(club):
    await club.slash(club.ann, "daily")
    while not (cards := losing_cards(club.round())):
        await club.turn(club.ann, level=Level.EXPERT)
    thrown = club.round().play(cards[0])
    thrown = thrown.play(choose(Level.EXPERT, thrown.view(), random.Random(0)))
    club.sql("UPDATE games SET record = ?", write_record(thrown))
    await club.restart()
    await club.slash(club.ann, "daily")
    await club.finish(club.ann)
    assert (club.game("mistakes"), club.sql("SELECT won, lives FROM dailies")) == ("", [(0, 0)])


async def test_leave_asks_which_game_when_the_daily_has_been_opened_beside_another(club):
    other = club.guild.create_text_channel("other")
    await club.slash(club.ann, "daily")
    await club.slash(club.ann, "start", channel=other)
    await club.slash(club.ann, "daily", channel=other)
    question = (await club.slash(club.ann, "leave", channel=other)).response
    assert club.sql("SELECT ending FROM games") == [(None,), (None,)]
    await club.ann.click(question, label="1. Daily deal for 1 Jan 2026")
    assert club.sql("SELECT ending FROM games ORDER BY id") == [("forfeited",), (None,)]


async def test_results_in_a_direct_message_show_ones_own(club):
    user = club.ann.user
    await user.slash("fantan daily")
    result = (await user.slash("fantan leave")).response
    assert "Streak: 1 day" in private_answer(await user.click(result, label="Results"))


async def test_a_deal_that_a_moderator_stops_is_not_won(club):
    await club.slash(club.ann, "daily")
    await club.turn(club.ann)
    await moderate(club, club.member("Mod", manage_messages=True), "end", 1)
    assert club.sql("SELECT won FROM dailies") == [(0,)]
    assert club.sql("SELECT max(days_won) FROM standings") == [(0,)]
