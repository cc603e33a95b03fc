"""Every column of the schema is listed here, with what the download and the erasure do with it.

A new table or column fails `test_every_column_is_listed` until it is added. The other test holds the list to what the
real bot does, so a new table also needs a row in `a_full_life`.
"""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime
from typing import NamedTuple

import pytest

from bot.coaching.puzzles import bank, puzzle
from bot.cpu.levels import Level
from bot.game.records import to_record
from bot.tables.occasions import PERSONAL_KINDS
from bot.tables.table import Caller
from cogs import buttons
from db.community import privacy
from db.models import metadata
from tests.support.daily import slip
from tests.support.puzzles import miss, solve
from tests.support.tournaments import beat, moderate, tournament, win_by_claim

DELETED = "the whole row"
SEATED = "IN (SELECT game_id FROM seats WHERE user_id = :me)"
ALONE_KINDS = ("solo", "private", "daily", "practice", "puzzle", "duplicate")
ALONE = f"kind IN {ALONE_KINDS}"
ALONE_IN_GAME = f"game_id IN (SELECT id FROM games WHERE {ALONE})"
IN_FORCE = "action IN ('hide', 'bar') AND NOT undone"


class Rows(NamedTuple):
    """Some rows of a table that are about a person. Columns are separated by spaces."""

    table: str
    where: str
    #: The section of the download that has these rows, and the columns that it gives.
    section: str
    downloaded: str
    #: DELETED, or the columns that an erasure clears. The others stay as they are.
    erased: str
    #: The columns that are left out of the download, by reason.
    own_id: str = ""
    other_peoples: str = ""
    secret_cards: str = ""
    not_about_them: str = ""
    #: Columns that the download gives in part or in another form, which `assert_the_rest_is_downloaded` checks.
    reshaped: str = ""

    @property
    def columns(self):
        return " ".join((self.downloaded, *self[5:])).split()


def own(table, columns):
    return Rows(table, "user_id = :me", table, f"user_id {columns}", DELETED)


GAME = {
    "section": "games",
    "downloaded": "guild_id channel_id parent_id kind options ending day practice hinted language created_at pot"
    " round_number rounds_played first_move invite_only series opener tournament_id stage table_number difficulty",
    "reshaped": "id host_id record script unchosen mistakes",
    "own_id": "slot",
    # A rival's move that was not tapped may have been their only legal one.
    "secret_cards": "suits taps own_moves decided",
    "not_about_them": "version stale due_at clock_from board_id ping_id pinged tokens_only threaded without_emojis"
    " teams_optional previous delivery paused reopened revised anyone_deals",
}
SEAT = {
    "section": "games",
    "downloaded": "game_id seat user_id level rival away quit wants_end open timeouts total rounds_won ready newcomer"
    " rounds_won_away last_score usual_seat series_wins arrival",
    "reshaped": "report",
}
ACTION = {"downloaded": "guild_id action subject done_at undone by_manager", "not_about_them": "id"}
ABOUT = ACTION | {"section": "moderation_about_you", "own_id": "user_id", "other_peoples": "moderator_id undone_by"}
INVITATION = {"downloaded": "quiet_until withdrawn", "erased": DELETED}
ROUND = {"section": "rounds", "downloaded": "game_id number record finished_at"}
MARK = {"section": "marks", "downloaded": "guild_id user_id mark"}
EVENT = "guild_id channel_id name format options level rounds window language"

