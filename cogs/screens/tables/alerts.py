"""Hearing of a server's open tables."""

from collections.abc import Sequence

from bot.tables.alerts import MOST_IGNORED, QUIET_HOURS
from bot.tables.table import Table
from cogs import buttons
from cogs.screens.common.parts import Control, Screen, controls, layout
from cogs.screens.tables.options import game_name
from cogs.wording import Words


def switch(say: Words, *, on: bool) -> Control:
    """The button that turns the pings on, or off."""
    return buttons.alerts.but("alerts_on" if on else "alerts_off")(say, on)


def switched(say: Words, *, on: bool) -> Screen:
    text = say("alerts.on", hours=QUIET_HOURS, pings=MOST_IGNORED) if on else say("alerts.off")
    return layout(text, [switch(say, on=not on), buttons.home(say)])


def alert(table: Table, pinged: Sequence[int], say: Words) -> Screen:
    """It stays in the channel, for its button to stop the pings, so it says only what stays true."""
    mentions = " ".join(f"<@{user_id}>" for user_id in pinged)
    text = say("alerts.opened", mentions=mentions, game=game_name(table.options, say))
    return Screen(text, view=controls([buttons.sit(say, table.id), switch(say, on=False)]), also_pings=tuple(pinged))
