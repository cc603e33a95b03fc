import random
import re
from dataclasses import replace
from datetime import date
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.community.moderation import Overview, Usage
from bot.community.policy import Policy
from bot.cpu.hints import explain
from bot.cpu.levels import Level
from bot.errors import Refused
from bot.game.cards import DECK, PASS
from bot.game.round import Round
from bot.game.rules import PRESETS, MatchRules, Rules
from bot.game.turns import Phase
from bot.tables import play
from bot.tables.occasions import Daily, Solo
from bot.tables.options import Options
from bot.tables.preferences import Preferences
from bot.tables.stages import Ending, Lobby
from bot.tables.table import Caller, Place, RatingChange, Seat
from bot.tournaments import transitions
from bot.tournaments.formats import FORMATS
from bot.tournaments.tournament import MOST_ENTRANTS, Terms, Tournament
from cogs import buttons
from cogs.buttons import read_id
from cogs.router import ACTIONS
from cogs.screens import tournaments
from cogs.screens.common.names import bold, plain
from cogs.screens.community import moderation
from cogs.screens.community.settings import policy_editor, preferences_editor
from cogs.screens.tables.board import board
from cogs.screens.tables.hand import hand
from cogs.screens.tables.house_rules import editor
from cogs.screens.tables.questions import which_game
from cogs.screens.tables.rules import guide
from cogs.wording import LANGUAGES, words
from db.community.servers import Server
from tests.support import payloads
from tests.support.english import say
from tests.support.games import REGIONAL, label, random_rounds, redealt, seeds
from tests.support.screens import BIGGEST, SUITS, any_rules, assert_fits, table_for

names = st.sampled_from(["*" * 32, "@" * 32, "😀" * 32, "𝔄" * 32, "ع`" * 16]) | st.text(max_size=32)


@pytest.mark.slow
async def test_every_shape_of_26_card_hand_fits():
    seats = (Seat(BIGGEST, "*" * 32), Seat(level=Level.EXPERT))
    shapes = [shape for shape in product(range(14), repeat=4) if sum(shape) == 26]
    for shape in shapes:
        cards = [card for card in DECK if card.rank - 2 < shape[card.suit]]
        round_ = Round.begin(Rules(), 1, [cards, set(DECK) - set(cards)])
        table = table_for(round_, seats, Options(), Daily(date(2026, 1, 1)) if shape[0] >= shape[1] else Solo())
        assert len(payloads.move_buttons(assert_fits(hand(table, 0, SUITS, say)))) == 27
    assert len(shapes) == 1834


@pytest.mark.parametrize("rows", ["cards", "text"])
@pytest.mark.parametrize("shape", [(8, 8, 4, 6), (8, 8, 5, 5), (5, 5, 7, 9)])
async def test_a_newcomers_hand_fits_when_it_has_every_other_button_too(shape, rows):
    cards = [card for card in DECK if card.rank - 2 < shape[card.suit]]
    round_ = Round.begin(Rules(), 0, [cards, set(DECK) - set(cards)])
    seats = (Seat(1, "Ann", newcomer=True, preferences=Preferences(rows=rows)), Seat(2, "Bob", away=True, quit=True))
    components = assert_fits(hand(table_for(round_, seats, Options()).with_stage(own_moves=(3, 3)), 0, SUITS, say))
    assert {"Pass", "Refresh", "Claim the win"} <= set(payloads.labels(components))


@pytest.mark.parametrize("language", ["en", *(pytest.param(code, marks=pytest.mark.slow) for code in LANGUAGES[1:])])
@given(st.integers(2, 8).flatmap(lambda n: st.tuples(st.lists(names, min_size=n, max_size=n), any_rules(n))), seeds)
@settings(max_examples=40)
@pytest.mark.slow
async def test_every_message_of_any_game_fits(language, people_and_rules, seed):
    (people, rules), rng, say = people_and_rules, random.Random(seed), words(language)
    rating, options = RatingChange(-1000, -100, True), Options(rules, clock=86_400, auto_pass=True)
    seats = tuple(Seat(BIGGEST - n, name, quit=n > 0, wants_end=True, rating=rating) for n, name in enumerate(people))
    table = table_for(Round.deal(rules.round, len(seats), 0, rng), seats, options, host_id=BIGGEST)
    assert_fits(board(replace(table, stage=Lobby()), SUITS, say))
    for page in buttons.RULE_PAGES:
        assert_fits(editor("lobby.editor", options, f"ft:option:{BIGGEST}", page, None, say, seats=len(seats)))
    assert_fits(guide(options, len(seats), "four", playing=None, say=say))
    assert_fits(which_game("choose.which", [replace(table, id=n) for n in range(30)], 1, "end", say))
    while table.turn is not None:
        view = table.round.view()
        move = rng.choice(view.legal_moves())
        if rng.random() < 0.3:
            assert_fits(board(table, SUITS, say))
            assert_fits(
                hand(table, view.seat, SUITS, hint=explain(view, move), confirm_foul=rng.random() < 0.2, say=say)
            )
            assert_fits(hand(table, rng.randrange(len(seats)), SUITS, notice=say("refused.stale"), say=say))
        table = play.after(table, move)
    for ending in (None, Ending.PLAYED, Ending.FORFEITED, Ending.STOPPED):
        assert_fits(board(table.with_stage(ending=ending), SUITS, say))
        assert_fits(hand(table.with_stage(ending=ending), 0, SUITS, say=say))


