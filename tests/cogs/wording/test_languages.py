import re
from itertools import chain

import pytest

from bot.cpu.levels import Level
from bot.cpu.rivals import RIVALS
from bot.game.games import GAMES
from cogs import wording
from cogs.wording import CATALOGUE, LANGUAGES, Words, words
from tests.support.club import private_answer, text
from tests.support.payloads import labels

FINNISH, JAPANESE, HINDI, GERMAN = map(words, ("fi", "ja", "hi", "de"))


async def test_one_move_draws_a_finnish_board_and_hands_in_japanese_and_hindi(club, locales):
    locales |= {club.guild.id: "fi", club.ann.id: "ja", club.bob.id: "de"}
    await club.slash(club.bob, "preferences", language="hi")
    await club.table(club.ann, club.bob)
    for _ in range(2):
        await club.turn(club.ann, club.bob)
        assert FINNISH("preset.classic") in text(club.board())
        assert JAPANESE("button.pass") in labels(club.hand(club.ann).components)
        assert HINDI("button.pass") in labels(club.hand(club.bob).components)
    assert private_answer(await club.press(club.bob, club.board(), "ft:hint:1")) == HINDI("refused.no_hints")


async def test_the_clock_pings_and_draws_in_the_tables_language_after_a_restart(club, locales):
    locales[club.guild.id] = "fi"
    await club.table(club.ann, club.bob, clock=60)
    locales.clear()
    await club.restart()
    await club.env.advance_time(90)
    assert FINNISH("board.late") in text(club.board())
    assert labels(club.pings()[-1].components) == [FINNISH("button.my_hand")]


async def test_a_servers_choice_comes_before_its_locale_and_that_before_the_openers(club, locales):
    boss = club.member("Boss", manage_guild=True)
    locales |= {club.guild.id: None, club.ann.id: "es-419"}
    await club.slash(club.ann, "start")
    assert labels(club.board().components)[0] == words("es-ES")("button.my_hand")

    assert "Manage Server" in private_answer(await club.slash(club.bob, "settings", language="de"))
    editor = (await club.slash(boss, "settings", language="de")).response
    await club.turn(club.ann)
    assert labels(club.board().components)[0] == GERMAN("button.my_hand")
    assert GERMAN("stats.empty.any") in text((await club.slash(club.ann, "stats")).response)
    notice = (await club.slash(club.ann, "tournament")).response
    await club.click(club.bob, notice, "enter")
    assert GERMAN("tournament.rules") in text(notice)

    await club.pick(boss, editor, "tongue", "any")
    locales[club.guild.id] = "ko"
    assert "Nobody has finished" in text((await club.slash(club.ann, "stats")).response)


async def test_a_choice_of_language_applies_at_once_and_goes_with_ones_data(club, locales):
    locales[club.ann.id] = "ja"
    editor = (await club.slash(club.ann, "preferences")).response
    assert text(editor) == JAPANESE("preference.title")
    await club.pick(club.ann, editor, "language", "en-US")
    assert "Your preferences" in text(editor)
    await club.restart()
    assert "Your data" in private_answer(await club.slash(club.ann, "privacy"))
    await club.press(club.ann, editor, f"ft:erase:{club.ann.id}")
    assert JAPANESE("privacy.text") in private_answer(await club.slash(club.ann, "privacy"))


async def test_how_to_play_offers_the_languages_own_game_and_start_deals_it_only_by_choice(club, locales):
    locales[club.ann.id] = "ja"
    assert labels((await club.slash(club.bob, "rules")).response.components) == ["Play"]
    own_game = JAPANESE("button.play_game", game=JAPANESE("game.shichi_narabe.name"))
    await club.ann.click((await club.slash(club.ann, "rules")).response, label=own_game)
    assert club.round().rules.game == "shichi_narabe"
    await club.slash(club.ann, "leave")
    for usual, options, dealt in ("any", {}, "fan_tan"), ("sjuan", {}, "sjuan"), ("sjuan", {"runs": True}, "fan_tan"):
        await club.prefer(club.ann, game=usual)
        await club.slash(club.ann, "start", **options)
        assert club.round().rules.game == dealt
        await club.slash(club.ann, "leave")


async def test_a_board_does_not_label_its_cpus_levels_as_their_number(club, locales):
    locales[club.guild.id] = "ja"
    await club.slash(club.ann, "start", cpus=3, level="hard")
    assert f"CPU：{JAPANESE('level.hard')}" in text(club.board())


def _fields(part):
    """Each name, description and value of a command, as its translations with the original first."""
    for name in "name", "description", "value":
        if name in part:
            yield [str(part[name]), *(part.get(f"{name}_localizations") or {}).values()]
    for child in (*part.get("options", ()), *part.get("choices", ())):
        yield from _fields(child)


