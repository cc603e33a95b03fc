"""Newcomers, rounds won by a stand-in, where a practice began, shared posts, and wins between people by game."""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_COUNTERS = ("games", "wins", "streak", "best_streak", "rounds", "rounds_won")
_BETWEEN_PEOPLE = """
    SELECT r.guild_id, r.user_id, r.game, r.finished_at, r.season, r.place, r.drawn, g.round_number, s.rounds_won
    FROM results r JOIN games g ON g.id = r.game_id JOIN seats s ON s.game_id = r.game_id AND s.user_id = r.user_id
    WHERE r.among_people AND NOT r.void ORDER BY r.finished_at, r.game_id
"""


def upgrade() -> None:
    op.add_column("seats", sa.Column("newcomer", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("seats", sa.Column("rounds_won_away", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("games", sa.Column("first_move", sa.Integer(), nullable=False, server_default="0"))
    op.create_table(
        "shares",
        sa.Column("game_id", sa.BigInteger(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False, autoincrement=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name="fk_shares_game_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("game_id", "channel_id", "part", name="pk_shares"),
    )
    _count_wins_between_people_by_game()


def _count_wins_between_people_by_game() -> None:
    totals: dict[tuple[int, str, int], dict[str, Any]] = {}
    for row in op.get_bind().execute(sa.text(_BETWEEN_PEOPLE)):
        month, won = f"{datetime.fromtimestamp(row.finished_at, UTC):%Y-%m}", row.place == 1 and not row.drawn
        for span in ("all", month, *([f"s{row.season}"] if row.season else [])):
            key = {"guild_id": row.guild_id, "period": f"{span} people {row.game}", "user_id": row.user_id}
            total = totals.setdefault((row.guild_id, key["period"], row.user_id), key | dict.fromkeys(_COUNTERS, 0))
            total["games"] += 1
            total["wins"] += won
            total["streak"] = total["streak"] + 1 if won else 0
            total["best_streak"] = max(total["best_streak"], total["streak"])
            total["rounds"] += row.round_number
            total["rounds_won"] += row.rounds_won
    columns = [sa.column(name, sa.BigInteger()) for name in ("guild_id", "user_id", *_COUNTERS)]
    op.bulk_insert(sa.table("standings", sa.column("period", sa.Text()), *columns), list(totals.values()))


def downgrade() -> None:
    op.execute("DELETE FROM standings WHERE period LIKE '% people %'")
    op.drop_table("shares")
    op.drop_column("games", "first_move")
    op.drop_column("seats", "rounds_won_away")
    op.drop_column("seats", "newcomer")
