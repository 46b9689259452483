"""When an article was published."""

from datetime import datetime, timedelta
from typing import NamedTuple


class Timestamp(NamedTuple):
    """A moment, and how much of it the publisher gave."""

    utc: datetime
    has_time: bool  # False for a bare day, and for 00:00:00, with which exports pad one
    offset: timedelta | None  # the publisher's, from UTC; None where no zone was given
