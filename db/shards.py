"""Which servers' rows belong to this process, when several processes share a database."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, case, true

from db.models import games


class Shards(NamedTuple):
    """The share of all servers that one process looks after."""

    total: int = 1
    ids: tuple[int, ...] = (0,)

    def __str__(self) -> str:
        return f"{','.join(map(str, self.ids))}/{self.total}"


def owned(shards: Shards, guild_id: ColumnElement[int] = games.c.guild_id) -> ColumnElement[bool]:
    if len(shards.ids) == shards.total:
        return true()
    # Discord sends whatever happens outside a server to shard 0.
    return case((guild_id > 0, guild_id // (1 << 22) % shards.total), else_=0).in_(shards.ids)
