"""Who is named where. Hidden and erased people are named in no results, though a table names those who sit at it."""

import ast
from collections import defaultdict
from pathlib import Path

import pytest

import cogs
from bot import limits
from bot.stats.rankings import RANKINGS
from tests.support import payloads
from tests.support.club import DAY, text
from tests.support.tournaments import beat, moderate, tournament, win_by_claim

COGS = Path(cogs.__file__).parent
STARTS_PLAY = ("daily", "enter", "solve")
#: The files that may write a mention, and why that is not a result.
MAY_MENTION = {
    "actions/community/moderation.py": "a moderator's question",
    "screens/community/moderation.py": "a moderator's log",
    "actions/tables/lobby.py": "tells someone that they were removed",
    "actions/tournaments.py": "tells someone that they were removed",
    "screens/tables/alerts.py": "those who asked to hear of tables",
    "screens/tables/board.py": "the turn ping",
    "screens/tables/lobby.py": "the host's ping",
    "screens/tables/invitations.py": "an invitation",
    "screens/tournaments.py": "calls to play, and `Tournament.winners`",
}
#: The files that may read a name that has not been through `shown_name`.
MAY_READ = {
    "screens/common/names.py": "`shown_name` itself",
    "actions/tournaments.py": "asks about the person whom the organiser has just picked",
    "delivery/announcer.py": "takes the names out for AutoMod",
}


def files_with(wanted):
    trees = {path.relative_to(COGS).as_posix(): ast.parse(path.read_bytes()) for path in COGS.rglob("*.py")}
    return {name for name, tree in trees.items() if any(map(wanted, ast.walk(tree)))}


@pytest.mark.slow
def test_no_other_file_reads_a_stored_name_or_writes_a_mention():
    def reads(node):
        return isinstance(node, ast.Attribute) and node.attr in ("stored_name", "name_of", "names")

    def mentions(node):
        return isinstance(node, ast.Constant) and "<@" in str(node.value).replace("<@&", "")

    assert files_with(reads) == set(MAY_READ)
    assert files_with(mentions) == set(MAY_MENTION)


def all_of(club, message):
    """Everything in a message that could name someone: its text, controls, pings and any CSV file."""
    files = [club.file(message).decode() for one in message.attachments if one.filename.endswith(".csv")]
    return f"{text(message)} {message.components} {message._message.ping_user_ids} {files}"


async def crawl(club, visitor, messages):
    """Press every button that can be reached from these messages, and return all that was shown, by action."""
    seen, waiting, found = defaultdict(str), [], set()

    def look_at(action, message):
        seen[action] += all_of(club, message)
        ids = {part.get("custom_id") for part in payloads.walk(message.components) if part["type"] == 2}
        waiting.extend((message, custom_id) for custom_id in sorted(ids - found - {None}))
        found.update(ids)

    for message in messages:
        look_at("first", message)
    while waiting:
        message, custom_id = waiting.pop()
        if (action := custom_id.split(":")[1]) not in STARTS_PLAY:
            await club.env.advance_time(5)
            look_at(action, (await club.press(visitor, message, custom_id)).response or message)
    return seen


@pytest.mark.slow
@pytest.mark.parametrize("how", ["shown", "hidden", "erased"])
async def test_no_list_of_results_names_someone_who_is_hidden_or_erased(club, how, monkeypatch):
    monkeypatch.setattr(limits, "DOWNLOADS", (1000, 1))
    await club.restart()
    zeb, boss, news = (
        club.member("Zebulon"),
        club.member("Boss", manage_guild=True),
        club.guild.create_text_channel("n"),
    )
    for winner, loser in (zeb, club.ann), (zeb, club.bob), (club.ann, club.bob):
        await beat(club, winner, loser)
    await club.env.advance_time(32 * DAY)
    await club.resign(zeb, scoring="chips")
    await club.slash(zeb, "daily")
    await club.slash(zeb, "leave")
    club.sql("UPDATE standings SET puzzle_run = 3 WHERE user_id = ?", zeb.id)
    finished = await tournament(club, [zeb, club.ann], rounds=1)
    await win_by_claim(club, zeb, club.ann)
    await club.env.advance_time(DAY - 3600)
    waiting = await tournament(club, [zeb, club.ann], start=False)
    await club.env.advance_time(3600)

    if how == "hidden":
        await moderate(club, boss, "hide", zeb)
    if how == "erased":
        await club.press(zeb, waiting, f"ft:erase:{zeb.id}")
    await club.env.advance_time(5)
    await club.press(boss, waiting, "ft:bulletin", [str(news.id)])
    visitor = club.member("Visitor")
    first = [waiting, *club.boards(news), (await visitor.click(finished, label="Standings")).response]
    first += [(await club.slash(visitor, "stats", by=ranking, period="month")).response for ranking in RANKINGS]
    # Nothing is stored about an erased person, so their page has only the name that Discord sent with the request.
    first += [] if how == "erased" else [(await club.slash(visitor, "stats", player=zeb)).response]
    naming = ["Zebulon" in text(message) for message in first]
    seen = await crawl(club, visitor, first)

    if how == "shown":
        assert all(naming[:3]), "the notice, the daily post and the standings"
        assert naming[-1]
        assert {action for action, shown in seen.items() if "Zebulon" in shown} >= {
            "first",
            "stats",
            "csv",
            "standingscsv",
        }
    else:
        assert [action for action, shown in seen.items() if "Zebulon" in shown or str(zeb.id) in shown] == []
    assert sum("Ann" in shown for shown in seen.values()) >= 4


async def test_a_hidden_winner_is_called_to_play_and_named_at_the_table_but_not_honoured(club):
    zeb, mod = club.member("Zebulon"), club.member("Mod", manage_messages=True)
    await moderate(club, mod, "hide", zeb)
    notice = await tournament(club, [zeb], start=False, rounds=1)
    assert "Zebulon" not in text(notice)
    await club.ann.click(notice, label="Join")
    await zeb.click(notice, label="Start")
    assert zeb.id in club.pings()[0]._message.ping_user_ids
    assert "Zebulon" in text(club.boards(club.channel.threads[0])[0])
    await win_by_claim(club, zeb, club.ann)
    post = club.messages()[-1]
    for message in notice, post:
        assert "**Player** wins" in text(message)
        assert "Zebulon" not in all_of(club, message)
        assert str(zeb.id) not in all_of(club, message)
    assert "hid **Zebulon**" in text((await club.slash(mod, "moderate")).response)
    assert "Zebulon" in text((await club.slash(zeb, "stats", player=zeb)).response)


async def test_a_notice_follows_a_hiding_and_its_undoing(club):
    mod, notice = club.member("Mod", manage_messages=True), await tournament(club, [club.ann], start=False)
    await club.bob.click(notice, label="Join")
    await moderate(club, mod, "hide", club.bob)
    await club.env.advance_time(5)
    assert "Bob" not in text(notice)
    await moderate(club, mod, "undo", club.sql("SELECT id FROM moderations")[0][0])
    await club.env.advance_time(5)
    assert "Bob" in text(notice)