PERSONAL = [
    own("players", "guild_id name"),
    own("preferences", "choices"),
    own("guests", "game_id role barred name usual_seat series_wins queued_at"),
    own("table_alerts", "guild_id ignored pinged_at last_game"),
    own("regulars", "schedule_id missed"),
    own("role_holders", "guild_id role_id confirmed"),
    own("fresh_starts", "game_id"),
    own("dailies", "day game_id guild_id streak forgiven won held lives"),
    own("feats", "game_id edition names remark told"),
    own("puzzle_progress", "rating change answers run best_run misses"),
    own("puzzles_seen", "puzzle"),
    own("slips", "game_id due_at"),
    own(
        "results",
        "game_id guild_id finished_at place players hinted level chips rating rating_change provisional drawn game void"
        " among_people season rating_note win_number level_wins total own_rounds own_rounds_won",
    ),
    own(
        "standings",
        "guild_id period games wins streak best_streak rounds rounds_won rated_games daily_day daily_streak days_played"
        " days_won daily_forgiven puzzle_run chips mu sigma rating_order",
    ),
    Rows("games", f"id {SEATED} AND {ALONE}", erased=DELETED, **GAME),
    Rows("games", f"id {SEATED} AND NOT {ALONE} AND host_id = :me", erased="host_id", **GAME),
    Rows("seats", f"user_id = :me AND {ALONE_IN_GAME}", erased=DELETED, **SEAT),
    Rows("seats", f"user_id = :me AND NOT {ALONE_IN_GAME}", erased="user_id report newcomer", **SEAT),
    Rows("rounds", f"game_id {SEATED} AND {ALONE_IN_GAME}", erased=DELETED, **ROUND),
    Rows("rounds", f"game_id {SEATED} AND NOT {ALONE_IN_GAME}", erased="", **ROUND),
    Rows("shares", f"game_id {SEATED}", "shares", "game_id part", DELETED, reshaped="channel_id"),
    Rows("marks", "user_id = :me AND mark IN ('hide', 'bar')", erased="", **MARK),
    Rows("marks", "user_id = :me AND mark NOT IN ('hide', 'bar')", erased=DELETED, **MARK),
    Rows("moderations", f"user_id = :me AND {IN_FORCE}", erased="", **ABOUT),
    Rows("moderations", f"user_id = :me AND NOT ({IN_FORCE})", erased="user_id", **ABOUT),
    Rows(
        "moderations",
        "moderator_id = :me AND undone_by = :me",
        "moderation_by_you",
        erased="moderator_id undone_by",
        own_id="moderator_id undone_by",
        other_peoples="user_id",
        **ACTION,
    ),
    Rows(
        "invitations", "user_id = :me", "invitations_sent", own_id="user_id", other_peoples="invited_id", **INVITATION
    ),
    Rows(
        "invitations",
        "invited_id = :me",
        "invitations_received",
        own_id="invited_id",
        other_peoples="user_id",
        **INVITATION,
    ),
    Rows(
        "entries",
        "user_id = :me",
        "entries",
        "tournament_id number active removed place barred wants_end",
        "user_id",
        own_id="user_id",
        secret_cards="suits",
        not_about_them="trace",
    ),
    Rows(
        "bouts",
        "(tournament_id, entry) IN (SELECT tournament_id, number FROM entries WHERE user_id = :me)",
        "bouts",
        "tournament_id stage table_number seat done score",
        "",
        not_about_them="entry summons_id",
    ),
    Rows(
        "tournaments",
        "organiser_id = :me",
        "tournaments_organised",
        f"{EVENT} state created_at finished_at",
        "organiser_id",
        own_id="organiser_id",
        secret_cards="deals",
        not_about_them="id version stage table_size scheduled stale clock_from notice_id slot due_at"
        " schedule_id reminded announced crowns minute weekday",
    ),
    Rows(
        "schedules",
        "organiser_id = :me",
        "series_organised",
        f"{EVENT} repeat weekday minute",
        "organiser_id",
        own_id="organiser_id",
        not_about_them="id parent_id paused missed starts_at due_at clock_from",
    ),
]
IMPERSONAL = {
    "servers": "guild_id options greeted policy removed_at season daily_channel_id daily_posted timezone"
    " champion_role_id made_role_id language greet_by",
    "last_tables": "channel_id game_id",
    "heartbeats": "shards shard_count seen_at",
    "outages": "shards began ended",
    "server_outages": "guild_id began ended",
}
#: What changes because a lobby closes, a message is drawn again, or a write in flight is stopped.
SIDE_EFFECTS = {"open", "version", "stale", "delivery"}


def test_every_column_is_listed():
    listed = [(rows.table, rows.columns) for rows in PERSONAL]
    listed += [(table, columns.split()) for table, columns in IMPERSONAL.items()]
    assert {table for table, _ in listed} == set(metadata.tables)
    for table, columns in listed:
        assert sorted(columns) == sorted(metadata.tables[table].c.keys()), table


