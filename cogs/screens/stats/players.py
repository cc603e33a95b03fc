"""A player's card, and the page of all their figures."""

from collections.abc import Mapping
from functools import partial
from itertools import accumulate
from typing import Any, Final

import discord

from bot.achievements.record import Record
from bot.coaching.puzzles.progress import Progress
from bot.cpu.levels import Level
from bot.render.chart import draw_ratings
from bot.stats.ratings import TIERS, tier_of
from bot.stats.service import PlayerPage
from bot.stats.totals import FIRST_GAME
from cogs import buttons
from cogs.screens.achievements import proudest, tally
from cogs.screens.coaching.puzzles import weakness
from cogs.screens.common.names import bold_name, plain, shown_name
from cogs.screens.common.parts import GREEN, Attachment, Screen, controls, dotted, paragraphs
from cogs.screens.stats.leaderboards import RECENT_GAMES, game_title, game_to_start, period_name, win_record
from cogs.screens.tables.scoresheet import net_chips, tier
from cogs.wording import Words

_TIER_FACES: Final = dict(zip(TIERS, "🥉🥈🥇💎👑", strict=True))


def player_card(
    page: PlayerPage, user_id: int, face: str | None, record: Record | None, say: Words, *, is_caller: bool
) -> Screen:
    """`face` is the address of their avatar."""
    totals, (chart, charted) = page.totals, _chart(page, say)
    lines = [_no_games(page, say), _best_rating(page, charted, say)]
    if totals and totals["games"]:
        lines.append(say("player.record", **win_record(totals, say)))
        lines.append(say("player.on_a_run", count=totals["streak"]) if totals["streak"] > 1 else None)
    if page.daily_streak:
        lines.append(say("home.streak", days=say("count.days", count=page.daily_streak)))
    earned = [f"**{tally(record, say)}**", *proudest(record, say)] if record and record.earned else []
    titles = _titles(page, say, named=1)
    embed = _embed(page, paragraphs([*lines, *titles], earned), chart and chart.description, say)
    embed.set_author(name=embed.author.name, icon_url=face).set_image(url=chart.url if chart else None)
    row = [buttons.figures(say, user_id, page.period, page.game)] * (
        is_caller or (page.known_here and not page.who.hidden)
    )
    own = [buttons.my_games(say, 1, "open"), buttons.achievements(say, "open")] * is_caller
    return Screen(embed=embed, view=controls([*row, *own]), attachment=chart)


def _embed(page: PlayerPage, text: str, note: str | None, say: Words) -> discord.Embed:
    footer = dotted(note, game_title(page.game, say), say(f"stats.period.{page.period}"))
    embed = discord.Embed(description=text, colour=GREEN).set_footer(text=footer)
    return embed.set_author(name=plain(shown_name(page.who, say), say))


def _no_games(page: PlayerPage, say: Words) -> str | None:
    name, totals = bold_name(page.who, say), page.totals
    # Winning a duplicate-format tournament gives a title, though its deals do not count as games here.
    if (totals and (totals["games"] or totals["days_played"])) or (
        page.tournaments_won and page.period == "all" and not page.game
    ):
        return None
    key = f"player.no_games_of.{page.period}" if page.game else f"player.no_games.{page.period}"
    return say(key, name=name, **game_to_start(page.game, say))


def _best_rating(page: PlayerPage, charted: str | None, say: Words) -> str | None:
    """The highest established rating, with its tier. Without one, the rating that the chart shows."""
    settled = {game: rating for game, (rating, provisional) in page.ratings.items() if not provisional}
    if not settled:
        shown = charted if charted in page.ratings else next(iter(page.ratings), None)
        return shown and _rating(page, shown, say)
    game = max(settled, key=settled.__getitem__)
    rating = say("player.rating", rating=settled[game], game=game_title(game, say))
    return f"### {_TIER_FACES[tier_of(settled[game])]} {tier(settled[game], say)}\n{rating}"


def player_figures(page: PlayerPage, puzzles: Progress | None, say: Words, *, is_caller: bool) -> Screen:
    ratings = [_rating(page, game, say) for game in page.ratings]
    summary = _summary(page, page.totals, say) if page.totals else []
    embed = _embed(page, paragraphs([_no_games(page, say), *ratings, *summary], _puzzles(puzzles, say)), None, say)
    levels = [_against(level, *page.by_level.get(level, (0, 0)), say) for level in (*Level, None)]
    ahead, behind, shared = page.head_to_head
    met = say("player.tally", ahead=ahead, behind=behind, games=say("count.games", count=shared))
    sections = {
        "player.against": paragraphs(levels),
        "player.head_to_head": "" if is_caller else met if shared else say("player.never_met"),
        "player.titles": "\n".join(_titles(page, say, named=RECENT_GAMES)),
        "player.recent": "\n".join(_game(game, say) for game in page.recent[:RECENT_GAMES]),
    }
    for title, text in sections.items():
        if text:
            embed.add_field(name=say(title), value=text, inline=False)
    return Screen(embed=embed)


def _chart(page: PlayerPage, say: Words) -> tuple[Attachment | None, str | None]:
    """A chart, and its game. Each game has its own rating, so it shows only the game that was played last."""
    rated = [game for game in reversed(page.recent) if game["rating"] is not None]
    rated = [game for game in rated if game["game"] == rated[-1]["game"]]
    if not rated:
        return None, None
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
    return Attachment("rating.png", partial(draw_ratings, ratings), caption), rated[0]["game"]


def _against(level: Level | None, wins: int, games: int, say: Words) -> str | None:
    key = "player.level" if level else "player.people"
    return say(key, level=level and say(f"level.{level}"), wins=wins, games=games) if games else None


def _rating(page: PlayerPage, game: str, say: Words) -> str:
    rating, provisional = page.ratings[game]
    said = say("player.provisional" if provisional else "player.rating", rating=rating, game=game_title(game, say))
    return dotted(said, None if provisional else tier(rating, say))


def _puzzles(progress: Progress | None, say: Words) -> list[str | None]:
    if progress is None or not progress.answers:
        return []
    return [say("player.puzzles", rating=progress.rating, best=progress.best_run), weakness(progress, say)]


def _titles(page: PlayerPage, say: Words, *, named: int) -> list[str]:
    cups, titles = page.tournaments_won, []
    if page.championships:
        latest = say.listed(period_name(period, say) for period in page.championships[-named:])
        more = len(page.championships) - named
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
