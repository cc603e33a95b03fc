"""The games, by the name that a record gives them."""

from typing import Final

from bot.game.games.pai_qi import PaiQi
from bot.game.games.races import BadamSatti, Cinquillo, Domino, FanTan
from bot.game.games.ristiseiska import Ristiseiska
from bot.game.games.sevens import Rulebook
from bot.game.games.shichi_narabe import ShichiNarabe
from bot.game.games.sjuan import Sjuan

#: The default comes first. Add a game last: buttons on old messages refer to each by its position.
GAMES: Final[dict[str, Rulebook]] = {
    "fan_tan": FanTan(),
    "badam_satti": BadamSatti(),
    "shichi_narabe": ShichiNarabe(),
    "ristiseiska": Ristiseiska(),
    "sjuan": Sjuan(),
    "pai_qi": PaiQi(),
    "cinquillo": Cinquillo(),
    "domino": Domino(),
}
