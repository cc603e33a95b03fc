"""Puzzles, and the day that a daily streak forgives."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_COUNTERS = (("standings", "daily_forgiven"), ("standings", "puzzle_run"), ("dailies", "forgiven"))


def _index_leaderboard(name: str, figure: str, *more: str) -> None:
    columns = ["guild_id", "period", sa.literal_column(f"{figure} DESC"), "user_id", *more]
    op.create_index(f"ix_standings_{name}", "standings", columns)  # type: ignore[arg-type]


def upgrade() -> None:
    op.add_column("games", sa.Column("script", sa.Text()))
    for table, name in _COUNTERS:
        op.add_column(table, sa.Column(name, sa.Integer(), nullable=False, server_default="0"))
    _index_leaderboard("puzzles", "puzzle_run")
    op.drop_index("ix_standings_daily", "standings")
    _index_leaderboard("daily", "daily_streak", "daily_day", "daily_forgiven")
    op.create_table(
        "puzzle_progress",
        sa.Column("user_id", sa.BigInteger(), nullable=False, autoincrement=False),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in ("rating", "change", "answers", "run", "best_run")),
        sa.Column("misses", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("user_id", name="pk_puzzle_progress"),
    )
    op.create_table(
        "puzzles_seen",
        sa.Column("user_id", sa.BigInteger(), nullable=False, autoincrement=False),
        sa.Column("puzzle", sa.Integer(), nullable=False, autoincrement=False),
        sa.PrimaryKeyConstraint("user_id", "puzzle", name="pk_puzzles_seen"),
    )
    op.create_table(
        "slips",
        sa.Column("game_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False, autoincrement=False),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name="fk_slips_game_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("game_id", "user_id", name="pk_slips"),
    )
    op.create_index("ix_slips_user", "slips", ["user_id"])


def downgrade() -> None:
    # Without its script, a puzzle would be taken for a game.
    for table in "seats", "shares":
        op.execute(f"DELETE FROM {table} WHERE game_id IN (SELECT id FROM games WHERE script IS NOT NULL)")
    op.execute("DELETE FROM games WHERE script IS NOT NULL")
    for table in "slips", "puzzles_seen", "puzzle_progress":
        op.drop_table(table)
    op.drop_index("ix_standings_puzzles", "standings")
    op.drop_index("ix_standings_daily", "standings")
    _index_leaderboard("daily", "daily_streak", "daily_day")
    for table, name in _COUNTERS:
        op.drop_column(table, name)
    op.drop_column("games", "script")