async def test_the_command_is_described_in_every_language_within_discords_limits(club):
    synced = next(one.json for one in club.env.http_requests if one.path.endswith("/commands") and one.json)
    command = next(one for one in synced if one["name"] == "fantan")
    assert all(1 <= len(one) <= 100 for one in chain(*_fields(command)))
    assert sum(max(map(len, field)) for field in _fields(command)) <= 8000
    start = next(one for one in command["options"] if one["name"] == "start")
    assert start["description_localizations"].keys() == {*LANGUAGES[1:], "es-419"}
    assert start["options"][0]["choices"][0]["name_localizations"]["ja"] == JAPANESE("level.easy")
    assert not any(one.get("name_localizations") for one in (*synced, *command["options"], *start["options"]))


def _made_up(entry):
    """The English in another alphabet, with each word a third longer."""
    if isinstance(entry, dict):
        return {name: one if name == "own_game" else _made_up(one) for name, one in entry.items()}

    def word(found):
        letters = "".join(chr(0x430 + ord(letter.lower()) - ord("a")) for letter in found[1] or "")
        return letters + "ы" * (len(letters) // 3) or found[0]

    # Discord allows 100 characters in a menu's description, and real translations keep to that too.
    longer = re.sub(r"\{\w+\}|<t:[^>]*>|([A-Za-z]+)", word, entry)
    return longer.replace("ы", "") if len(entry) <= 100 < len(longer) + 12 else longer


@pytest.fixture
def made_up(club, locales, monkeypatch):
    """Give everyone the made-up language. Returns a function that lists the Latin words the bot has sent since."""
    say, start = Words("ru", _made_up(CATALOGUE)), len(club.env.http_requests)
    monkeypatch.setattr(wording, "_words", lambda _: say)
    club.ann, club.bob = club.member("Ω1", manage_guild=True), club.member("Ω2")

    def shown(part):
        if isinstance(part, dict):
            keys = ["content", "title", "description", "text", "label", "placeholder"]
            keys += ["name", "value"] * ("inline" in part) + ["name"] * ("auto_archive_duration" in part)
            yield from (part[key] for key in keys if part.get(key))
        for inner in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
            yield from shown(inner)

    def latin():
        sent = " ".join(chain(*(shown(one.json) for one in club.env.http_requests[start:])))
        assert "ы" in sent
        own_names = "|".join(map(re.escape, [*wording.language_names().values(), *RIVALS]))
        return set(re.findall(r"[A-Za-z]{2,}", re.sub(rf"<[^>]*>|{own_names}", "", sent)))

    return latin


@pytest.mark.parametrize("game", [pytest.param(game, marks=[pytest.mark.slow] * (game != "fan_tan")) for game in GAMES])
async def test_no_english_is_left_in_a_game_of_any_kind(club, made_up, compiled, game):
    ann = club.ann
    await club.slash(ann, "start", game=game)
    await club.slash(ann, "rules")
    while not club.game("ending"):
        await club.press(ann, club.hand(ann), "ft:hint:1")
        await club.turn(ann, level=Level.EASY)
    review = (await club.click(ann, club.board(), "review")).response
    for step in range(1, 40, 3):
        await club.press(ann, review, f"ft:review:1:1:{step}:on")
    await club.slash(ann, "stats", player=ann)
    assert made_up() == set()


@pytest.mark.slow
async def test_no_english_is_left_at_tables_and_tournaments_or_on_any_page(club, made_up):
    ann, bob = club.ann, club.bob
    lobby = await club.table(ann, bob, cpus=["easy", "hard"], deal=False, preset="chips", rounds=2, teams=True)
    for action in "options", "guests", "deal":
        await club.click(ann, lobby, action)
    await club.env.advance_time(61)
    await club.finish(ann, bob, every_tap=True)
    await club.click(bob, (await club.slash(ann, "challenge", player=bob)).response, "join")
    for command in "end", "leave", "daily":
        await club.slash(bob, command)
    await club.finish(bob, every_tap=True)
    for action in "share", "day":
        await club.click(bob, club.hand(bob), action)
    challenge = club.sql("SELECT id FROM games WHERE kind = 'challenge'")[0][0]
    await club.make_moves(challenge, lambda table: not table.has_played(table.find(ann.id)))
    await club.press(ann, club.hand(ann), f"ft:hand:{challenge}")
    await club.click(ann, club.hand(ann), "claim")
    for format_ in "tables", "duplicate":
        notice = (await club.slash(ann, "tournament", format=format_, rounds=1)).response
        for person, action in (bob, "enter"), (ann, "manage"), (ann, "begin"):
            await club.click(person, notice, action)
        for person in (ann, bob) if format_ == "duplicate" else ():
            await club.press(person, notice, "ft:compete:2")
            await club.finish(person, every_tap=True)
        if format_ == "tables":
            await club.play_game(club.game("id"), [ann, bob], every_tap=True)
        await club.env.advance_time(4)
    await club.click(ann, notice, "compare")
    for ranking in "wins", "rating", "chips", "daily", "people":
        await club.slash(ann, "stats", by=ranking, period="month")
    await club.slash(bob, "stats", player=ann)
    for command in "preferences", "privacy", "settings", "hand":
        await club.slash(ann, command)
    await club.slash(ann, "settings", thread=True)
    await club.slash(ann, "start", game="sjuan", cpus=1)
    await club.press(ann, (await club.slash(ann, "moderate")).response, "ft:dossier", [str(bob.id)])
    assert made_up() == {"UTC"}
