"""Latecomers, a lobby that anyone may deal, and the wishes to hear of tables and to enter a series every time."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

_NUMBERS = (("results", "own_rounds"), ("results", "own_rounds_won"))


def upgrade() -> None:
    for table, name in _NUMBERS:
        op.add_column(table, sa.Column(name, sa.Integer()))
    op.add_column("guests", sa.Column("queued_at", sa.Double()))
    op.add_column("seats", sa.Column("arrival", sa.Text()))
    op.add_column("games", sa.Column("anyone_deals", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_table(
        "table_alerts",
        sa.Column("user_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("guild_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("ignored", sa.Integer(), nullable=False, server_default="0"),
        sa.Column("pinged_at", sa.Double()),
        sa.Column("last_game", sa.BigInteger()),
        sa.PrimaryKeyConstraint("user_id", "guild_id", name="pk_table_alerts"),
    )
    op.create_index("ix_table_alerts_guild", "table_alerts", ["guild_id"])
    op.create_table(
        "regulars",
        sa.Column("schedule_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("missed", sa.Integer(), nullable=False, server_default="0"),
        sa.ForeignKeyConstraint(["schedule_id"], ["schedules.id"], name="fk_regulars_schedule_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("schedule_id", "user_id", name="pk_regulars"),
    )


def downgrade() -> None:
    op.drop_table("regulars")
    op.drop_table("table_alerts")
    for table, name in (*_NUMBERS, ("guests", "queued_at"), ("seats", "arrival"), ("games", "anyone_deals")):
        op.drop_column(table, name)
