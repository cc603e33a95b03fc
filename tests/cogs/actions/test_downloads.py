"""Download, on a leaderboard and on a tournament's standings."""

import codecs
import csv
import io

import pytest

from bot import limits
from bot.stats.rankings import RANKINGS
from cogs.screens.common.spreadsheets import spreadsheet
from tests.support.tournaments import beat, moderate, tournament, win_by_claim


async def download(club, message, delimiter=","):
    answer = (await club.click(club.ann, message, "csv" if message.embeds else "standingscsv")).response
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


@pytest.mark.parametrize("most", [1, 2])
async def test_a_file_that_is_cut_short_says_so(club, monkeypatch, most):
    monkeypatch.setattr(limits, "DOWNLOAD_ROWS", most)
    await beat(club, club.ann, club.bob)
    answer = (await club.click(club.ann, (await club.slash(club.ann, "stats")).response, "csv")).response
    assert len(club.file(answer).splitlines()) == 1 + most
    assert ("longer than this file" in (answer.content or "")) == (most == 1)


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
    assert await download(club, (await club.ann.click(notice, label="Standings")).response) == [
        ["Place", "Name", "Points", "Played"],
        ["1", "Ann", "10", "1"],
        ["2", "Player", "0", "1"],
    ]


@pytest.mark.parametrize(("locale", "line"), [("en-US", "Zoë,7.5,-3"), ("de", "Zoë;7,5;-3"), ("ja", "Zoë,7.5,-3")])
def test_a_file_has_the_mark_and_the_separators_that_excel_expects(locale, line):
    written = spreadsheet("a.csv", [["Zoë", 7.5, -3]], locale).attachment.make()
    assert written == codecs.BOM_UTF8 + f"{line}\r\n".encode()


def written(name, locale):
    return spreadsheet("a.csv", [[1, name, 2]], locale).attachment.make().decode("utf-8-sig")


#: Formulas, numbers, amounts, dates, times and truth values.
MISREAD = [
    *("=1+1", "+1", "-1", "@SUM(A1)", " =1", "＝1", "#N/A", "007", "1e5", "(5)", "−5", "١٢٣", "€5", "kr 5", "USD 5"),
    *("1/2", "Jan 5", "Mar1", "March 3", "Sept-1", "März 2020", "tammikuuta 5", "令和5年1月1日", "R5.1.1", "12:30"),
    *("true", "WAHR", "Vrai", "epätosi"),
]


@pytest.mark.parametrize("locale", ["en-US", "de"])
def test_a_name_that_a_spreadsheet_would_interpret_gets_an_apostrophe_and_no_other_does(locale):
    def cell(name):
        return next(csv.reader([written(name, locale)], delimiter=";" if locale == "de" else ","))[1]

    assert list(map(cell, MISREAD)) == [f"'{name}" for name in MISREAD]
    ordinary = ["Ann", "May", "Player1", "Smith, John", "a; b", "桜", "😀", "jo_99", "Sam [123]", "Truely"]
    assert list(map(cell, ordinary)) == ordinary


@pytest.mark.parametrize("locale", ["en-US", "de"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("name", ["x;=1+1;", "x,=1+1,", 'x;"=1+1";', "x, =1+1,y", "x;7;TRUE;y", "x\t=1\t", "x\n=1"])
def test_a_name_stays_text_at_whichever_separator_the_file_is_split(name, separator, locale):
    rows = list(csv.reader(io.StringIO(written(name, locale), newline=""), delimiter=separator))
    cells = [cell.strip() for row in rows for cell in row]
    assert [cell for cell in cells if cell.startswith("=") or cell in ("7", "TRUE")] == []


@pytest.mark.slow
async def test_namesakes_can_be_told_apart(club):
    one, two, mod = club.member("Sam"), club.member("sam"), club.member("Mod", manage_messages=True)
    mimic = club.member(f"Sam [{one.id}]")
    notice = await tournament(club, [one, two, mimic, club.ann, club.bob], format="duplicate")
    for person in club.ann, club.bob:
        await moderate(club, mod, "hide", person)
    expected = {f"Sam [{one.id}]", f"sam [{two.id}]", f"Sam [{one.id}] [{mimic.id}]"}
    standings = (await club.ann.click(notice, label="Standings")).response
    assert {row[1] for row in (await download(club, standings))[1:]} == expected | {"Player [4]", "Player [5]"}
    await beat(club, one, two)
    rows = await download(club, (await club.slash(club.ann, "stats")).response)
    assert [row[1] for row in rows[1:]] == [f"Sam [{one.id}]", f"sam [{two.id}]"]
