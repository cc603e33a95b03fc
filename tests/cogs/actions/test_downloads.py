"""Download, on a leaderboard and on a tournament's standings."""

import codecs
import csv

import pytest

from bot.stats.rankings import RANKINGS
from cogs.screens.common.spreadsheets import spreadsheet
from tests.support.tournaments import beat, moderate, tournament, win_by_claim


async def download(club, message, delimiter=","):
    answer = (await club.ann.click(message, label="Download")).response
    return list(csv.reader(club.file(answer).decode("utf-8-sig").splitlines(), delimiter=delimiter))


async def test_a_leaderboard_keeps_names_as_text_and_hidden_people_hidden(club):
    formula, mod = club.member("=1+1"), club.member("Mod", manage_messages=True)
    await beat(club, formula, club.bob)
    await beat(club, formula, club.member('Zoë, "桜"'))
    await moderate(club, mod, "hide", club.bob)
    assert await download(club, (await club.slash(club.ann, "stats")).response) == [
        ["Place", "Name", "Wins", "Games", "Winning streak"],
        ["1", "'=1+1", "2", "2", "2"],
        ["2", 'Zoë, "桜"', "0", "1", "0"],
    ]


@pytest.mark.slow
async def test_every_ranking_can_be_downloaded(club):
    await beat(club, club.ann, club.bob)
    await club.resign(club.ann, scoring="chips")
    await club.slash(club.ann, "daily")
    await club.finish(club.ann)
    club.sql("UPDATE standings SET puzzle_run = 3 WHERE user_id = ?", club.ann.id)
    for ranking in RANKINGS:
        rows = await download(club, (await club.slash(club.ann, "stats", by=ranking)).response)
        assert rows[1][:2] == ["1", "Ann"]


async def test_standings_do_not_name_hidden_people(club):
    notice = await tournament(club, [club.ann, club.bob], rounds=1)
    await win_by_claim(club, club.ann, club.bob)
    await moderate(club, club.member("Mod", manage_messages=True), "hide", club.bob)
    assert await download(club, notice) == [
        ["Place", "Name", "Points", "Played"],
        ["1", "Ann", "10", "1"],
        ["2", "Player", "0", "1"],
    ]


@pytest.mark.parametrize(("locale", "line"), [("en-US", "Zoë,7.5,-3"), ("de", "Zoë;7,5;-3"), ("ja", "Zoë,7.5,-3")])
def test_a_file_has_the_mark_and_the_separators_that_excel_expects(locale, line):
    written = spreadsheet("a.csv", [["Zoë", 7.5, -3]], locale).attachment.make()
    assert written == codecs.BOM_UTF8 + f"{line}\r\n".encode()


@pytest.mark.parametrize("name", ["+1", "-1", "@SUM(A1)", "\t=1", "＝1", "007", "true"])
def test_a_name_that_excel_would_interpret_stays_text(name):
    assert spreadsheet("a.csv", [[name]], "en-US").attachment.make().decode("utf-8-sig") == f"'{name}\r\n"
