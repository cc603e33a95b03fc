"""Tables with the longest ids and emojis to draw screens of, and the check that a screen fits in a message."""

import discord
from hypothesis import strategies as st

from bot.game.match import Match
from bot.game.rules import MatchRules
from bot.render.emojis import EMOJIS
from bot.tables.occasions import Hosted
from bot.tables.stages import Play
from bot.tables.table import Place, Table
from cogs.buttons import read_id
from cogs.screens.common.cards import Suits
from tests.support import payloads
from tests.support.games import REGIONAL, match_rules

BIGGEST = 2**63 - 1
SUITS = Suits()
SUITS.known = {name: discord.PartialEmoji(name=name, id=BIGGEST) for name in EMOJIS}


def assert_fits(screen):
    components = screen.view.to_components() if screen.view else []
    embeds = [screen.embed.to_dict()] if screen.embed else []
    uploaded = [screen.attachment.name] if screen.attachment else []
    payloads.assert_within_limits({"content": screen.content, "embeds": embeds, "components": components}, uploaded)
    for part in payloads.walk(components):
        if "custom_id" in part:
            button, _ = read_id(part["custom_id"])
            assert (payloads.move_of(part) is not None) == (button.name in ("move", "foul"))
    return components


def table_for(round_, seats, options, occasion=None, **more):
    play = Play.begin(Match.begin(options.match, len(seats)), round_)
    return Table(occasion or Hosted(), Place(1, 1), play, options, seats, BIGGEST, due_at=2e9, **more).with_stage(
        first_move=0
    )


def any_rules(players):
    regional = [MatchRules(rules, rounds=3) for rules in REGIONAL if players in rules.seats]
    return match_rules(players) | st.sampled_from(regional) if regional else match_rules(players)
