"""What the bot still owes Discord: a winner's post, a greeting, and the champion's role."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("tournaments", sa.Column("announced", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.execute("UPDATE tournaments SET announced = true WHERE state = 'finished' AND NOT stale")
    op.add_column("servers", sa.Column("greet_by", sa.Double()))
    keys = ("guild_id", "role_id", "user_id")
    op.create_table(
        "role_holders",
        *(sa.Column(name, sa.BigInteger(), nullable=False, autoincrement=False) for name in keys),
        sa.Column("confirmed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint(*keys, name="pk_role_holders"),
    )
    op.execute(
        "INSERT INTO role_holders SELECT guild_id, champion_role_id, user_id, false FROM marks JOIN servers"
        " USING (guild_id) WHERE mark = 'champion' AND champion_role_id IS NOT NULL"
    )


def downgrade() -> None:
    op.drop_table("role_holders")
    op.drop_column("servers", "greet_by")
    op.drop_column("tournaments", "announced")
