"""Starting a game against CPUs, and playing again."""

from collections.abc import Mapping

from bot.coaching import practice
from bot.cpu import expert
from bot.cpu.levels import Level
from bot.errors import AlreadyOpen, Refused
from bot.game.games.sevens import MAX_SEATS
from bot.game.rules import Value
from bot.tables import leaving, rematches
from bot.tables.new_games import Solo, same_again
from bot.tables.options import Options, usual_cpus
from bot.tables.preferences import ANY
from bot.tables.table import Table
from cogs import buttons
from cogs.actions import inviting
from cogs.actions.showing import bring_back, post_board, show_hand, update_lobby
from cogs.desk import Ask
from cogs.screens.board import shared_result
from cogs.screens.parts import layout
from cogs.screens.questions import carry_on_or_resign
from cogs.screens.result import next_level


async def start(
    ask: Ask, level: Level | None, cpus: int | None, changes: Mapping[str, Value], private: bool | None = None
) -> None:
    """Whatever is None comes from the person's preferences, or from the game."""
    wishes = await ask.services.profiles.preferences(ask.caller.id)
    usual_game = None if wishes.game == ANY else wishes.game
    options = await ask.services.new_games.options_for(ask.caller, cpus and cpus + 1, changes, usual_game)
    private = wishes.private if private is None else private
    if level is None:  # a usual level that this host cannot offer must not stop a game
        lacks_expert = wishes.level == Level.EXPERT and expert.why_unavailable(expert.part_for(options.rules))
        level = Level.HARD if lacks_expert else Level(wishes.level)
    await _begin(ask, Solo(level, cpus or usual_cpus(options), options, private))


@buttons.play.route
async def play_now(ask: Ask, game: str | None = None) -> None:
    await start(ask, None, None, {"game": game} if game else {})


async def _begin(ask: Ask, wanted: Solo) -> None:
    why = None if wanted.private else await _why_private(ask)
    if wanted.private or why:
        ask.reply.expect_private()
    try:
        table = await ask.services.new_games.begin_solo(ask.caller, wanted._replace(private=True) if why else wanted)
    except AlreadyOpen as playing:
        await ask.reply.private(carry_on_or_resign(playing.game_id, wanted, say=ask.say))
    else:
        await (post_board(ask, table) if table.mode.has_board else show_hand(ask, table, why_private=why))


async def _why_private(ask: Ask) -> str | None:
    """Why a solo game can have no board here, if it cannot."""
    policy = await ask.services.servers.policy(ask.caller.guild_id)
    if policy.private or not policy.allows(ask.caller):
        return ask.say("private.server_rule" if policy.private else "private.wrong_channel")
    return None if ask.place.shows_board else ask.say("private.cannot_post")


@buttons.resign_and_start.route
async def resign_and_start(ask: Ask, game_id: int, level: Level, cpus: int, private: bool, options: Options) -> None:
    # Nothing is given up for a game that could not then begin.
    options.check_seats(min(cpus, MAX_SEATS) + 1)
    await ask.services.new_games.require_rivals(wanted := Solo(level, cpus, options, private))
    old = await ask.services.tables.get(game_id, ask.caller)
    if not old.ending:
        await ask.act(game_id, leaving.leave)
    if not (private or await _why_private(ask)):  # a private hand takes the question's place
        await ask.reply.replace(layout(ask.say("done.was_over" if old.ending else "done.resigned")))
    await _begin(ask, wanted)


@buttons.harder.route
async def harder(ask: Ask, game_id: int) -> None:
    old = await ask.services.new_games.finished(game_id, ask.caller)
    await _begin(ask, same_again(old)._replace(level=next_level(old) or Level.EXPERT))


@buttons.rematch.route
async def rematch(ask: Ask, game_id: int) -> None:
    new_games = ask.services.new_games
    old = await new_games.finished(game_id, ask.caller)
    if old.mode.personal:
        await _begin(ask, same_again(old))
        return
    if (open_id := await new_games.open_rematch(old)) is None:
        try:
            await _ask_for_rematch(ask, old)
            return
        except AlreadyOpen as race:
            open_id = race.game_id
    await _join_rematch(ask, await ask.services.tables.get(open_id))


async def _ask_for_rematch(ask: Ask, old: Table) -> None:
    inviting.require_audience(ask)
    if rematches.is_duel(old):
        rival = old.seats[1 - old.seat_of(ask.caller)].user_id or 0
        await ask.services.invitations.require_welcome(ask.caller.id, rival)
    await inviting.announce(ask, await ask.services.new_games.rematch(old.id, ask.caller))


async def _join_rematch(ask: Ask, table: Table) -> None:
    if not table.is_in(ask.caller.channel_id):
        raise Refused("rematch_elsewhere", channel=f"<#{table.channel_id}>")
    if table.find(ask.caller.id) is not None:
        if table.in_lobby and table.mode.seating == "invitation":
            raise Refused("own_challenge")
        await bring_back(ask, await ask.act(table.id, leaving.return_if_away))
    elif not table.in_lobby:
        raise Refused("rematch_begun")
    elif (table := await inviting.sit_down(ask, table.id)).round:
        await update_lobby(ask, table)
    else:
        await ask.reply.private(ask.say("lobby.joined"))
        ask.desk.publisher.hand_sent(table, ask.caller.id, ask.reply.line())


@buttons.retry.route
async def retry(ask: Ask, game_id: int, number: int, moves: int) -> None:
    old, round_ = await ask.services.coaching.round(game_id, ask.caller, number)
    positions = round_.positions()[:-1]
    if moves >= len(positions):
        raise Refused("bad_button")
    table = await ask.services.new_games.create_instead(
        practice.practice(old, positions[moves], ask.caller, old.seat_of(ask.caller))
    )
    await show_hand(ask, table, fresh=True)


@buttons.swap_hands.route
async def swap_hands(ask: Ask, game_id: int, number: int) -> None:
    old, round_ = await ask.services.coaching.round(game_id, ask.caller, number)
    seat = practice.other_seat(round_, old.seat_of(ask.caller))
    await show_hand(
        ask,
        await ask.services.new_games.create_instead(practice.practice(old, round_.positions()[0], ask.caller, seat)),
        fresh=True,
    )


@buttons.share_result.route
async def share_result(ask: Ask, game_id: int) -> None:
    table = await ask.services.new_games.finished(game_id, ask.caller)
    if ask.place.private_only or not ask.place.can_embed:
        raise Refused("cannot_share")
    await ask.reply.public(shared_result(table, ask.suits, await ask.public_words()))
