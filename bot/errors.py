"""How a request fails."""


class Refused(Exception):
    """The request changed nothing. `reason` names the explanation, and `details` fill it in."""

    def __init__(self, reason: str, **details: object) -> None:
        super().__init__(reason)
        self.reason = reason
        self.details = details


class AlreadyOpen(Refused):
    """The game or tournament asked for is already open, and there can be only one. `game_id` is its id."""

    def __init__(self, game_id: int) -> None:
        super().__init__("already_open")
        self.game_id = game_id


class ExpertNotReady(Refused):
    """The expert is being compiled, so the request can be made again soon."""

    def __init__(self) -> None:
        super().__init__("expert_not_ready")


class Unreadable(Refused):
    """A stored game cannot be read: it is damaged, or from a newer release, or this release has a bug."""
