"""The schema. Times are seconds since 1970, and days are ordinals. `guild_id` is 0 for the bot's direct messages,
and the negated channel id for any other chat outside a server.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    false,
    text,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
    }
)


def _key(name: str, kind: Any = BigInteger) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _game(*, primary_key: bool = True) -> Column[int]:
    reference = ForeignKey("games.id", ondelete="CASCADE")
    return Column("game_id", BigInteger, reference, primary_key=primary_key, nullable=False)


def _required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def _optional(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind) for name in names]


def _counters(*names: str) -> list[Column[int]]:
    return [Column(name, Integer, nullable=False, server_default="0") for name in names]


def _flags(*names: str) -> list[Column[bool]]:
    return [Column(name, Boolean, nullable=False, server_default=false()) for name in names]


def _partial_index(name: str, column: str, condition: str) -> Index:
    return Index(name, column, sqlite_where=text(condition), postgresql_where=text(condition))


def _unique_where_given(name: str, *columns: str) -> Index:
    given = text(f"{columns[0]} IS NOT NULL")
    return Index(name, *columns, unique=True, sqlite_where=given, postgresql_where=given)


def _id() -> Column[int]:
    return Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True)


def _tournament() -> Column[int]:
    return Column("tournament_id", BigInteger, ForeignKey("tournaments.id", ondelete="CASCADE"), primary_key=True)


#: A lobby, a match in play or a finished one. The round in play is here, so that a move writes one row.
games = Table(
    "games",
    metadata,
    _id(),
    *_required(BigInteger, "guild_id", "channel_id"),
    *_required(Text, "kind", "options"),
    *_required(Integer, "version", "round_number", "rounds_played", "pot"),
    *_required(Boolean, "hinted", "practice"),
    # The public board has yet to show this version.
    *_required(Boolean, "stale"),
    # The latest round in the public record format; null in the lobby.
    Column("record", Text),
    Column("ending", Text),
    Column("host_id", BigInteger),
    Column("day", Integer),
    # A unique name, held while open by a game that must not be opened twice: see `bot.tables.new_games`.
    Column("slot", Text),
    # Every open game has a deadline, and no finished one does.
    Column("due_at", Double),
    # Outages before this time are already allowed for in the deadline.
    *_required(Double, "clock_from", "created_at"),
    # The game is open, and could not be read at the last try. Its deadline is not enforced until it can be.
    *_flags("paused"),
    *_optional(BigInteger, "board_id", "ping_id"),
    # The turn that the ping is for, as "round moves".
    Column("pinged", Text),
    # These are described on `bot.tables.table.Table` and its parts. `series` is its `first_game`.
    *_flags("tokens_only", "decided", "invite_only", "threaded", "without_emojis", "teams_optional", "reopened"),
    *_flags("revised", "anyone_deals"),
    *_counters("first_move"),
    *_optional(BigInteger, "previous", "series", "parent_id"),
    *_optional(Text, "script", "delivery", "taps", "unchosen", "own_moves", "mistakes", "difficulty"),
    Column("opener", Integer),
    # A game's place in a tournament. The index on these three keeps it from being dealt twice.
    Column("tournament_id", BigInteger),
    *_optional(Integer, "stage", "table_number"),
    Column("suits", Text),
    # The Discord locale of the chat where the game was opened. A language that the server has chosen overrides it.
    Column("language", Text),
    _unique_where_given("ix_games_fixture", "tournament_id", "stage", "table_number"),
    _partial_index("ix_games_series", "series", "series IS NOT NULL"),
    _unique_where_given("ix_games_slot", "slot"),
    _partial_index("ix_games_due", "due_at", "due_at IS NOT NULL"),
    _partial_index("ix_games_open_channel", "channel_id", "ending IS NULL"),
    _partial_index("ix_games_open_guild", "guild_id", "ending IS NULL"),
    _partial_index("ix_games_stale", "id", "stale"),
    sqlite_autoincrement=True,
)

#: A seat has a user or a CPU level. With neither, its owner has had their data erased.
seats = Table(
    "seats",
    metadata,
    _game(),
    _key("seat", Integer),
    Column("user_id", BigInteger),
    *_optional(Text, "level", "rival"),
    *_required(Boolean, "away", "quit", "wants_end", "open"),
    *_required(Integer, "timeouts", "total", "rounds_won"),
    *_flags("ready", "newcomer"),
    *_counters("rounds_won_away"),
    # Only releases up to 1.2.0 wrote `series_wins`, here and in `guests`.
    *_optional(Integer, "last_score", "usual_seat", "series_wins"),
    *_optional(Text, "report", "arrival"),
    Index("ix_seats_user", "user_id", "open"),
)

#: People and roles invited to a table, people removed from it, and latecomers. Only the last outlast its end.
guests = Table(
    "guests",
    metadata,
    _game(),
    _key("user_id"),
    *_required(Boolean, "role", "barred"),
    Column("name", Text),
    *_optional(Integer, "usual_seat", "series_wins"),
    Column("queued_at", Double),
)

#: People who asked to hear of a server's open tables: see `bot.tables.alerts`.
table_alerts = Table(
    "table_alerts",
    metadata,
    _key("user_id"),
    _key("guild_id"),
    # The pings since they last sat down, and the time and the game of the latest.
    *_counters("ignored"),
    Column("pinged_at", Double),
    Column("last_game", BigInteger),
    Index("ix_table_alerts_guild", "guild_id"),
)

#: An invitation that has not been taken up, and when its sender may next ping that person.
invitations = Table(
    "invitations",
    metadata,
    _key("user_id"),
    _key("invited_id"),
    *_required(Double, "quiet_until"),
    *_flags("withdrawn"),
)

#: The table or challenge that was last dealt in each channel.
last_tables = Table(
    "last_tables", metadata, _key("channel_id"), _game(primary_key=False), Index("ix_last_tables_game", "game_id")
)

#: A person's agreement that the running score of a game's people ends with that game.
fresh_starts = Table("fresh_starts", metadata, _game(), _key("user_id"))

#: What has been posted about a game with Share, so that each `part` of it is posted once in a channel.
shares = Table("shares", metadata, _game(), _key("channel_id"), _key("part", Text))

#: Every round that was won, in the public record format.
rounds = Table(
    "rounds",
    metadata,
    _game(),
    _key("number", Integer),
    *_required(Text, "record"),
    *_required(Double, "finished_at"),
    Index("ix_rounds_finished", "finished_at", "game_id", "number"),
)

#: One row for each person in each game that counted. The primary key keeps a result from counting twice.
results = Table(
    "results",
    metadata,
    _game(),
    _key("user_id"),
    *_required(BigInteger, "guild_id"),
    *_required(Double, "finished_at"),
    *_required(Integer, "place", "players"),
    *_required(Boolean, "hinted"),
    # The strongest CPU, in a game with no other people.
    Column("level", Text),
    # `total` is the figure on the person's line of the score sheet. Releases up to 1.2.0 stored none.
    *_optional(Integer, "total", "chips", "rating", "rating_change"),
    Column("provisional", Boolean),
    # Every side tied, so first place is no win.
    *_flags("drawn"),
    Column("game", Text, nullable=False, server_default="fan_tan"),
    # `void`: a moderator voided the result. `among_people`: it counts on the `people` leaderboard.
    *_flags("void", "among_people"),
    *_counters("season"),
    # Why a gain in rating was withheld.
    Column("rating_note", Text),
    # For a win: its ordinal among the person's wins in this server, and among those against this level.
    *_optional(Integer, "win_number", "level_wins"),
    # For a latecomer: the rounds that they played and won, from which alone the other figures come.
    *_optional(Integer, "own_rounds", "own_rounds_won"),
    Index("ix_results_user", "user_id", "guild_id", "finished_at"),
)

#: Running totals, kept as games end so that no leaderboard reads games. `period` is `all`, a month or a season.
#: Alone, it means the totals of Fan-Tan and the daily deal. It can be followed by a space and another game's name,
#: `*` for every game, or `people` for games with no CPU, which a game's name can follow.
standings = Table(
    "standings",
    metadata,
    _key("guild_id"),
    _key("period", Text),
    _key("user_id"),
    *_counters("games", "wins", "streak", "best_streak", "rounds", "rounds_won", "rated_games"),
    *_counters("daily_day", "daily_streak", "days_played", "days_won", "daily_forgiven", "puzzle_run"),
    Column("chips", Integer),
    *_optional(Double, "mu", "sigma"),
    # The sort key: the rating, plus `bot.stats.totals.ESTABLISHED` once it is no longer provisional.
    Column("rating_order", Integer),
    Index("ix_standings_user", "user_id"),
)
for _name, _order in {
    "wins": (standings.c.wins.desc(), "games", "user_id"),
    "rating": (standings.c.rating_order.desc(), "user_id"),
    "chips": (standings.c.chips.desc(), "user_id"),
    "puzzles": (standings.c.puzzle_run.desc(), "user_id"),
    "daily": (standings.c.daily_streak.desc(), "user_id", "daily_day", "daily_forgiven"),
}.items():
    Index(f"ix_standings_{_name}", standings.c.guild_id, standings.c.period, *_order)

#: Each person's first attempt at a day's deal, in whichever server they made it.
dailies = Table(
    "dailies",
    metadata,
    _key("user_id"),
    _key("day", Integer),
    _game(primary_key=False),
    *_required(BigInteger, "guild_id"),
    *_required(Integer, "streak"),
    # The last day of this streak that was missed and forgiven, or 0.
    *_counters("forgiven"),
    # Null until the attempt ends.
    Column("won", Boolean),
    # How many of the person's moves, from the first, kept a forced win.
    Column("held", Integer),
    # The lives left at the end. An attempt that was not won has some only if it was stopped.
    *_counters("lives"),
    Index("ix_dailies_day", "day", "game_id"),
    Index("ix_dailies_table", "guild_id", "day"),
    Index("ix_dailies_game", "game_id"),
)

#: The achievements that a person's game counts towards, and the rival's remark on it. Both follow from the game, and
#: are worked out again if `edition` is not that of the present list: see `bot.achievements.service`.
feats = Table(
    "feats",
    metadata,
    _game(),
    _key("user_id"),
    *_required(BigInteger, "edition"),
    *_required(Text, "names"),
    Column("remark", Text),
    # The achievements that the game's result announced.
    *_required(Text, "told"),
    Index("ix_feats_user", "user_id"),
)

#: The columns are described on `bot.coaching.puzzles.progress.Progress`.
puzzle_progress = Table(
    "puzzle_progress",
    metadata,
    _key("user_id"),
    *_required(Integer, "rating", "change", "answers", "run", "best_run"),
    *_required(Text, "misses"),
)

puzzles_seen = Table("puzzles_seen", metadata, _key("user_id"), _key("puzzle", Integer))

#: A game in which a person's slip made a puzzle, and when it comes back. The puzzle is in their seat's `report`.
slips = Table(
    "slips", metadata, _game(), _key("user_id"), *_required(Double, "due_at"), Index("ix_slips_user", "user_id")
)

#: Last-seen display names, of people who have played, entered a tournament or moderated.
players = Table("players", metadata, _key("user_id"), _key("guild_id"), *_required(Text, "name"))

preferences = Table("preferences", metadata, _key("user_id"), *_required(Text, "choices"))

#: A server's default options, where its games may be played, and when the bot was removed from it.
servers = Table(
    "servers",
    metadata,
    _key("guild_id"),
    *_required(Text, "options"),
    # A greeting has been wanted. It is still to be posted if `greet_by` is a time to come.
    *_flags("greeted"),
    Column("greet_by", Double),
    Column("policy", Text),
    Column("removed_at", Double),
    # 0 until a moderator begins the first season.
    *_counters("season"),
    Column("daily_channel_id", BigInteger),
    Column("daily_posted", Integer),
    Column("timezone", Text),
    Column("champion_role_id", BigInteger),
    # The role that the bot itself made for champions.
    Column("made_role_id", BigInteger),
    Column("language", Text),
)

#: `tournaments`, `entries` (the entrants) and `bouts` are described in `bot.tournaments.tournament`.
tournaments = Table(
    "tournaments",
    metadata,
    _id(),
    *_required(BigInteger, "guild_id", "channel_id"),
    *_required(Text, "format", "options", "level", "state", "deals"),
    *_required(Integer, "rounds", "window", "version", "stage", "table_size"),
    *_required(Boolean, "scheduled", "stale"),
    *_required(Double, "clock_from", "created_at"),
    *_optional(BigInteger, "organiser_id", "notice_id"),
    # Until the tournament is over, its channel's id or minus its series's: each has one tournament at a time.
    Column("slot", BigInteger),
    *_optional(Double, "due_at", "finished_at"),
    *_optional(Text, "language", "name"),
    # It stays when the schedule is stopped and its row is deleted.
    Column("schedule_id", BigInteger),
    # The reminder, and the winner's post, have been made.
    *_flags("reminded", "announced"),
    *_flags("crowns"),
    # The start as it was typed, on the server's clocks.
    *_optional(Integer, "minute", "weekday"),
    _unique_where_given("ix_tournaments_slot", "slot"),
    sqlite_autoincrement=True,
)

#: A tournament that repeats: see `bot.tournaments.schedule`. `due_at` is when its next notice is posted.
schedules = Table(
    "schedules",
    metadata,
    _id(),
    *_required(BigInteger, "guild_id", "channel_id"),
    *_required(Text, "format", "options", "level", "repeat"),
    *_required(Integer, "rounds", "window", "weekday", "minute", "missed"),
    *_required(Double, "starts_at", "due_at", "clock_from"),
    *_optional(BigInteger, "organiser_id", "parent_id"),
    *_optional(Text, "name", "language"),
    *_flags("paused"),
    sqlite_autoincrement=True,
)
#: People who are entered in each tournament of a series, and how many they have missed in a row.
regulars = Table(
    "regulars",
    metadata,
    Column("schedule_id", BigInteger, ForeignKey("schedules.id", ondelete="CASCADE"), primary_key=True),
    _key("user_id"),
    *_counters("missed"),
)
entries = Table(
    "entries",
    metadata,
    _tournament(),
    _key("number", Integer),
    *_required(Boolean, "active", "removed"),
    Column("user_id", BigInteger),
    Column("suits", Text),
    *_optional(Integer, "place", "trace"),
    *_flags("barred", "wants_end"),
    Index("ix_entries_user", "user_id"),
)
bouts = Table(
    "bouts",
    metadata,
    _tournament(),
    _key("stage", Integer),
    _key("entry", Integer),
    *_required(Integer, "table_number", "seat"),
    *_required(Boolean, "done"),
    Column("score", Double),
    Column("summons_id", BigInteger),
)

#: People who are hidden from a server's leaderboards, barred from its games, or gone: see `db.community.marks`.
marks = Table("marks", metadata, _key("guild_id"), _key("user_id"), _key("mark", Text))

#: Whom the bot has given a champion's role, and has not taken it from. Unless `confirmed`, the call may have failed.
role_holders = Table(
    "role_holders", metadata, _key("guild_id"), _key("role_id"), _key("user_id"), *_required(Boolean, "confirmed")
)

#: What moderators have done: to a person, or to a `subject`, which is a game or a season.
moderations = Table(
    "moderations",
    metadata,
    _id(),
    *_required(BigInteger, "guild_id"),
    *_required(Text, "action"),
    *_required(Double, "done_at"),
    *_required(Boolean, "undone"),
    *_flags("by_manager"),
    *_optional(BigInteger, "moderator_id", "user_id", "subject", "undone_by"),
    Index("ix_moderations_guild", "guild_id", "id"),
    sqlite_autoincrement=True,
)

#: When each set of shards was last known to be serving.
heartbeats = Table(
    "heartbeats",
    metadata,
    _key("shards", Text),
    *_required(Integer, "shard_count"),
    *_required(Double, "seen_at"),
)

#: Outages of a set of shards, and times when Discord reported a single server as unavailable.
outages = Table("outages", metadata, _key("shards", Text), _key("began", Double), *_required(Double, "ended"))
server_outages = Table("server_outages", metadata, _key("guild_id"), _key("began", Double), *_required(Double, "ended"))