def test_the_erasure_knows_each_table_and_kind_of_game_that_is_one_persons():
    own_tables = {rows.table for rows in PERSONAL if (rows.where, rows.erased) == ("user_id = :me", DELETED)}
    assert own_tables - {"role_holders", "invitations"} == {table.name for table in privacy._PERSONAL}
    assert set(ALONE_KINDS) == set(PERSONAL_KINDS)


def test_a_column_that_names_a_person_is_erased_unless_it_is_for_a_bar_or_a_hiding():
    for rows in PERSONAL:
        if rows.erased != DELETED and "'bar')" not in rows.where.replace(f"NOT ({IN_FORCE})", ""):
            naming = {*rows.own_id.split(), *{"user_id"}.intersection(rows.downloaded.split())} - {"slot"}
            assert naming <= set(rows.erased.split()), rows.table


async def slip_up(club):
    """Ann loses a private game by the wrong card, so that her seat holds a puzzle."""
    position = next(one for one in map(bank.by_id, bank.listings()) if one.position.turn == 0).position
    await club.slash(club.ann, "start", level="expert", private=True)
    with club.env._bot_scope():
        await club.env.bot.services.tables.change(club.game("id"), lambda table: table.with_stage(round=position))
    await club.slash(club.ann, "hand")
    await miss(club, club.ann)
    await club.finish(club.ann)


async def a_full_life(club):
    """Ann leaves a row in every table that can hold one about a person."""
    ann, bob, mod = club.ann, club.bob, club.member("Mod", manage_guild=True)
    await club.prefer(ann, deck="two")
    await club.table(ann, bob)
    await club.finish(ann, bob, level=Level.EASY)
    steps = [step for step, position in enumerate(club.round().positions(), 1) if len(position.legal_moves()) > 1]
    for step, person, channel in (steps[0], ann, club.channel), (steps[1], bob, club.guild.create_text_channel("far")):
        card = (await club.slash(person, "help", channel=channel)).response
        await club.press(person, card, buttons.share_position.id(club.game("id"), 1, step))
    await beat(club, ann, bob)
    await club.click(ann, club.board(), "afresh")
    await slip_up(club)
    await club.slash(ann, "daily")
    await slip(club, ann)
    await club.slash(ann, "leave")
    await club.slash(ann, "puzzle")
    await solve(club, ann)
    await club.click(ann, club.hand(ann), "pose")
    await club.slash(ann, "puzzle")
    boss = Caller(mod.id, "", club.guild.id, club.channel.id, manager=True)
    await club.env.bot.services.servers.set(boss, champion_role_id=club.guild.create_role("Champion").id)
    await tournament(club, [ann, bob], rounds=1)
    await win_by_claim(club, ann, bob)
    notice = (await club.slash(ann, "tournament", time="20:00", repeat="weekly", play=False)).response
    await club.click(ann, notice, "regular")
    await club.click(ann, notice, "drop")
    await club.press(ann, notice, buttons.alerts.id(True))
    await club.table(bob, deal=False)
    await club.env.advance_time(21)
    await club.slash(ann, "challenge", player=club.member("Cy"))
    await club.slash(club.member("Di"), "challenge", player=ann)
    for moderator, person in (ann, bob), (mod, ann):
        await moderate(club, moderator, "hide", person)
        await moderate(club, moderator, "undo", club.sql("SELECT max(id) FROM moderations")[0][0])
    club.env.inject_error("DELETE", "*/roles/*", status=503)  # so that she keeps the role for now
    await moderate(club, mod, "hide", ann)


def select(club, table, where="1", **values):
    with closing(sqlite3.connect(club.path)) as connection:
        connection.row_factory = sqlite3.Row
        return [dict(row) for row in connection.execute(f"SELECT * FROM {table} WHERE {where}", values)]


def says(shown, stored):
    """Whether a value in the download is a stored one, as it is or written for people to read."""
    if not isinstance(shown, str) or not isinstance(stored, int | float):
        parsed = isinstance(shown, dict | list) and isinstance(stored, str)
        return shown == (json.loads(stored) if parsed else stored) or (shown, stored) == (None, 0)
    if shown.isdecimal():
        return int(shown) == stored
    if "T" in shown:
        return shown == datetime.fromtimestamp(stored, UTC).isoformat(timespec="seconds")
    return date.fromisoformat(shown).toordinal() == stored


