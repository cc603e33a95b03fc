"""The bot's days, which run from one UTC midnight to the next."""

from datetime import UTC, date, datetime


def end_of(day: date) -> float:
    """The UTC midnight that follows a day."""
    return datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp() + 24 * 3600


def day_of(now: float) -> date:
    return datetime.fromtimestamp(now, UTC).date()
