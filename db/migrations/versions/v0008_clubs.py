"""Repeating tournaments, time zones, the champion's role, running scores, and daily deals that were stopped."""

from datetime import date

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

_FLAGS = (
    ("games", "teams_optional"),
    ("invitations", "withdrawn"),
    ("tournaments", "reminded"),
    ("moderations", "by_manager"),
)
_IDS = (("games", "previous"), ("servers", "champion_role_id"), ("tournaments", "schedule_id"))
_TEXTS = (("servers", "timezone"), ("tournaments", "name"))


def upgrade() -> None:
    for table, name in _FLAGS:
        op.add_column(table, sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    for table, name in _IDS:
        op.add_column(table, sa.Column(name, sa.BigInteger()))
    for table, name in _TEXTS:
        op.add_column(table, sa.Column(name, sa.Text()))
    op.create_table(
        "schedules",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        *(sa.Column(name, sa.BigInteger(), nullable=False) for name in ("guild_id", "channel_id")),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("format", "options", "level", "repeat")),
        *(
            sa.Column(name, sa.Integer(), nullable=False)
            for name in ("rounds", "window", "weekday", "minute", "missed")
        ),
        *(sa.Column(name, sa.Double(), nullable=False) for name in ("starts_at", "due_at", "clock_from")),
        sa.Column("organiser_id", sa.BigInteger()),
        sa.Column("name", sa.Text()),
        sa.Column("language", sa.Text()),
        sa.PrimaryKeyConstraint("id", name="pk_schedules"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "last_tables",
        sa.Column("channel_id", sa.BigInteger(), nullable=False, autoincrement=False),
        sa.Column("game_id", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name="fk_last_tables_game_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("channel_id", name="pk_last_tables"),
    )
    op.create_index("ix_last_tables_game", "last_tables", ["game_id"])
    op.create_table(
        "fresh_starts",
        sa.Column("game_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False, autoincrement=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name="fk_fresh_starts_game_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("game_id", "user_id", name="pk_fresh_starts"),
    )
    op.execute(
        "INSERT INTO last_tables (channel_id, game_id) SELECT coalesce(parent_id, channel_id), max(id) FROM games"
        " WHERE kind IN ('table', 'challenge') AND record IS NOT NULL GROUP BY coalesce(parent_id, channel_id)"
    )
    _take_back_wins_of_stopped_deals()


def _take_back_wins_of_stopped_deals() -> None:
    connection, stopped = op.get_bind(), "won AND game_id IN (SELECT id FROM games WHERE ending = 'stopped')"
    take_back = sa.text(
        "UPDATE standings SET days_won = days_won - 1"
        " WHERE guild_id = :guild AND user_id = :person AND period IN ('all', :month) AND days_won > 0"
    )
    for row in connection.execute(sa.text(f"SELECT guild_id, user_id, day FROM dailies WHERE {stopped}")).all():
        month = f"{date.fromordinal(row.day):%Y-%m}"
        connection.execute(take_back, {"guild": row.guild_id, "person": row.user_id, "month": month})
    connection.execute(sa.text(f"UPDATE dailies SET won = :won WHERE {stopped}"), {"won": False})


def downgrade() -> None:
    for table in "fresh_starts", "last_tables", "schedules":
        op.drop_table(table)
    for table, name in (*_FLAGS, *_IDS, *_TEXTS):
        op.drop_column(table, name)
