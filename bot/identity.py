"""Who someone is in one server, for a screen to name."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Identity:
    """Screens do not read the name here. They ask `cogs.screens.common.names.shown_name` what to show."""

    #: None once the person has erased their data.
    user_id: int | None
    stored_name: str | None = field(repr=False)
    #: A moderator has hidden them in this server.
    hidden: bool

    @property
    def public_id(self) -> int | None:
        """The id by which a list of results may mention them, unless they are hidden or erased."""
        return None if self.hidden else self.user_id
