import pytest

from tests.wire.bursts import direct_messages, reminders, series_start, weather


@pytest.mark.parametrize(("burst", "count"), [(series_start, 40), (reminders, 80), (direct_messages, 200)])
async def test_a_burst_draws_no_429_and_holds_up_nobody_else(discord, process, burst, count):
    outcome = await weather(discord, process(), burst, count)
    assert (outcome["429s"], outcome["refused"]) == (0, 0)
