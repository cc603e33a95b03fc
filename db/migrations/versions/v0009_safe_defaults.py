"""Games that are paused instead of closed, the role that the bot makes, and what erasure used to leave behind."""

import time

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_FLAGS = ("paused", "reopened")


def upgrade() -> None:
    for name in _FLAGS:
        op.add_column("games", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("servers", sa.Column("made_role_id", sa.BigInteger()))
    # A server's data now goes by default, so its days are counted from this upgrade.
    op.execute(sa.text("UPDATE servers SET removed_at = :now WHERE removed_at < :now").bindparams(now=time.time()))
    # The bot loads each stale game when it starts, which recovers those that were set aside. Their tables stay over.
    op.execute("UPDATE games SET stale = true WHERE ending = 'unreadable'")
    op.execute(
        "UPDATE bouts SET done = true WHERE NOT done AND EXISTS (SELECT 1 FROM games WHERE ending = 'unreadable'"
        " AND tournament_id = bouts.tournament_id AND stage = bouts.stage AND table_number = bouts.table_number)"
    )
    erased = "user_id IS NULL AND level IS NULL"
    op.execute(f"UPDATE seats SET report = NULL, newcomer = false WHERE {erased}")
    op.execute(f"DELETE FROM shares WHERE game_id IN (SELECT game_id FROM seats WHERE {erased})")


def downgrade() -> None:
    op.drop_column("servers", "made_role_id")
    for name in _FLAGS:
        op.drop_column("games", name)
