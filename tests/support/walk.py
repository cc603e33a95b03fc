"""A few people with every mix of permissions, who do things at random to the real bot, whether or not they may."""

import random
from collections import Counter
from typing import NamedTuple

from bot.cpu.levels import Level, choose
from tests.support.club import DAY, text

CLOCK = 300
FRIENDLY_RULES = (
    {},
    {"scoring": "chips", "pot": "match", "rounds": 2},
    {"scoring": "points", "target": 25, "teams": True},
)
#: Each walk takes the steps of one theme, which makes long chains of them far likelier than taking all would.
THEMES = {
    "tournaments": "call*6 begin*3 enter drop*2 expel*2 cancel*2 sanction*2 undo*2 end moves*3 play*4 leave claim idle"
    " erase restart void",
    "friends": "gather*3 rematch*5 moves*2 play*4 leave*4 claim*4 void*3 undo*2 idle restart look*2",
    "calendar": "series*3 ahead*2 zone channels*2 daily*5 day*8 outage*4 cancel restart",
}


class Step(NamedTuple):
    name: str
    person: object
    #: What the person was told.
    answer: str
    target: int | None = None


class Walk:
    def __init__(self, club, theme, seed):
        self.club, self.rng = club, random.Random(seed)
        self.boss, mod = club.member("Boss", manage_guild=True), club.member("Mod", manage_messages=True)
        self.chief = club.member("Chief", manage_guild=True, manage_messages=True)
        self.people = [club.ann, club.bob, mod, self.boss, self.chief]
        self.moderators = self.people[2:]
        self.names = dict(zip((one.id for one in self.people), ("Ann", "Bob", "Mod", "Boss", "Chief"), strict=True))
        self.elsewhere = club.guild.create_text_channel("elsewhere")
        self.steps = [
            name for one in THEMES[theme].split() for name, _, n in [one.partition("*")] for _ in range(int(n or 1))
        ]
        #: How many moves each person has made, by (game, user id).
        self.own_moves = Counter()
        self.friendly_rules = FRIENDLY_RULES[seed % len(FRIENDLY_RULES)]

    async def start(self):
        self._anchor = (await self.club.slash(self.boss, "help")).response
        role = self.club.guild.create_role("Champion")
        self.club.sql(
            "INSERT INTO servers (guild_id, options) VALUES (?, '{}') ON CONFLICT DO NOTHING", self.club.guild.id
        )
        self.club.sql("UPDATE servers SET champion_role_id = ?", role.id)

    async def step(self):
        """Returns None if the step that was drawn has nothing to act on."""
        self._name, self._person = self.rng.choice(self.steps), self.rng.choice(self.people)
        step = await getattr(self, self._name)()
        if step:
            await self.club.env.advance_time(4)  # a notice is drawn at most once in three seconds
        return step

    def _done(self, result=None, target=None):
        return Step(self._name, self._person, text(result.response) if result and result.response else "", target)

    def _any(self, query):
        return self.rng.choice(rows)[0] if (rows := self.club.sql(query)) else None

    def _live(self):
        return self._any("SELECT id FROM tournaments WHERE slot IS NOT NULL")

    def _open(self):
        return self._any("SELECT id FROM games WHERE ending IS NULL AND record IS NOT NULL AND kind != 'daily'")

    async def _press(self, button, values=None, *, game=None, person=None):
        """Press a button, in the channel of a game if one is given."""
        club = self.club
        threads = [one for one in club.channel.threads if game and one.id == club.game("channel_id", game)]
        public = [one for one in club.messages(*threads) if not one.ephemeral]
        message = public[-1] if threads and public else self._anchor
        return await club.press(person or self._person, message, f"ft:{button}", values)

    async def _moderate(self, action, target):
        if target:
            self._person = self.rng.choice([*self.moderators * 3, self.club.ann])
            return self._done(await self._press(f"moderate:{action}:{target}:True"), target)
        return None

    async def _in_tournament(self, button):
        return (live := self._live()) and self._done(await self._press(button.format(live)), live)

    # Tournaments

    async def call(self):
        if self._live():
            return None
        options = {"format": self.rng.choice(["tables"] * 3 + ["duplicate"]), "rounds": self.rng.choice([1, 1, 2])}
        options |= {"clock": CLOCK} if options["format"] == "tables" else {"deadline": 3600}
        result = await self.club.slash(self._person, "tournament", play=self.rng.random() < 0.8, **options)
        for person in self.rng.sample(self.people, self.rng.choice([2, 4, 5])):
            await self._press(f"enter:{self._live() or 0}", person=person)
        return self._done(result, self._live())

    async def begin(self):
        organiser = self._any("SELECT organiser_id FROM tournaments WHERE state = 'open'")
        self._person = next((one for one in self.people if one.id == organiser), None)
        return self._person and await self._in_tournament("begin:{}")

    async def enter(self):
        return await self._in_tournament("enter:{}")

    async def drop(self):
        return await self._in_tournament("drop:{}:True")

    async def expel(self):
        return await self._in_tournament(f"expel:{{}}:{self.rng.choice(self.people).id}")

    async def cancel(self):
        return await self._in_tournament("calloff:{}:True")

    # Moderating

    async def sanction(self):
        return await self._moderate(self.rng.choice(["bar", "bar", "hide"]), self.rng.choice(self.people).id)

    async def undo(self):
        undoable = "SELECT id FROM moderations WHERE NOT undone AND action IN ('bar', 'hide', 'void')"
        return await self._moderate("undo", self._any(undoable))

    async def end(self):
        return await self._moderate("end", self._open())

    async def void(self):
        return await self._moderate("void", self._any("SELECT game_id FROM results WHERE NOT void"))

    # Playing

    def _present(self, game):
        ids = [one for (one,) in self.club.sql("SELECT user_id FROM seats WHERE game_id = ? AND NOT away", game)]
        return [person for person in self.people if person.id in ids]

    async def _move(self, game):
        round_, person = self.club._position(self.people, game)
        at = f"{game}:{round_.turn}:{self.club.game('round_number', game)}:{len(round_.history)}"
        move = choose(Level.NORMAL, round_.view(), self.rng)
        answer = await self._press(f"move:{at}:{move}", game=game, person=person)
        assert self.club.round(game) != round_, text(answer.response)
        self.own_moves[game, person.id] += 1

    def _in_play(self, game):
        return not self.club.game("ending", game) and self.club.round(game).turn is not None

    async def moves(self):
        game = self._open()
        for _ in range(self.rng.randrange(1, 10) if game else 0):
            if self._in_play(game):
                await self._move(game)
        return game and self._done(target=game)

    async def play(self):
        """Play a round out, or open the next deal of a duplicate."""
        if not (game := self._open()):
            return await self._in_tournament("compete:{}")
        if not self._in_play(game):
            await self.club.env.advance_time(31)
        before, present = len(self.club.round(game).history), [one.id for one in self._present(game)]
        await self.club._skip_ahead(game, Level.NORMAL)
        seats = self.club.sql("SELECT user_id FROM seats WHERE game_id = ? ORDER BY seat", game)
        made = (seats[turn.seat][0] for turn in self.club.round(game).history[before:])
        self.own_moves.update((game, user_id) for user_id in made if user_id in present)
        while self._in_play(game):
            await self._move(game)
        return self._done(target=game)

    async def _at_table(self, button):
        if game := self._open():
            self._person = self.rng.choice(self._present(game))
            return self._done(await self._press(f"{button}:{game}", game=game), game)
        return None

    async def leave(self):
        """Resign, unless that would leave nobody."""
        alone = "SELECT 1 FROM seats WHERE open AND user_id AND NOT away GROUP BY game_id HAVING count(*) = 1"
        return None if self.club.sql(alone) else await self._at_table("resign")

    async def claim(self):
        return await self._at_table("claim")

    async def gather(self):
        if self.club.sql("SELECT 1 FROM games WHERE ending IS NULL"):
            return None
        cpus = ["easy"] * 2 * self.friendly_rules.get("teams", 0)
        await self.club.table(self.club.ann, self.club.bob, cpus=cpus, clock=CLOCK, **self.friendly_rules)
        return self._done()

    async def rematch(self):
        last = self._any("SELECT max(id) FROM games WHERE record IS NOT NULL")
        if not last or self._open():
            return None
        self._person = self.rng.choice(self.people[:2])
        result = await self._press(f"rematch:{last}")
        for person in self.people[:2] if self.rng.random() < 0.7 else ():
            await self._press(f"rematch:{last}", person=person)
        for person in self.people[:2] if self.club.game("record") is None else ():
            await self._press(f"deal:{self.club.game('id')}", person=person)
        return self._done(result)

    # Time, settings and data

    async def idle(self):
        await self.club.env.advance_time(self.rng.choice([1, 1, 4]) * (CLOCK + 5))
        return self._done()

    async def day(self):
        await self.club.env.advance_time(DAY)
        return self._done()

    async def outage(self):
        for event, seconds in ("disconnect", 2 * DAY), ("resumed", 0):
            with self.club.env._bot_scope():
                self.club.env.bot.dispatch(event)
            await self.club.env.settle()
            await self.club.env.advance_time(seconds)
        return self._done()

    async def restart(self):
        await self.club.restart()
        return self._done()

    async def erase(self):
        return self._done(await self._press(f"erase:{self._person.id}"))

    async def series(self):
        if self.club.sql("SELECT 1 FROM schedules"):
            return None
        self._person = self.boss
        await self._press(f"calloff:{self._live() or 0}:True")
        return self._done(await self.club.slash(self.boss, "tournament", time="20:00", repeat="daily", play=False))

    async def ahead(self):
        """A member calls a tournament for days from now, as soon as the channel is free."""
        self._person = self.club.bob
        if live := self._any("SELECT id FROM tournaments WHERE slot IS NOT NULL AND schedule_id IS NOT NULL"):
            await self._press(f"calloff:{live}:True", person=self.boss)
        return self._done(await self.club.slash(self.club.bob, "tournament", time="20:00", day="wednesday"))

    async def zone(self):
        zone = self.rng.choice(["Asia/Tokyo", "Europe/Paris", "America/Lima"])
        return self._done(await self.club.slash(self.boss, "settings", timezone=zone))

    async def channels(self):
        allowed = self.rng.choice([self.elsewhere, self.club.channel, self.club.channel])
        return self._done(await self._press("channels", [str(allowed.id)], person=self.boss))

    async def daily(self):
        self._person = self.club.ann
        return self._done(await self.club.slash(self.club.ann, "daily"))

    async def look(self):
        return self._done()

    async def my_games(self, person):
        return (await self._press("mine:1:open", person=person)).response
