"""Many tables of people who click at a set rate, however quickly the bot answers."""

import asyncio
import random
import time
from collections import Counter

import psutil

from tests.support.english import say
from tests.support.payloads import labels
from tests.wire.people import Channel, custom_id, text, until
from tests.wire.process import GUILD

LEVELS = ("easy", "normal", "hard", "expert")


def cpu_seconds(bot):
    return sum(psutil.Process(bot.child.pid).cpu_times()[:2])


def megabytes(bot):
    return psutil.Process(bot.child.pid).memory_info().rss / 1e6


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]


class Party:
    """The people in one channel. They start again whenever their game ends."""

    def __init__(self, discord, size, level):
        self.channel, self.level = Channel(discord, GUILD), level
        self.people = [self.channel.person(f"Player {seat}") for seat in range(size)]

        self.last = None

    @property
    def awaiting_answer(self):
        return self.last and not self.last.answer.done() and time.monotonic() < self.last.sent_at + 5

    async def open(self):
        self.channel.messages.clear()
        if len(self.people) == 1:
            await self.people[0].start(level=self.level)
        else:
            await self.channel.table(self.people, clock=900)

    async def click(self, rng):
        """The next thing that anyone here would do, or None while their screens have yet to catch up."""
        for person in self.people:
            if moves := person.moves():
                return await person.click(person.hand(), rng.choice(moves))
        host, board = self.people[0], next(reversed(self.channel.boards()), None)
        buttons = labels(board["components"]) if board else ["Rematch"]
        if "Rematch" in buttons:
            self.channel.messages.clear()
            return await (host.slash("host", clock=900) if self.people[1:] else host.slash("start", level=self.level))
        if "Deal" in buttons:
            absent = [person for person in self.people if person.name not in text(board)]
            return await (absent or [host])[0].click(board, custom_id(board, "Join" if absent else "Deal"))
        for person in self.people:
            if not person.hand():
                return await person.click(board, custom_id(board, "My hand"))
        return None


async def seat(parties):
    for start in range(0, len(parties), 10):
        await asyncio.gather(*(party.open() for party in parties[start : start + 10]))


async def drive(parties, rate, seconds):
    """Click `rate` times a second, each time at a table chosen at random. Returns the interactions."""
    rng, made, began = random.Random(1), [], time.monotonic()
    due = began
    while (due := due + rng.expovariate(rate)) < began + seconds > time.monotonic():
        await asyncio.sleep(due - time.monotonic())
        for party in rng.choices(parties, k=20):
            if not party.awaiting_answer and (interaction := await party.click(rng)):
                party.last = interaction
                made.append(interaction)
                interaction.said = ""
                interaction.answer.add_done_callback(lambda _, one=interaction: _note(one))
                break
    await until(lambda: all(one.answer.done() for one in made[-500:]) or time.monotonic() > began + seconds + 10)
    return made


def _note(interaction):
    interaction.answered_in = time.monotonic() - interaction.sent_at
    interaction.said = interaction.answer.result()["content"]


def summary(made, seconds):
    times = [1000 * getattr(one, "answered_in", float("inf")) for one in made]
    shed = sum(one.said == say("refused.busy") for one in made)
    others = Counter(one.said[:40] for one in made if one.said not in ("", say("refused.busy")))
    return (
        f"{len(made)} clicks ({len(made) / seconds:.0f} a second); answers: median {percentile(times, 0.5):.0f} ms, "
        f"99% {percentile(times, 0.99):.0f} ms, slowest {max(times):.0f} ms; "
        f"not acknowledged within 3 s: {sum(one.took is None for one in made)}; "
        f"told to try again: {shed}; other refusals: {dict(others) or 0}"
    )
