"""For every scoring and ending, the board, the hand, the personal page and the leaderboard say what was stored."""

import random
import re
from itertools import product

import pytest

from bot.cpu.levels import Level, choose
from bot.game.match import Match
from bot.game.round import Round
from bot.game.rules import MatchRules, Rules
from bot.tables import leaving, lobby, play
from bot.tables.scoresheet import Finish, standings
from bot.tables.stages import Ending
from bot.tables.table import Caller
from cogs.screens.common.cards import Suits
from cogs.screens.stats.leaderboards import leaderboard
from cogs.screens.stats.players import player_figures
from cogs.screens.tables.board import board
from cogs.screens.tables.hand import hand
from tests.support import payloads
from tests.support.english import say
from tests.support.games import played_at_random
from tests.support.services import act, play_out, rows, solo

SCORINGS = [
    {},
    {"rounds": 2},
    {"preset": "family"},
    {"scoring": "points", "teams": True},
    {"preset": "chips", "rounds": 3},
    {"preset": "chips", "rounds": 3, "pot": "match"},
    {"preset": "chips", "rounds": 2, "teams": True},
    {"game": "pai_qi", "rounds": 2},
    {"game": "shichi_narabe"},
]
ENDINGS = ["played", "one leaves", "claimed", "abandoned", "stopped"]


def words(screen):
    embeds = [screen.embed.to_dict()] if screen.embed else []
    return payloads.words(screen.content, embeds, screen.view.to_components() if screen.view else [])


async def played(services, people, options, ending, rng):
    table = await services.new_games.host(people[0], options)
    await act(services, table, people[1], lobby.join)
    for _ in range(2 if options.get("teams") else rng.choice([0, 1])):
        await act(services, table, people[0], lobby.add_cpu, Level.EASY)
    table = await act(services, table, people[0], lobby.deal)

    def onward(enough):
        def run(table):
            while not table.ending and not enough(table):
                move = table.turn is not None and rng.choice(table.round.legal_moves())
                table = play.after(table, move) if move else play.expire(table)
                if table.turn is None:
                    break  # each round is stored as it ends
            return table

        return run

    async def play_until(enough):
        table = await services.tables.get(game_id)
        while not table.ending and not enough(table):
            table = (await services.tables.change(game_id, onward(enough))).state
        return table

    game_id = table.id
    await play_until(lambda table: table.position >= (1 if table.single_round else 2, 9))
    await services.tables.change(game_id, lambda one: one.with_stage(own_moves=(3,) * len(one.seats)))
    if ending != "played":
        await act(services, table, people[1], leaving.leave)
    last = {"claimed": leaving.claim, "abandoned": leaving.leave, "stopped": lambda table, _: leaving.stop(table)}
    if ending in last:
        await act(services, table, people[0], last[ending])
    await play_until(lambda _: False)
    return await services.tables.get(game_id)


@pytest.mark.slow
async def test_every_screen_shows_what_was_stored(process):
    services, rng, outcomes = process(), random.Random(5), set()
    for guild, (options, ending) in enumerate(product(SCORINGS, ENDINGS), 1):
        people = [Caller(1, "Ann", guild, 9), Caller(2, "Bob", guild, 9)]
        table = await played(services, people, options, ending, rng)
        public = words(board(table, Suits(), say))
        for seat, person in enumerate(people):
            private = words(hand(table, seat, Suits(), say))
            query = (
                f"SELECT place, drawn, chips, rating FROM results WHERE game_id = {table.id} AND user_id = {person.id}"
            )
            stored = await rows(services, query)
            page = words(
                player_figures(await services.stats.player(person, person.id, "all"), None, say, is_caller=True)
            )
            assert bool(stored) == (ending != "stopped" or seat == 1)
            assert ("has not finished" not in page) == bool(stored)
            if not stored:
                assert "You won" not in private
                assert "rating" not in private.split("**You**")[1].splitlines()[0]
                continue
            ((place, drawn, chips, rating),) = stored
            won = place == 1 and not drawn
            outcomes.add("draw" if drawn else won)
            assert ("You won" in private) == won
            assert ("It is a draw" in private) == drawn
            assert ("It is a draw" in public) == drawn
            assert bool(re.search(rf"🏆 .*\*\*{person.name}\*\*", public)) == won
            wins = words(leaderboard(await services.stats.leaderboard(person, "wins", "all", 1), person.id, say))
            assert f"{say('count.wins', count=int(won))} in 1 game" in page
            assert f"**{person.name}** · {say('count.wins', count=int(won))} (" in wins
            for shown, name in (public, person.name), (private, "You"):
                own = "\n".join(line for line in shown.splitlines() if f"**{name}**" in line and line[0] in "`└")
                assert f"`{say.place(place)}`" in own
                assert "rating" not in own  # it is provisional
                assert (f"**{rating}**" in page) == (rating is not None)
                if chips is not None and (shown is private or not table.options.rules.teams):
                    assert re.search(rf"(·|share) {re.escape(f'{chips:+}' if chips else '0')} chip", own), own
            if chips is not None:
                assert (await services.stats.leaderboard(person, "chips", "all", 1)).own.figures["chips"] == chips
        sheet = table.sheet
        if sheet.method.unit == "chips" and table.ending is not Ending.STOPPED:
            unclaimed = 0 if sheet.takers else sheet.pot
            assert sum(line.total + line.lost_winnings for line in sheet.lines) + unclaimed == 0
            assert ("Nobody stayed" in public) == bool(unclaimed)
            if table.options.match.pot == "match":
                assert not any(line.lost_winnings for line in sheet.lines)
    assert outcomes >= {True, False}


