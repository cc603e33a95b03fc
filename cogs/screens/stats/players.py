"""A player's own page."""

from collections.abc import Mapping
from functools import partial
from itertools import accumulate
from typing import Any

import discord

from bot.achievements.record import Record
from bot.coaching.puzzles.progress import Progress
from bot.cpu.levels import Level
from bot.render.chart import draw_ratings
from bot.stats.service import PlayerPage
from bot.stats.totals import FIRST_GAME
from cogs import buttons
from cogs.screens.achievements import faces, tally
from cogs.screens.coaching.puzzles import weakness
from cogs.screens.common.names import bold_name
from cogs.screens.common.parts import GREEN, Attachment, Screen, controls, dotted, paragraphs
from cogs.screens.stats.leaderboards import RECENT_GAMES, game_title, period_name, win_record
from cogs.screens.tables.scoresheet import net_chips, tier
from cogs.wording import Words


def player_page(
    page: PlayerPage, say: Words, *, is_caller: bool, puzzles: Progress | None, record: Record | None
) -> Screen:
    embed = discord.Embed(title=dotted(game_title(page.game, say), say("player.title")), colour=GREEN).set_footer(
        text=say(f"stats.period.{page.period}")
    )
    name = bold_name(page.who, say)
    totals, view = (
        page.totals,
        controls([buttons.my_games(say, 1, "open"), buttons.achievements(say, "open")]) if is_caller else None,
    )
    if totals is None or not (totals["games"] or totals["days_played"]):
        key = f"player.no_games_of.{page.period}" if page.game else f"player.no_games.{page.period}"
        nothing = say(key, name=name, game=game_title(page.game, say))
        # Winning a duplicate-format tournament gives a title, though its deals do not count as games here.
        opening = name if page.tournaments_won and page.period == "all" and not page.game else nothing
        embed.description = paragraphs([opening, *_ratings(page, say), *_titles(page, say)], _puzzles(puzzles, say))
        return Screen(embed=embed, view=view)
    earned = [f"**{tally(record, say)}**", faces(record)] if record and record.earned else []
    embed.description = paragraphs(
        [name, *_ratings(page, say), *_summary(page, totals, say)], _puzzles(puzzles, say), earned
    )

    levels = [_against(level, *page.by_level.get(level, (0, 0)), say) for level in (*Level, None)]
    ahead, behind, shared = page.head_to_head
    met = say("player.tally", ahead=ahead, behind=behind, games=say("count.games", count=shared))
    sections = {
        "player.against": paragraphs(levels),
        "player.head_to_head": "" if is_caller else met if shared else say("player.never_met"),
        "player.titles": "\n".join(_titles(page, say)),
        "player.recent": "\n".join(_game(game, say) for game in page.recent[:RECENT_GAMES]),
    }
    for title, text in sections.items():
        if text:
            embed.add_field(name=say(title), value=text, inline=False)

    # Each game has its own rating, so the chart shows only the game that was played last.
    rated = [game for game in reversed(page.recent) if game["rating"] is not None]
    rated = [game for game in rated if game["game"] == rated[-1]["game"]]
    if not rated:
        return Screen(embed=embed, view=view)
    # Counted back from the present rating, since voiding a game outdates the ratings that were stored after it.
    present = page.ratings.get(rated[0]["game"], (rated[-1]["rating"],))[0]
    ratings = [*accumulate((-game["rating_change"] for game in reversed(rated)), initial=present)][::-1]
    caption = say(
        "player.chart",
        game=game_title(rated[0]["game"], say),
        games=say("count.rated_games", count=len(rated)),
        first=ratings[0],
        last=ratings[-1],
    )
    chart = Attachment("rating.png", partial(draw_ratings, ratings), caption)
    embed.set_footer(text=dotted(caption, embed.footer.text))
    return Screen(embed=embed.set_image(url=chart.url), view=view, attachment=chart)


def _against(level: Level | None, wins: int, games: int, say: Words) -> str | None:
    key = "player.level" if level else "player.people"
    return say(key, level=level and say(f"level.{level}"), wins=wins, games=games) if games else None


def _ratings(page: PlayerPage, say: Words) -> list[str]:
    return [
        say("player.provisional" if provisional else "player.rating", rating=rating, game=game_title(game, say))
        + ("" if provisional else f" · {tier(rating, say)}")
        for game, (rating, provisional) in page.ratings.items()
    ]


def _puzzles(progress: Progress | None, say: Words) -> list[str | None]:
    if progress is None or not progress.answers:
        return []
    return [say("player.puzzles", rating=progress.rating, best=progress.best_run), weakness(progress, say)]


def _titles(page: PlayerPage, say: Words) -> list[str]:
    cups, titles = page.tournaments_won, []
    if page.championships:
        latest = say.listed(period_name(period, say) for period in page.championships[-RECENT_GAMES:])
        more = len(page.championships) - RECENT_GAMES
        titles.append(
            dotted(say("player.champion", when=latest), say("player.more_titles", count=more) if more > 0 else None)
        )
    return [*titles, say("player.cups", count=len(cups), when=f"<t:{round(cups[-1])}:d>")] if cups else titles


def _summary(page: PlayerPage, totals: Mapping[str, Any], say: Words) -> list[str]:
    lines = []
    if totals["games"]:
        lines += [
            say("player.record", **win_record(totals, say)),
            say("player.streak", streak=totals["streak"], best=totals["best_streak"]),
            say("player.rounds", won=totals["rounds_won"], rounds=say("count.rounds", count=totals["rounds"])),
        ]
    if page.form:
        _, now, before = page.form
        key = "player.form_first" if before is None else "player.form"
        lines.append(say(key, now=say.percent(now), before=say.percent(before or 0)))
    if totals["chips"] is not None:
        lines.append(net_chips(totals["chips"], say))
    if totals["days_played"]:
        days = say("count.days", count=page.daily_streak)
        lines.append(say("player.daily", days=days, won=totals["days_won"], played=totals["days_played"]))
    return lines


def _game(game: Mapping[str, Any], say: Words) -> str:
    rivals = say("player.cpu", level=say(f"level.{game['level']}")) if game["level"] else say("player.others")
    return dotted(
        None if game["game"] == FIRST_GAME else game_title(game["game"], say),
        say(
            "player.drawn" if game["drawn"] else "player.game",
            place=say.place(game["place"]),
            players=game["players"],
            rivals=rivals,
        ),
        None if game["chips"] is None else net_chips(game["chips"], say),
        say("player.rating_change", change=say.signed(game["rating_change"])) if game["rating_change"] else None,
        say("player.hinted") if game["hinted"] else None,
        f"<t:{round(game['finished_at'])}:R>",
    )
