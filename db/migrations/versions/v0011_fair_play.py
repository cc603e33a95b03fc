"""What the rules of fair play need: each person's own moves, an entrant's standing, and what a tournament is for."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_FLAGS = (
    ("games", "revised"),
    ("entries", "barred"),
    ("entries", "wants_end"),
    ("tournaments", "crowns"),
    ("schedules", "paused"),
)
_OPTIONAL = (
    ("games", "own_moves", sa.Text),
    ("results", "total", sa.Integer),
    ("entries", "trace", sa.Integer),
    ("tournaments", "minute", sa.Integer),
    ("tournaments", "weekday", sa.Integer),
    ("schedules", "parent_id", sa.BigInteger),
)


def upgrade() -> None:
    for table, name in _FLAGS:
        op.add_column(table, sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    for table, name, kind in _OPTIONAL:
        op.add_column(table, sa.Column(name, kind()))
    op.execute("UPDATE tournaments SET crowns = true")  # they were called when every tournament passed the role
    op.execute(
        "UPDATE entries SET barred = true WHERE active AND EXISTS (SELECT 1 FROM tournaments JOIN marks"
        " USING (guild_id) WHERE id = entries.tournament_id AND slot IS NOT NULL AND mark = 'bar'"
        " AND marks.user_id = entries.user_id)"
    )


def downgrade() -> None:
    for table, name, *_ in (*_FLAGS, *_OPTIONAL):
        op.drop_column(table, name)
