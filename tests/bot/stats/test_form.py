import json

import pytest

from bot.stats.form import Form, form_of


@pytest.mark.parametrize(
    ("marks", "form"),
    [
        (["", "--"], None),
        (["rw-r-r"], Form(1, 0.75, None)),
        (["rr", "--", "rw", "ww"], Form(1, 1, 0.5)),
        (["r"] * 10 + ["rwww"] * 10 + ["w"] * 5, Form(10, 1, 0.25)),
    ],
)
def test_the_latest_games_are_compared_with_as_many_before_by_the_choices_that_mattered(marks, form):
    assert form_of([json.dumps({"marks": one}) for one in marks]) == form
