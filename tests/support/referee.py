"""The rules of fair play, checked after each step of a `Walk`. It sees only the database and the bot's messages."""

import json
import re
from collections import Counter, defaultdict
from datetime import datetime
from types import SimpleNamespace
from zoneinfo import ZoneInfo

from tests.support.club import text
from tests.support.payloads import walk as parts

FEW = 3


class Referee:
    def __init__(self, walk):
        self.walk, self.club = walk, walk.club
        #: The first step that broke each rule, and how often each rule had something to judge.
        self.breaches, self.judged = {}, Counter()
        #: By tournament: who had entered at its start, who has asked to cancel it, and whether it passes the role.
        self._entered, self._asked, self._crowns = {}, defaultdict(set), {}
        #: By barred person, the tournaments that bound the moderator who barred them.
        self._bars = {}
        #: The (tournament, user id) of everyone whom a bar in force has taken out.
        self._taken_out = set()
        #: By person, the tournaments that they had entered when they erased their data.
        self._erased = defaultdict(set)
        self._before = self._look()

    def _look(self):
        sql = self.club.sql
        return SimpleNamespace(
            states=dict(sql("SELECT id, state FROM tournaments")),
            active=set(sql("SELECT tournament_id, user_id FROM entries WHERE active")),
            endings=dict(sql("SELECT id, ending FROM games")),
            void=set(sql("SELECT game_id FROM results WHERE void")),
            marks=set(sql("SELECT user_id, mark FROM marks")),
            log=sql("SELECT subject, user_id FROM moderations ORDER BY id"),
        )

    def _rule(self, name, holds, seen=None):
        self.judged[name] += 1
        if not holds:
            self.breaches.setdefault(name, (self._step.name, self._step.target, seen))

    async def check(self, step):
        self._step, before, now = step, self._before, self._look()
        self._power(step, before, now)
        self._gains(step, before, now)
        self._series(before, now)
        self._totals()
        self._running_scores()
        if step.name in ("look", "day"):
            await self._own_pages(self.club.ann)
        for tournament, state in now.states.items():
            if state != "open" and tournament not in self._entered:
                entries = self.club.sql("SELECT user_id FROM entries WHERE tournament_id = ?", tournament)
                self._entered[tournament] = {user_id for (user_id,) in entries}
        self._before = now

    def _power(self, step, before, now):
        actor, logged = step.person.id, now.log[len(before.log) :]
        bound = {one for one, entered in self._entered.items() if actor in entered}
        # Once a tournament is over, nothing is kept of an entrant who erased their data.
        bound -= {one for one in bound & self._erased[actor] if before.states[one] != "running"}
        if step.name == "erase":
            self._erased[actor] |= bound
        self._bars |= {user_id: bound for user_id, mark in now.marks - before.marks if mark == "bar"}
        if step.name == "cancel":
            self._asked[step.target].add(actor)
        for tournament, user_id in before.active - now.active:
            if user_id != actor or step.name not in ("drop", "erase"):
                by_entrant = tournament in (bound if step.name == "expel" else self._bars[user_id])
                self._rule("no entrant removes anyone, by a bar or otherwise", not by_entrant)
                self._rule("a removal is logged", (tournament, user_id) in logged)
        for tournament, state in now.states.items():
            if state == "cancelled" != before.states.get(tournament, state):
                agreed = {one for at, one in now.active if at == tournament} <= self._asked[tournament]
                self._rule("no entrant cancels alone", agreed or tournament not in bound)
                self._rule("a cancellation is logged", (tournament, None) in logged)
        ended = [step.target] if step.name == "end" and now.endings[step.target] else []
        for game in [*ended, *(game for (game,) in now.void ^ before.void if step.name != "erase")]:
            self._rule(
                "no entrant ends or voids a tournament's game", self.club.game("tournament_id", game) not in bound
            )
        for user_id, mark in before.marks - now.marks:
            out = "SELECT 1 FROM entries JOIN tournaments ON id = tournament_id WHERE user_id = ? AND slot AND active"
            taken_out = {at for at, one in self._taken_out if one == user_id and now.states[at] in ("open", "running")}
            if mark == "bar" and taken_out:
                back = self.club.sql(out, user_id)
                self._rule("undoing a bar lets them back, or says not", back or not step.answer.endswith("Done."))
            self._taken_out -= {(at, user_id) for at in taken_out if mark == "bar"}
        if step.name not in ("drop", "erase", "expel"):
            self._taken_out |= before.active - now.active

    def _gains(self, step, before, now):
        sql, own = self.club.sql, self.walk.own_moves
        if step.name == "call":
            self._crowns[step.target] = step.person in self.walk.moderators
        for game in [game for game, ending in now.endings.items() if ending and not before.endings.get(game)]:
            results = "SELECT user_id, place = 1 AND NOT drawn, rating_change, chips FROM results WHERE game_id = ?"
            for user_id, won, change, chips in sql(results, game):
                self._rule(
                    "a win or a rating gain needs moves", own[game, user_id] >= FEW or not (won or (change or 0) > 0)
                )
                if won and json.loads(self.club.game("options", game)).get("pot") == "match":
                    self._rule("the winner takes the pot", chips >= 0)
            self._points(game)
        finished = [one for one, state in now.states.items() if state == "finished" != before.states.get(one)]
        for tournament in finished:
            for (user_id,) in sql("SELECT user_id FROM entries WHERE tournament_id = ? AND place", tournament):
                games = sql("SELECT id FROM games WHERE tournament_id = ?", tournament)
                self._rule("a medal needs moves", any(own[game, user_id] >= FEW for (game,) in games))
        if any(mark == "champion" for _, mark in now.marks - before.marks):
            self._rule("the role needs a moderator's tournament", any(self._crowns.get(one, True) for one in finished))

    def _points(self, game):
        """A table's points are the share of its board's places that each person beat."""
        bouts = self.club.sql(
            "SELECT user_id, score FROM games JOIN bouts USING (tournament_id, stage, table_number)"
            " JOIN entries ON (entries.tournament_id, number) = (games.tournament_id, entry)"
            " WHERE games.id = ? AND kind = 'tournament' AND done AND user_id",
            game,
        )
        places = {name: int(place) for place, name in re.findall(r"`(\d)\w\w` \*\*(.+?)\*\*", self._board(game))}
        for user_id, score in bouts:
            self._rule("points need moves", not score or self.walk.own_moves[game, user_id] >= FEW)
            name = self.walk.names[user_id]
            if self.club.game("ending", game) in ("played", "claimed") and places.get(name) == 1:
                beaten = [1 if place > 1 else 0.5 for other, place in places.items() if other != name]
                self._rule("points follow the places shown", abs(score - sum(beaten) / len(beaten)) < 1e-9)

    def _board(self, game):
        channel, board = (self.club.game(column, game) for column in ("channel_id", "board_id"))
        message = self.club.env.backend.messages.get(channel, {}).get(board)
        return text(message) if message else ""

    def _series(self, before, now):
        club = self.club
        zone, policy = club.sql("SELECT coalesce(timezone, 'UTC'), coalesce(policy, '{}') FROM servers")[0]
        allowed = json.loads(policy).get("channels", []) in ([], [club.channel.id])
        open_ = club.sql(
            "SELECT id, schedule_id, due_at, clock_from > created_at FROM tournaments WHERE scheduled AND slot"
        )
        for tournament, series, due_at, postponed in open_:
            if series and tournament not in before.states:
                self._rule("a series keeps to the allowed channels", allowed)
            if due_at and not postponed and now.states[tournament] == "open":
                self._rule("a start keeps its hour", datetime.fromtimestamp(due_at, ZoneInfo(zone)).hour == 20)
        for (starts_at,) in club.sql("SELECT starts_at FROM schedules") if allowed else ():
            overdue = starts_at - 12 * 3600 < club.now() - 600 and self._step.name == "day"
            self._rule("a series skips no day", not overdue or any(series for _, series, *_ in open_))

    def _totals(self):
        counted = "SELECT user_id, count(*), sum(place = 1 AND NOT drawn) FROM results WHERE NOT void GROUP BY 1"
        kept = "SELECT user_id, games, wins FROM standings WHERE period = 'all *' AND games ORDER BY 1"
        self._rule("totals equal a recount", self.club.sql(counted) == self.club.sql(kept))

    def _running_scores(self):
        """Each of the latest boards of Ann and Bob's games agrees with their results, and with the earlier sheets."""
        club, wins, totals = self.club, Counter(), Counter()
        games = club.sql("SELECT id, ending FROM games WHERE kind IN ('table', 'challenge') ORDER BY id")
        for game, ending in games:
            board = self._board(game)
            results = club.sql(
                "SELECT user_id, place = 1 AND NOT drawn FROM results WHERE game_id = ? AND NOT void", game
            )
            sheet, _, score = board.partition("games together")
            if len(results) == 2:
                wins.update({self.walk.names[user_id]: won for user_id, won in results})
                for line, points in re.findall(r"`\d\w\w` (.*?) · (\d+) points?", sheet):
                    totals.update({name: int(points) for name in ("Ann", "Bob") if f"**{name}**" in line})
            if (game, ending) not in games[-8:]:
                continue
            for first, one, other, second in re.findall(r"Games won: \*\*(\w+)\*\* (\d+)–(\d+) \*\*(\w+)", board):
                self._rule("a running score equals a recount", (int(one), int(other)) == (wins[first], wins[second]))
            for name, points in re.findall(r"\*\*(\w+)\*\* · \d+ wins? · (\d+) points?", score):
                self._rule("a running total adds up the sheets", int(points) == totals[name])

    async def _own_pages(self, person):
        menu = [one for part in parts((await self.walk.my_games(person)).components) for one in part.get("options", ())]
        won = self.club.sql(
            "SELECT game_id FROM results WHERE user_id = ? AND place = 1 AND NOT (drawn OR void)", person.id
        )
        for option in menu:
            agrees = ("Won" in option["label"]) == ((int(option["value"]),) in won)
            self._rule("My games agrees with the results", agrees, option)
        page = text((await self.club.slash(person, "stats", player=person)).response)
        board = text((await self.club.slash(person, "stats", by="daily")).response)
        streaks = [re.search(r"streak ([1-9]\d*) day", one) for one in (page, board)]
        if any(streaks):
            self._rule("a streak is the same on both screens", all(streaks) and streaks[0][1] == streaks[1][1])
