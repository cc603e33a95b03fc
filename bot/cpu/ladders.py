"""How far apart the levels are in each regional game, from the arena results in docs/cpu.md."""

from typing import Final

from bot.cpu.levels import Level

#: How often a level finishes ahead of any one rival, at a table with three of the level below. A tie is half.
LADDERS: Final[dict[str, dict[Level, float]]] = {
    "badam_satti": {Level.NORMAL: 0.595, Level.HARD: 0.570, Level.EXPERT: 0.542},
    "shichi_narabe": {Level.NORMAL: 0.591, Level.HARD: 0.598, Level.EXPERT: 0.803},
    "ristiseiska": {Level.NORMAL: 0.618, Level.HARD: 0.629, Level.EXPERT: 0.677},
    "sjuan": {Level.NORMAL: 0.631, Level.HARD: 0.614, Level.EXPERT: 0.657},
    "pai_qi": {Level.NORMAL: 0.592, Level.HARD: 0.589, Level.EXPERT: 0.559},
    "cinquillo": {Level.NORMAL: 0.557, Level.HARD: 0.563, Level.EXPERT: 0.523},
    "domino": {Level.NORMAL: 0.623, Level.HARD: 0.563, Level.EXPERT: 0.543},
}
