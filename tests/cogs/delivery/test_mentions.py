"""Commands in the bot's text, which are sent as mentions."""

import re


async def test_a_command_is_a_mention_in_text_in_an_embed_and_in_a_hand(club):
    (command,) = [one for one in await club.env.bot.tree.fetch_commands() if one.name == "fantan"]
    assert f"</fantan start:{command.id}>" in (await club.slash(club.ann, "leave")).response.content
    assert f"</fantan start:{command.id}>" in (await club.slash(club.ann, "stats")).response.embeds[0].description
    friends = (await club.ann.user.slash("fantan help")).response
    await club.ann.user.click(friends, label="Play with friends")
    assert re.search(rf"</fantan \w+:{command.id}>", friends.components[0]["content"])


async def test_a_command_with_options_and_a_persons_name_stay_as_text(club):
    board = (await club.slash(club.ann, "stats", by="chips")).response
    assert "`/fantan start preset:Chips`" in board.embeds[0].description
    board = (await club.slash(club.member("`/fantan end`"), "start")).response
    assert "</fantan" not in board.embeds[0].description
