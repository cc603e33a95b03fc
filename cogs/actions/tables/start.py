"""Starting a game against CPUs, and playing again."""

from collections.abc import Callable, Mapping
from functools import partial

from bot.cpu.levels import Level
from bot.cpu.rivals import Rival, first_of
from bot.errors import AlreadyOpen, Refused
from bot.game.games.sevens import MAX_SEATS
from bot.game.rules import Rules, Value
from bot.tables import latecomers, leaving, rematches
from bot.tables.options import Options
from bot.tables.setups import SoloSetup, same_again
from bot.tables.table import Table
from cogs import buttons
from cogs.actions import sharing
from cogs.actions.answers import bring_back, post_board, show_hand, update_lobby
from cogs.actions.tables import invitations
from cogs.requests.request import Request
from cogs.screens.common.parts import layout
from cogs.screens.tables.board import shared_result
from cogs.screens.tables.questions import carry_on_or_resign
from cogs.screens.tables.result import level_below, next_level
from cogs.screens.tables.running_score import score_page


async def start(
    request: Request, level: Level | None, cpus: int | None, changes: Mapping[str, Value], private: bool | None = None
) -> None:
    await begin(request, await request.services.setups.solo(request.caller, level, cpus, changes, private))


@buttons.play.route
async def play_now(request: Request, game: str | None = None, preset: str | None = None) -> None:
    request.reply.keep_clicked()
    await start(request, None, None, {name: value for name, value in (("game", game), ("preset", preset)) if value})


async def begin(request: Request, wanted: SoloSetup) -> None:
    why = None if wanted.private else await _why_private(request)
    if wanted.private or why:
        request.reply.expect_private()
    try:
        table = await request.services.new_games.begin_solo(
            request.caller, wanted._replace(private=True) if why else wanted
        )
    except AlreadyOpen as playing:
        await request.reply.private(carry_on_or_resign(playing.game_id, wanted, say=request.say))
    else:
        await (post_board(request, table) if table.occasion.has_board else show_hand(request, table, why_private=why))


async def _why_private(request: Request) -> str | None:
    """The reason, for the player, why a solo game can have no public board here, or None if it can have one."""
    policy = await request.services.servers.policy(request.caller.guild_id)
    if policy.private or not policy.allows(request.caller):
        return request.say("private.server_rule" if policy.private else "private.wrong_channel")
    return None if request.access.shows_board else request.say("private.cannot_post")


@buttons.resign_and_start.route
async def resign_and_start(
    request: Request, game_id: int, level: Level, cpus: int, private: bool, options: Options, rival: Rival | None = None
) -> None:
    # Check that the new game can start before resigning the old one.
    options.check_seats(min(cpus, MAX_SEATS) + 1)
    wanted = SoloSetup(rival.level if rival else level, cpus, options, private, rival)
    await request.services.new_games.require_rivals(wanted)
    old = await request.services.tables.get(game_id, request.caller)
    if not old.ending:
        await request.act(game_id, leaving.leave)
    if not (private or await _why_private(request)):  # in a private game, the new hand replaces the question
        await request.reply.replace(layout(request.say("done.was_over" if old.ending else "done.resigned")))
    await begin(request, wanted)


async def _at_other_level(request: Request, game_id: int, step: Callable[[Table], Level | None], last: Level) -> None:
    """Play again at the level that `step` gives, or at the `last` in that direction if it gives none."""
    old = await request.services.new_games.finished(game_id, request.caller)
    request.reply.keep_clicked()
    await begin(request, same_again(old).against(first_of(step(old) or last)))


buttons.harder.route(partial(_at_other_level, step=next_level, last=Level.EXPERT))
buttons.easier.route(partial(_at_other_level, step=level_below, last=Level.EASY))


@buttons.climb.route
async def climb(request: Request, rival: Rival, after_game: int | None = None) -> None:
    """Play a rival of the ladder: as in the game before, or else in the Fan-Tan that `/fantan start` would deal."""
    if after_game:
        wanted = same_again(await request.services.new_games.finished(after_game, request.caller))
    else:
        wanted = await request.services.setups.solo(request.caller, rival.level, 1, {"game": Rules().game}, None)
    request.reply.keep_clicked()
    await begin(request, wanted.against(rival))


@buttons.rematch.route
async def rematch(request: Request, game_id: int) -> None:
    new_games = request.services.new_games
    old = await request.services.tables.get(game_id, request.caller)
    if old.occasion.seating == "lobby" and old.find(request.caller.id) is None:  # a latecomer
        if (open_id := await new_games.open_rematch(old)) is None:
            raise Refused("not_seated" if rematches.is_duel(old) or old.invite_only else "no_rematch_yet")
        await _join_rematch(request, await request.services.tables.get(open_id))
        return
    old = await new_games.finished(game_id, request.caller)
    request.reply.keep_clicked()  # a result has the only Review and Share of a private game
    if old.occasion.personal:
        await begin(request, same_again(old))
        return
    if (open_id := await new_games.open_rematch(old)) is None:
        try:
            await _ask_for_rematch(request, old)
            return
        except AlreadyOpen as race:
            open_id = race.game_id
    await _join_rematch(request, await request.services.tables.get(open_id))


async def _ask_for_rematch(request: Request, old: Table) -> None:
    invitations.require_audience(request)
    if rematches.is_duel(old):
        rival = old.seats[1 - old.seat_of(request.caller)].user_id or 0
        await request.services.invitations.require_challengeable(request.caller.id, rival)
    await invitations.announce(request, await request.services.new_games.rematch(old.id, request.caller))


async def _join_rematch(request: Request, table: Table) -> None:
    if not table.place.includes(request.caller.channel_id):
        raise Refused("rematch_elsewhere", channel=f"<#{table.place.channel_id}>")
    if table.find(request.caller.id) is not None:
        if table.in_lobby and table.occasion.seating == "invitation":
            raise Refused("own_challenge")
        await bring_back(request, await request.act(table.id, leaving.return_if_away))
    elif not (table.in_lobby or latecomers.has_room(table)):
        raise Refused("rematch_begun")
    elif table.occasion.seating == "invitation":
        await update_lobby(request, await invitations.sit_down(request, table.id))
    else:
        await invitations.confirm_seat(request, await invitations.sit_down(request, table.id))


@buttons.running_score.route
async def show_running_score(request: Request, game_id: int) -> None:
    request.reply.keep_clicked()
    await _show_score(request, await request.services.tables.get(game_id, request.caller))


@buttons.fresh_start.route
async def fresh_start(request: Request, game_id: int) -> None:
    await _show_score(request, await request.services.new_games.ask_for_fresh_start(game_id, request.caller))


async def _show_score(request: Request, table: Table) -> None:
    score = await request.context.pages.score(table) if table.ending else None
    await request.reply.replace(score_page(table, score, request.caller.id, request.say))


@buttons.share_result.route
async def share_result(request: Request, game_id: int) -> None:
    table = await request.services.new_games.finished(game_id, request.caller)
    if not request.access.can_embed:
        raise Refused("cannot_share")
    await sharing.share(request, table, "result", partial(shared_result, table, request.suits))
