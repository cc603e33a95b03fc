"""A puzzle or a lesson: the position, and then how it went."""

from collections.abc import Sequence

from bot.coaching.puzzles import bank
from bot.coaching.puzzles.lessons import LESSONS
from bot.coaching.puzzles.progress import Progress, is_solved
from bot.coaching.puzzles.puzzle import Puzzle, taken_back
from bot.coaching.puzzles.themes import THEMES
from bot.cpu.reasons import why_only, why_worse
from bot.game.cards import PASS
from bot.game.round import Round
from bot.tables.script import Script
from bot.tables.stages import Ending
from bot.tables.table import Table
from cogs import buttons
from cogs.screens.coaching.review import line_of_play
from cogs.screens.common.cards import Suits, board_picture
from cogs.screens.common.names import bold
from cogs.screens.common.parts import Control, Screen, controls, dotted, layout, paragraphs, small
from cogs.screens.tables.hand import rows_and_legend
from cogs.screens.tables.hand_controls import card_controls
from cogs.screens.tables.hints import worded
from cogs.screens.tables.options import game_and_rules
from cogs.screens.tables.recent_moves import in_one_line, moves_between
from cogs.wording import Words


def position(table: Table, script: Script, suits: Suits, say: Words, notice: str | None = None) -> Screen:
    round_, names = table.play.round, _names(table, say)
    view, begun = round_.view(), len(round_.history) > table.play.first_move
    wishes = table.seats[view.seat].preferences
    suits = suits.for_reader(wishes)
    rows, legend = rows_and_legend(view, wishes.rows, suits, say)
    if script.source == "lesson":
        heading = say("lesson.title", number=script.number + 1, count=len(LESSONS))
        top = [heading, small(game_and_rules(table.options, say)), say(f"lesson.{LESSONS[script.number].name}")]
    else:
        top = [
            say("puzzle.again" if begun else "puzzle.title"),
            small(dotted(game_and_rules(table.options, say), _origin(script, say))),
        ]
    # Of the moves before the first tap, only a pass by the rival tells the player anything.
    since = table.play.taps[view.seat] if begun else len(view.history) - (round_.moves[-1] is PASS)
    explain = (script.source, script.number) == ("lesson", 0) or (script.source != "lesson" and table.has_newcomer)
    lines = [
        *top,
        *rows,
        in_one_line(moves_between(view, since, len(view.history), names, suits, say, tapped=since), names, say),
        say("puzzle.rival_holds", cards=suits.hand(round_, 1 - view.seat)),
        small(say(legend)) if explain else None,
        f"> {notice}" if notice else None,
    ]
    passing = [buttons.move(say, table.id, view.seat, *table.position, PASS)] if PASS in view.legal_moves() else []
    skipping = [buttons.puzzle.but("skip", style=buttons.PLAIN)(say)] if script.source == "slip" else []
    return layout(paragraphs(lines), *card_controls(table, view, view.asked, suits, say), passing + skipping)


def _names(table: Table, say: Words) -> list[str]:
    return [bold(say("puzzle.rival"), say) if seat.level else say("name.you_bold") for seat in table.seats]


def _origin(script: Script, say: Words) -> str:
    listing = bank.listings().get(script.number) if script.source == "bank" else None
    return dotted(
        say("puzzle.own") if script.source == "slip" else None,
        say("puzzle.difficulty", rating=listing.rating) if listing else None,
        None if script.counts else say("puzzle.not_counted"),
    )


