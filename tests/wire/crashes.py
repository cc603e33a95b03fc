"""`kill -9` at random moments with tables in play: `python -m tests.wire.crashes --kills 200`."""

import argparse
import asyncio
import json
import os
import random
import tempfile
from collections import Counter
from pathlib import Path

from bot.game.records import from_record
from tests.support.payloads import labels, move_buttons
from tests.wire.books import shows, sql, stored_table
from tests.wire.people import Channel, custom_id, until
from tests.wire.process import GUILD, Process
from tests.wire.standin import StandIn


class Trial:
    def __init__(self, discord, seed):
        self.rng = random.Random(seed)
        self.parties = []
        for number in range(9):
            channel = Channel(discord, GUILD)
            self.parties.append([channel.person(f"P{seat}") for seat in range(1 if number % 3 else 3)])
        #: The cards that a hand was shown with, by (game, seat, moves made).
        self.shown = {}
        #: The moves that were clicked, by (game, moves made).
        self.clicked = set()
        self.moves = {}
        self.opening = True
        self.behind = 0
        discord.watchers.append(self._saw)

    def _saw(self, message):
        if buttons := move_buttons(message["components"]):
            _, _, game, seat, _, made, _ = buttons["pass"]["custom_id"].split(":")
            self.shown[int(game), int(seat), int(made)] = set(buttons) - {"pass"}

    async def play(self, people):
        """Act only on what the screens show, as people would, for as long as there is a game to play."""
        channel, host, seated = people[0].channel, people[0], 1
        while True:
            board = next(reversed(channel.boards()), None)
            buttons = labels(board["components"]) if board else []
            if "Deal" in buttons:
                seated = sum(person.name in board["embeds"][0]["description"] for person in people)
                actor, label = (people[seated], "Join") if seated < len(people) else (host, "Deal")
                asked = await actor.click(board, custom_id(board, label))
            elif "My hand" in buttons:
                asked = await self._move(people, board)
            elif not self.opening:
                return
            elif len(people) > 1:
                asked = await host.slash("host", clock=86_400)
            else:
                asked = await host.slash("start", level=self.rng.choice(["easy", "normal", "hard", "expert"]))
            await asked.answer
            await asyncio.sleep(self.rng.random() * 0.04)

    async def _move(self, people, board):
        ready = [person for person in people if person.moves()]
        if not ready:
            my_hand = custom_id(board, "My hand")
            await asyncio.sleep(0.1)
            return await self.rng.choice(people).click(board, my_hand)
        person = self.rng.choice(ready)
        chosen = self.rng.choice(person.moves())
        _, _, game, _, _, made, move = chosen.split(":")
        self.clicked.add((int(game), int(made), move))
        return await person.click(person.hand(), chosen)

    def audit(self):
        """Check the file as the kill left it."""
        assert sql("PRAGMA integrity_check") == [("ok",)]
        people = set(sql("SELECT game_id, seat FROM seats WHERE user_id IS NOT NULL"))
        for game, record in sql("SELECT id, record FROM games WHERE record IS NOT NULL"):
            moves = json.loads(record)["moves"]
            before, self.moves[game] = self.moves.get(game), moves
            assert moves[: len(before or [])] == (before or []), "a stored move was lost or changed"
            if moves != before or any(key[0] == game for key in self.shown):
                positions = from_record(json.loads(record)).positions()
                for made, turn in enumerate(positions[-1].history):
                    asked = (game, made, str(turn.move)) in self.clicked
                    forced = len(positions[made].hands) > 2 and not turn.cards  # a table passes by itself
                    assert (game, turn.seat) not in people or asked or forced, "unasked move"
                for key in [key for key in self.shown if key[0] == game]:
                    assert key[2] < len(positions), "a move that was shown is lost"
                    assert self.shown.pop(key) == set(map(str, positions[key[2]].hands[key[1]]))
        assert not self.shown, "a game that was shown is lost"
        seats = "SELECT game_id, user_id FROM seats JOIN games ON id = game_id WHERE ending = 'played' AND user_id > 0"
        results = sql("SELECT game_id, user_id FROM results")
        assert sorted(results) == sorted(sql(seats)), "a result is missing, or has no finished game"
        assert Counter(user for _, user in results) == dict(
            sql("SELECT user_id, games FROM standings WHERE period = 'all'")
        )

    def boards_behind(self):
        behind = 0
        for people in self.parties:
            channel = people[0].channel
            newest = "SELECT id, board_id FROM games WHERE channel_id = ? ORDER BY id DESC LIMIT 1"
            for game, board_id in sql(newest, channel.id):
                board = channel.messages.get(str(board_id))
                behind += not board or not shows(channel.discord, board, stored_table(game))
        return behind


async def crash_repeatedly(discord, bot, kills, seed):
    trial = Trial(discord, seed)
    for _ in range(kills):
        await bot.start()
        await until(lambda: not trial.boards_behind(), 60)  # the boards must catch up with nobody clicking
        players = [asyncio.create_task(trial.play(people)) for people in trial.parties]
        await asyncio.sleep(0.1 + 1.2 * trial.rng.random())
        await bot.kill()
        for player in players:
            assert player.cancel(), player.exception()
        await asyncio.sleep(0.05)  # let requests that were already sent arrive
        trial.audit()
        trial.behind += trial.boards_behind()

    await bot.start()
    await until(lambda: not trial.boards_behind(), 60)
    trial.opening = False
    await asyncio.wait_for(asyncio.gather(*map(trial.play, trial.parties)), 240)
    trial.audit()
    assert sql("SELECT DISTINCT ending FROM games") == [("played",)]
    return {
        "kills": kills,
        "games finished": len(trial.moves),
        "moves": sum(map(len, trial.moves.values())),
        "boards left behind that caught up": trial.behind,
    }


async def main(kills, seed):
    async with StandIn() as discord:
        bot = Process(discord, Path.cwd())
        try:
            print(await crash_repeatedly(discord, bot, kills, seed))
        finally:
            await bot.kill()
        assert not bot.errors, bot.log
        assert not discord.violations


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        asyncio.run(main(args.kills, args.seed))