def assert_the_rest_is_downloaded(club, data):
    """Cards and moves, but none of a round in play, and no puzzle's solution."""
    games, file = {row["game_id"]: row for row in data["games"]}, json.dumps(data)
    records = {row["game_id"]: row for name in ("rounds", "unfinished_rounds", "puzzles") for row in data[name]}
    theirs = select(club, "games", f"id {SEATED}", me=club.ann.id)
    assert {bool(game["ending"]) for game in theirs if game["script"]} == {True, False}
    for game in theirs:
        over, shown = game["ending"] and game["record"], records.get(game["id"], {})
        assert shown.get("record") == (json.loads(game["record"]) if over else None)
        assert games[game["id"]]["hosted"] == (game["host_id"] == club.ann.id)
        assert games[game["id"]]["unchosen"] == (game["unchosen"] if game["ending"] else None)
        assert len(games[game["id"]]["mistakes"] or ()) == len((game["mistakes"] or "").split())
        if script := json.loads(game["script"] or "{}"):
            assert shown.get("script") == (
                {key: script[key] for key in ("source", "number", "counts")} if over else None
            )
            assert script["lines"][0] not in file
    slips = 0
    for seat in select(club, "seats", "user_id = :me AND report IS NOT NULL", me=club.ann.id):
        report = json.loads(seat["report"])
        slips += bool(report["puzzle"])
        position = report["puzzle"] and to_record(puzzle.loads(report["puzzle"]).position)
        assert games[seat["game_id"]]["report"] == report | {"puzzle": position}
    assert slips
    here = str(club.channel.id)
    assert {row["part"]: row["channel_id"] for row in data["shares"]} == {"1 2": here, "1 4": None, "result": here}


def holding(club, trace):
    """The columns in which some text occurs, even inside a longer value."""
    found = (
        (table, column, value)
        for table in metadata.tables
        for row in select(club, table)
        for column, value in row.items()
    )
    return {f"{table}.{column}" for table, column, value in found if str(trace) in str(value)}


@pytest.mark.slow
async def test_the_download_and_the_erasure_do_with_each_column_what_is_listed(club):
    club.ann = me = club.member("Zebulon", manage_messages=True)
    await a_full_life(club)
    before = [select(club, rows.table, rows.where, me=me.id) for rows in PERSONAL]
    listed = {f"{rows.table}.{column}" for rows in PERSONAL for column in rows.columns}
    no_id = {f"{rows.table}.{column}" for rows in PERSONAL for column in rows.not_about_them.split()}
    assert "games.slot" in holding(club, me.id)
    assert holding(club, me.id) | holding(club, "Zebulon") <= listed - no_id

    page = (await club.slash(me, "privacy")).response
    data = json.loads(club.file((await me.click(page, label="Download my data")).response))
    for rows, stored in zip(PERSONAL, before, strict=True):
        assert stored, f"a_full_life leaves no row in {rows.table} where {rows.where}"
        for row in stored:
            columns = rows.downloaded.split()
            assert any(all(says(shown[one], row[one]) for one in columns) for shown in data[rows.section]), row
    assert_the_rest_is_downloaded(club, data)
    assert str(club.bob.id) not in json.dumps(data)

    await club.press(me, page, f"ft:erase:{me.id}")
    for rows, stored in zip(PERSONAL, before, strict=True):
        key, cleared = metadata.tables[rows.table].primary_key.columns.keys(), rows.erased.split()
        for row in stored:
            now = select(club, rows.table, " AND ".join(f"{one} = :{one}" for one in key), **row)
            if rows.erased == DELETED:
                assert now == [], rows.table
            elif rows.table == "games" and row["ending"] is None:  # closed, since its host has gone
                assert now[0]["host_id"] is None
            else:
                changed = {one for one in row if now[0][one] != row[one]} - SIDE_EFFECTS
                assert changed == {one for one in cleared if row[one]}, rows.table
        if rows.erased != DELETED:
            assert all(any(row[one] for row in stored) for one in cleared), f"{rows.table} had nothing to clear"
    assert holding(club, "Zebulon") == set()
    assert holding(club, me.id) == {"marks.user_id", "moderations.user_id"}
