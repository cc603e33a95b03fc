import pytest

from bot.tables.modes import Kind
from bot.tables.options import Options
from bot.tables.table import Ending, Seat, Table

TABLE = Table(Kind.TABLE, 1, 2, Options(), (Seat(3, "Ann"),))


def test_a_changed_table_is_a_copy_with_the_new_value():
    assert TABLE.changed(ending=Ending.STOPPED).ending is Ending.STOPPED
    assert TABLE.ending is None


@pytest.mark.parametrize("name", ["endng", "sheet", "turn"])
def test_a_table_refuses_a_change_to_what_is_not_a_field(name):
    with pytest.raises(TypeError, match=name):
        TABLE.changed(**{name: None})
