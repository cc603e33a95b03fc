"""How to play, under the rules in force, in one screen."""

from typing import Final

import discord

from bot.game.cards import Suit
from bot.game.games import GAMES
from bot.game.layout import Layout
from bot.tables.options import Options
from cogs import buttons
from cogs.screens.common.cards import board_picture
from cogs.screens.common.parts import GREEN, Attachment, Control, Screen, controls, paragraphs
from cogs.screens.tables.options import game_name, in_plain_words
from cogs.wording import Words

#: How far the rows in the picture reach, in places from the card that starts them.
_EXAMPLE_ENDS: Final = ((Suit.SPADES, -2), (Suit.SPADES, 2), (Suit.HEARTS, 0), (Suit.DIAMONDS, -1), (Suit.DIAMONDS, 4))
#: The rank shown where the first card may be of any.
_EXAMPLE_START: Final = 9


def example_picture(options: Options, deck: str, say: Words) -> Attachment:
    example = options.rules.first_layout
    if example.undecided:
        example = Layout(example.pack, start_rank=_EXAMPLE_START)
    for suit, step in _EXAMPLE_ENDS:
        row = example.row(suit)
        example = example.reaching(row[min(max(example.centre + step, 0), len(row) - 1)])
    return board_picture(example, [], deck=deck, say=say)


def own_game_button(shown: str, say: Words) -> list[Control]:
    """Play the game that this language's players know, unless it is the one that is `shown` already."""
    own = say("language.own_game")
    if own not in GAMES or own == shown:
        return []
    return [buttons.play.but("play_game", style=buttons.PLAIN, game=say(f"game.{own}.name"))(say, own)]


def guide(options: Options, seats: int, deck: str, *, playing: int | None, say: Words) -> Screen:
    """How to play. It ends with Play, which opens the reader's hand if they are `playing` that game, or else deals."""
    rules, picture = options.rules, example_picture(options, deck, say)
    first = rules.first_layout
    text = paragraphs(
        f"**{say(f'game.{rules.game}.aim')}**",
        [
            say("rules.rows_undecided") if first.undecided else say("rules.rows", rank=first.start_face),
            *in_plain_words(options, seats, say, teaching=True),
        ],
        say("rules.picture"),
    )
    embed = discord.Embed(title=say("rules.title", game=game_name(options, say)), description=text, colour=GREEN)
    embed.add_field(name=say("rules.tactics_title"), value=say(f"game.{rules.game}.tactics"))
    embed.set_image(url=picture.url).set_footer(text=say("rules.patience"))
    other, name = own_game_button(rules.game, say), game_name(options, say)
    deal = buttons.play.but("play_game", game=name) if other else buttons.play
    play = buttons.my_hand.but("play", style=buttons.GO)(say, playing) if playing else deal(say, rules.game)
    return Screen(embed=embed, view=controls([*other, play]), attachment=picture)
