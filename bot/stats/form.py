"""How a person's share of right choices has moved."""

import json
from collections.abc import Sequence
from typing import Final, NamedTuple

#: The most games in each of the two stretches that are compared.
STRETCH: Final = 10


class Form(NamedTuple):
    games: int
    #: The share of right choices in the latest `games` games, and in as many games before those.
    now: float
    before: float | None


def form_of(reports: Sequence[str]) -> Form | None:
    """Sum up the coach's stored reports, newest first. Only a choice that could be right or wrong counts."""
    judged = [marks for report in reports if (marks := json.loads(report)["marks"].replace("-", ""))]
    if not judged:
        return None
    games = min(max(len(judged) // 2, 1), STRETCH)
    now, before = "".join(judged[:games]), "".join(judged[games : 2 * games])
    return Form(games, now.count("r") / len(now), before.count("r") / len(before) if before else None)
