"""Outages of a single server; games that began without the emojis; a start for every tournament's clock."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "server_outages",
        sa.Column("guild_id", sa.BigInteger(), nullable=False, autoincrement=False),
        sa.Column("began", sa.Double(), nullable=False, autoincrement=False),
        sa.Column("ended", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("guild_id", "began", name="pk_server_outages"),
    )
    op.add_column("games", sa.Column("without_emojis", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.execute("UPDATE tournaments SET clock_from = created_at WHERE clock_from = 0")


def downgrade() -> None:
    op.drop_column("games", "without_emojis")
    op.drop_table("server_outages")