@given(names | st.sampled_from(["@everyone", "<@1>", "<t:1:R>", "[a](http://b.cd)", "discord.gg/x", "a\n# b", "x\\"]))
@settings(max_examples=300)
def test_a_name_is_never_markup_a_link_or_a_mention(name):
    shown = bold(name, say)
    assert shown.startswith("**")
    assert shown.endswith("**")
    unescaped = re.sub(r"\\.", "", shown[2:-2])
    assert not re.search(r"[\\*_~`|<>\[\]\n\u202a-\u202e]|@(?!\u200b)|://|\w\.\w\w+/", unescaped)
    assert shown.count("\u2068") == shown.count("\u2069")


@pytest.mark.parametrize(
    ("name", "shown"),
    [("Zoë O'Neil", "Zoë O'Neil"), ("桜" * 32, "桜" * 15 + "…"), ("علي", "\u2068علي\u2069"), (" ", "Player")],
)
def test_names_keep_their_letters_and_their_place_in_the_line(name, shown):
    assert plain(name, say) == shown


@given(
    st.lists(
        st.sampled_from([*ACTIONS, "1", "7S", "pass", "open", "wins", "all", "", "-1", "١"]) | st.text(), max_size=7
    )
)
@settings(max_examples=600)
def test_a_fuzzed_custom_id_is_understood_or_refused(parts):
    try:
        button, arguments = read_id(":".join(["ft", *parts]))
    except Refused:
        return
    assert len(arguments) == len(button.readers)


def test_every_action_has_a_handler():
    assert set(ACTIONS) == set(buttons.ALL)


@pytest.mark.parametrize("phase", [Phase.PLAY, Phase.GIVE])
async def test_every_legal_move_of_a_hand_that_gifts_have_swollen_is_within_reach(phase):
    rules = Rules(game="sjuan")
    dealt = Round.deal(rules, 3, 0, random.Random(1))
    dealt = dealt.play(dealt.legal_moves()[0])
    rest = sorted(card for held in dealt.hands for card in held)
    swollen = replace(dealt, hands=(frozenset(rest[2:]), frozenset(rest[:1]), frozenset(rest[1:2])), turn=0)
    if phase is Phase.GIVE:
        swollen = replace(swollen, turn=1).play(PASS)
    table = table_for(swollen, tuple(Seat(n + 1, "Ann") for n in range(3)), Options(MatchRules(rules)))
    shown = assert_fits(hand(table, 0, SUITS, say))
    picked = [option["value"] for part in payloads.walk(shown) for option in part.get("options", ())]
    assert sorted(payloads.enabled_moves(shown) + picked) == sorted(map(str, swollen.legal_moves()))
    assert len(swollen.hands[0]) == 49
    assert (len(picked) > 25) == (phase is Phase.GIVE)


@pytest.mark.parametrize("rules", REGIONAL, ids=label)
async def test_redealing_all_that_a_seat_has_not_seen_changes_neither_its_hand_nor_the_board(rules):
    rng, seats, changed = random.Random(0), tuple(Seat(n + 1, "Ann") for n in range(4)), 0
    for round_ in next(random_rounds(rules, 1, players=[4]))[6:-1:7]:
        tables = [table_for(one, seats, Options(MatchRules(rules))) for one in (round_, redealt(round_, rng))]
        first, second = (
            (assert_fits(hand(one, round_.turn, SUITS, say)), board(one, SUITS, say).embed.to_dict()) for one in tables
        )
        assert first == second
        changed += tables[0] != tables[1]
    assert changed


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("format_", FORMATS)
@pytest.mark.slow
async def test_the_screens_of_the_largest_tournament_fit(language, format_):
    say, event = (
        words(language),
        Tournament(
            Place(1, 1), BIGGEST, Terms(format_, Options(MatchRules(PRESETS["chips"])), Level.EXPERT, 10), id=BIGGEST
        ),
    )
    for number in range(MOST_ENTRANTS):
        event = transitions.join(event, Caller(BIGGEST - number, "*" * 32, 1, 1))
    running = transitions.start(event, Caller(BIGGEST, "", 1, 1), 2e9)
    scored = tuple(bout._replace(done=True, score=bout.entry // 14 / 4) for bout in running.bouts)
    finished = FORMATS[format_].finish(replace(running, bouts=scored))
    for one in event, running, finished:
        assert_fits(tournaments.notice(one, say))
        assert_fits(tournaments.standings_page(one, 1, BIGGEST, say))
    assert_fits(tournaments.winner(finished, say))
    assert_fits(tournaments.call_to_play(running, say))


@pytest.mark.parametrize("language", LANGUAGES)
async def test_the_fullest_settings_and_moderators_screens_fit(language):
    say, name = words(language), "*" * 32
    names_ = {f"{who}_name": name for who in ("moderator_id", "user_id", "undone_by")}
    ids_ = dict.fromkeys(("moderator_id", "user_id", "undone_by", "subject"), BIGGEST)
    actions = [{"id": n, "action": "bar", "done_at": 2e9, "undone": True, **names_, **ids_} for n in range(25)]
    assert_fits(moderation.panel(Overview(9, 9, [], actions[:10], actions, (Usage(10**6, 10**6),) * 3), say))
    for page in buttons.PREFERENCE_PAGES:
        assert_fits(preferences_editor(Preferences(), page, say))
    assert_fits(
        policy_editor(
            Policy(channels=tuple(range(BIGGEST - 25, BIGGEST))),
            Server(daily_channel_id=BIGGEST),
            None,
            None,
            {*range(BIGGEST - 10, BIGGEST)},
            say,
        )
    )
