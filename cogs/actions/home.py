"""`/fantan help`, and the buttons that do what a command would."""

from functools import partial

from bot.errors import Refused
from bot.tables.stages import Guest
from cogs import buttons
from cogs.actions import stats, tournaments
from cogs.actions.community import moderation, privacy, settings
from cogs.actions.tables import invitations, lobby, open_games
from cogs.requests.request import Request
from cogs.screens import home as screens
from cogs.screens.achievements import page


@buttons.home.route
async def home(request: Request) -> None:
    services, caller = request.services, request.caller
    own = open_games.still_playing(request, await services.tables.all_games_of(caller))
    in_tournament = any(table.occasion.tournament_id for table in own)
    tournament_id = None if in_tournament else await tournaments.deal_waiting(request)
    usual = await services.setups.solo(caller, None, None, {}, None)
    wishes = await services.profiles.preferences(caller.id)
    waiting = [*own, *await services.tables.challenges_to(caller)]
    boards = await services.boards.of_lobbies(waiting)
    record, today = await services.achievements.record_if_quick(caller.id), await services.stats.daily_standing(caller)
    card = screens.home(usual, wishes.deck, waiting, boards, tournament_id, record, today, caller, request.say)
    await request.reply.replace(card)


@buttons.achievements.route
async def achievements(request: Request, tag: str) -> None:
    record = await request.services.achievements.record(request.caller.id)
    screen = page(record, (await request.services.stats.daily_standing(request.caller)).streak, request.say)
    await (request.reply.private(screen) if tag == "open" else request.reply.replace(screen))


@buttons.more.route
async def more(request: Request) -> None:
    usual = await request.services.setups.solo(request.caller, None, None, {}, None)
    playing = bool(await request.services.tables.games_of(request.caller))
    await request.reply.replace(screens.more(usual, request.caller, request.say, playing=playing))


@buttons.friends.route
async def friends(request: Request) -> None:
    alerted = await request.services.alerts.are_on(request.caller)
    await request.reply.replace(screens.friends(request.caller, request.say, alerted=alerted))


@buttons.pick_rival.route
async def challenge(request: Request) -> None:
    user_id = request.picked_number()
    name = invitations.picked_people(request).get(user_id)
    if name is None or user_id == request.caller.id:
        raise Refused("invite_bot" if name is None else "invite_self")
    await invitations.challenge(request, Guest(user_id, name), {})


@buttons.my_stats.route
async def my_stats(request: Request) -> None:
    await request.reply.private(await stats.page_of(request, request.interaction.user, "all", None, request.say))


@buttons.server_settings.route
async def server_settings(request: Request) -> None:
    request.reply.keep_clicked()
    await settings.settings(request, {})


@buttons.moderators_panel.route
async def moderators_panel(request: Request) -> None:
    request.reply.keep_clicked()
    await moderation.panel(request)


buttons.open_table.route(partial(lobby.host, changes={}))
buttons.challenge_anyone.route(partial(invitations.challenge, rival=None, changes={}))
buttons.call_tournament.route(partial(tournaments.call, changes={}))
buttons.my_preferences.route(partial(settings.show_preferences, changes={}))
buttons.my_data.route(privacy.privacy)
buttons.end_a_game.route(open_games.end_command)