async def test_a_match_that_ends_level_is_a_draw_and_nobodys_win(process):
    services, ann, rng = process(), Caller(1, "Ann", 1, 1), random.Random(0)
    table = None
    while not (table and table.play.match.rounds_won == (1, 1)):
        table = await solo(services, ann._replace(guild_id=rng.getrandbits(40)), Level.EASY, 1, {"rounds": 2})
        table = await play_out(services, table, lambda t: rng.choice(t.round.legal_moves()))
    ann = ann._replace(guild_id=table.place.guild_id)
    assert all("It is a draw" in words(screen) for screen in (board(table, Suits(), say), hand(table, 0, Suits(), say)))
    page = words(player_figures(await services.stats.player(ann, ann.id, "all"), None, say, is_caller=True))
    assert all(part in page for part in ("0 wins in 1 game", "easy CPU: 0 of 1", "A draw against easy CPU"))


def test_while_a_pot_builds_up_the_leader_is_whoever_has_won_most_rounds():
    rules = MatchRules(Rules(scoring="chips"), rounds=5, pot="match")
    finished = played_at_random(Round.deal(rules.round, 2, 0), random.Random(0))
    sheet = standings(Match(rules, (-9, -3), (2, 0), 2, 12), finished, Finish())
    assert sheet.places == (1, 2)
    assert sheet.shows_rounds
    assert sheet.pot == 12


@pytest.mark.parametrize(("forfeits", "takers"), [((), (0,)), ((0,), ()), ((1,), (0,))])
def test_someone_who_left_is_not_said_to_take_a_built_up_pot(forfeits, takers):
    rules = MatchRules(Rules(scoring="chips"), rounds=2, pot="match")
    finished = played_at_random(Round.deal(rules.round, 2, 0), random.Random(0))
    sheet = standings(Match(rules, (5, -5), (2, 0), 2), finished, Finish(over=True, forfeits=forfeits))
    assert sheet.takers == takers


def test_someone_who_split_a_built_up_pot_with_a_leaver_is_not_said_to_take_it_all():
    rules = MatchRules(Rules(scoring="chips"), rounds=2, pot="match")
    finished = played_at_random(Round.deal(rules.round, 2, 0), random.Random(0))
    sheet = standings(Match(rules, (1, -1), (1, 1), 2), finished, Finish(over=True, forfeits=(0,)))
    assert sheet.takers == ()


@pytest.mark.parametrize("cpus", [1, 3])
async def test_resigning_names_no_crowd_of_winners(process, cpus):
    services, ann = process(), Caller(1, "Ann", 1, 1)
    table = await act(services, await solo(services, ann, Level.EASY, cpus, {}), ann, leaving.leave)
    shown = words(board(table, Suits(), say))
    assert "**Ann** resigned" in shown
    assert "win" not in shown
    assert "1st" not in shown


async def test_a_gain_withheld_at_a_levels_ceiling_says_why(process):
    services, ann = process(), Caller(1, "Ann", 1, 1)
    for _ in range(40):
        table = await solo(services, ann, Level.EASY, 1, {})
        table = await play_out(services, table, lambda t: choose(Level.HARD, t.round.view(), random.Random(0)))
        if table.seats[0].rating.change == 0 and not table.seats[0].rating.provisional:
            break
    assert "(unchanged, this CPU level lifts it no higher)" in words(hand(table, 0, Suits(), say))


@pytest.mark.slow
async def test_a_middling_place_far_below_a_levels_ceiling_does_not_blame_the_ceiling(process):
    services, notes = process(), {}
    for guild in range(1, 30):
        table = await solo(services, Caller(1, "Ann", guild, 1), Level.NORMAL, 3, {"game": "shichi_narabe"})
        table = await play_out(services, table)
        notes[table.sheet.places[0]] = table.seats[0].rating_note
        if notes.keys() >= {2, 3}:
            break
    assert (notes[2], notes[3]) == (None, None)
