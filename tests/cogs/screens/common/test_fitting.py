"""No screen can exceed any of Discord's limits."""

import random
import re

import discord
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.cpu.hints import explain
from bot.game.round import Round
from bot.game.rules import MatchRules, Rules
from bot.tables import play
from bot.tables.options import Options
from bot.tables.table import Seat
from cogs.screens.common.fitting import fitted, size
from cogs.screens.common.names import bold
from cogs.screens.common.parts import Screen, controls, layout, menu
from cogs.screens.tables.hand import hand
from cogs.wording import LANGUAGES, words
from tests.support.english import say
from tests.support.games import seeds
from tests.support.screens import BIGGEST, SUITS, any_rules, assert_fits, table_for

NAME = bold("Mary_Ann Lee", say)
WORST_NAMES = ["_" * 32, "@" * 32, "𝔄" * 32]
pieces = st.sampled_from(["word ", "😀", "長", f"<:my_10_diamonds:{BIGGEST}>", f"{NAME} ", "\\♠", "\n", "x"])
texts = st.lists(st.tuples(pieces, st.integers(1, 400)), min_size=1, max_size=12).map(
    lambda runs: "".join(piece * times for piece, times in runs)
)


def never_tapped(rules, names, seed):
    """Each position of a round in which no seat has tapped, so that each hand lists every move so far."""
    rng = random.Random(seed)
    seats = tuple(Seat(BIGGEST - n, name, quit=n > 0, wants_end=True, timeouts=1) for n, name in enumerate(names))
    table = table_for(Round.deal(rules.round, len(seats), 0, rng), seats, Options(rules))
    while table.turn is not None:
        yield table
        table = play.after(table, rng.choice(table.round.legal_moves()))


@pytest.mark.parametrize("language", LANGUAGES)
async def test_a_long_absence_from_ristiseiska_leaves_a_hand_that_opens_with_its_rows_and_every_seat(language):
    *_, table = never_tapped(MatchRules(Rules(game="ristiseiska")), ["_" * 32] * 8, 3)
    shown = [assert_fits(hand(table, seat, SUITS, words(language)))[0]["content"] for seat in range(8)]
    assert words(language)("hand.timed_out_claims") in shown[0] or words(language)("hand.timed_out") in shown[0]
    for content in shown:
        assert len(re.findall(r"(?m)^(?:<:\w+:\d+>){13}$", content)) == 4
        assert len(re.findall(rf"(?m)^{re.escape(bold('_' * 32, say))}", content)) >= 7


@given(
    st.integers(2, 8).flatmap(lambda n: st.tuples(st.just(n), any_rules(n))),
    st.sampled_from(WORST_NAMES),
    st.sampled_from(LANGUAGES),
    seeds,
)
@settings(max_examples=30)
async def test_the_hand_of_a_seat_that_never_taps_fits(size_and_rules, name, language, seed):
    players, rules = size_and_rules
    for table in list(never_tapped(rules, [name] * players, seed))[::-9]:
        view = table.round.view()
        assert_fits(hand(table, view.seat, SUITS, words(language), hint=explain(view, view.legal_moves()[0])))


@given(texts, texts)
@settings(max_examples=25)
@pytest.mark.slow
async def test_any_text_in_any_part_of_a_screen_fits(text, other):
    def row():
        options = [discord.SelectOption(label=text, value="1", description=other)]
        return [discord.ui.Button(label=text, custom_id="ft:cancel")], [menu(other, options, "ft:dossier")]

    embed = discord.Embed(title=text, description=other).set_footer(text=text)
    for _ in range(3):
        embed.add_field(name=other, value=text)
    assert_fits(Screen(text, embed, controls(*row())))
    assert_fits(layout(text + other, *row()))


@given(texts)
@settings(max_examples=40)
def test_shortening_cuts_no_emoji_or_name_in_two_and_leaves_alone_what_fits(text):
    text = text.replace("\n", " ")
    shown = fitted(text, 2000)
    assert shown == text if size(text) <= 2000 else "…" in shown
    assert not re.search(r"[<>*_]", re.sub(rf"<:\w+:\d+>|{re.escape(NAME)}", "", shown))


def test_a_long_line_keeps_its_start_and_its_latest_news():
    line = "**Ann** · " + ", ".join(f"played {number}" for number in range(100))
    assert fitted(f"Your turn\n{line}", 60) == "Your turn\n**Ann** · played 0 … played 98, played 99"
