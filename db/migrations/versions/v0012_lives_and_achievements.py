"""The daily deal's lives and difficulty, the CPUs' characters, and what each game counts towards."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

_TEXTS = (("games", "mistakes"), ("games", "difficulty"), ("seats", "rival"))


def upgrade() -> None:
    for table, name in _TEXTS:
        op.add_column(table, sa.Column(name, sa.Text()))
    op.add_column("dailies", sa.Column("lives", sa.Integer(), nullable=False, server_default="0"))
    op.execute("UPDATE dailies SET lives = 3 WHERE won")  # one mistake used to lose the deal, so a winner made none
    op.create_index("ix_dailies_day", "dailies", ["day", "game_id"])
    op.create_table(
        "feats",
        sa.Column("game_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("edition", sa.BigInteger(), nullable=False),
        sa.Column("names", sa.Text(), nullable=False),
        sa.Column("remark", sa.Text()),
        sa.Column("told", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name="fk_feats_game_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("game_id", "user_id", name="pk_feats"),
    )
    op.create_index("ix_feats_user", "feats", ["user_id"])


def downgrade() -> None:
    op.drop_table("feats")
    op.drop_index("ix_dailies_day", "dailies")
    for table, name in (*_TEXTS, ("dailies", "lives")):
        op.drop_column(table, name)