def outcome(
    table: Table, script: Script, progress: Progress | None, suits: Suits, say: Words, *, share: bool
) -> Screen:
    """`progress` is given if the answer counted."""
    onward = _onward(script, say)
    if table.ending is not Ending.PLAYED:
        return closed(say, script.number if script.source == "lesson" else None)
    round_, names, seat = table.play.round, _names(table, say), table.play.first_move % 2
    wishes, solution = table.seats[seat].preferences, script.lines[0]
    suits, made = suits.for_reader(wishes), round_.moves[table.play.first_move :]
    standing = _standing(progress, say) if progress else []
    sharing = [buttons.share_puzzle(say, table.id)] if progress and share else []
    end, lesson = round_.view(seat), script.source == "lesson"
    if is_solved(table):
        praise = _praise(taken_back(round_, table.play.first_move), script, names, suits, say)
        played = [say("puzzle.played"), *line_of_play(end, table.play.first_move, names, suits, say)]
        finished = say("lesson.finished") if lesson and script.number == len(LESSONS) - 1 else None
        picture = board_picture(round_.layout, round_.history[-1:], deck=wishes.deck, say=say)
        return layout(paragraphs(praise, played, standing, finished), [onward, *sharing], picture=picture)

    at = next(at for at, move in enumerate(made) if move != solution[at])
    view = taken_back(round_, table.play.first_move + at).view()
    fault, reason = why_worse(view, made[at], [solution[at]]), why_only(view, solution[at])
    advice = say("puzzle.better", reason=worded(reason, names, suits, say)) if reason else None
    if lesson:
        advice = f"💡 {say(f'lesson.{LESSONS[script.number].name}')}"
    left = suits.hand(round_, seat)
    lines: list[str | None] = [say("puzzle.wrong", card=suits.move(view, made[at], say))]
    if fault and advice:
        lines += [say.sentences(worded(fault, names, suits, say), say("puzzle.loses", cards=left)), advice]
    else:  # in small print, so that the longest line still fits a phone
        played = [say("review.line"), *line_of_play(end, len(view.history), names, suits, say)]
        lines += [*map(small, played), say("puzzle.left", cards=left), advice]
    picture = board_picture(round_.layout, [round_.history[len(view.history)]], deck=wishes.deck, say=say)
    return layout(paragraphs(lines, standing), [buttons.try_again(say, table.id), onward, *sharing], picture=picture)


def closed(say: Words, lesson: int | None = None) -> Screen:
    onward = buttons.puzzle(say) if lesson is None else buttons.learn.but("try_again")(say, lesson)
    return layout(say("puzzle.closed"), [onward])


def _praise(first: Round, script: Script, names: Sequence[str], suits: Suits, say: Words) -> list[str | None]:
    if script.source == "lesson":
        return [say("lesson.right")]
    view, move = first.view(), script.lines[0][0]
    if (reason := why_only(view, move)) is None:
        return [say("puzzle.solved")]
    theme = THEMES.get(reason.name)
    return [
        say("puzzle.solved"),
        say("puzzle.why_first", move=suits.move(view, move, say), reason=worded(reason, names, suits, say)),
        small(say("puzzle.theme", theme=say(f"theme.{theme}"))) if theme else None,
    ]


def _onward(script: Script, say: Words) -> Control:
    if script.source != "lesson":
        return buttons.puzzle(say)
    if script.number + 1 < len(LESSONS):
        return buttons.learn.but("next", style=buttons.GO)(say, script.number + 1)
    return buttons.play.but("play_game", game=say("game.fan_tan.name"))(say, "fan_tan", "classic")


def _standing(progress: Progress, say: Words) -> list[str | None]:
    return [
        say("puzzle.rating", rating=progress.rating, change=say.signed(progress.change)),
        say("puzzle.run", run=progress.run, best=progress.best_run) if progress.best_run else None,
        None if progress.run else small(weakness(progress, say)),
    ]


def weakness(progress: Progress, say: Words) -> str | None:
    return say("puzzle.weakest", theme=say(f"theme.{theme}")) if (theme := progress.weakest_theme) else None


def shared(table: Table, script: Script, progress: Progress, name: str, say: Words) -> Screen:
    """Names no card, and not even the theme."""
    solved = is_solved(table)
    text = say("puzzle.shared_solved" if solved else "puzzle.shared_missed", name=bold(name, say))
    listing = bank.listings().get(script.number)
    about = dotted(
        listing and say("puzzle.difficulty", rating=listing.rating),
        say("puzzle.run", run=progress.run, best=progress.best_run) if solved and progress.run > 1 else None,
    )
    return Screen(paragraphs([text, small(about)]), view=controls([buttons.shared_puzzle(say, script.number)]))


def teaser(puzzle: Puzzle, suits: Suits, say: Words) -> list[str]:
    """A puzzle for a public post. The two hands say all there is, since every other card is on the table."""
    seat = puzzle.position.turn or 0
    return [
        say("puzzle.of_the_day"),
        say("puzzle.you_hold", cards=suits.hand(puzzle.position, seat)),
        say("puzzle.rival_holds", cards=suits.hand(puzzle.position, 1 - seat)),
    ]
