"""The objects that every command, click and job shares."""

from collections.abc import Callable

from bot import limits
from bot.app import FanTanBot
from cogs.background.daily_jobs import DailyJobs
from cogs.background.work import Work
from cogs.delivery.calls import DiscordCalls
from cogs.delivery.departed_members import DepartedMembers
from cogs.delivery.tables.channel import DeliveryContext
from cogs.delivery.tables.chat import ChatCounter
from cogs.delivery.tables.publisher import Publisher
from cogs.screens.common.cards import Suits


class BotContext:
    def __init__(self, bot: FanTanBot) -> None:
        self.bot = bot
        self.services = bot.services
        self.suits = Suits()
        self.calls = DiscordCalls(bot, self.suits)
        self.chat = ChatCounter()
        self.departed = DepartedMembers(bot, self.calls)
        self.work = Work()
        self.daily_jobs = DailyJobs(self.work)
        self.delivery = DeliveryContext(self.services, self.calls, self.suits, self.chat)
        self.publisher = Publisher(self.delivery, self.work)
        #: Called when a person could not play through no fault of their own, so that no clock runs against them.
        self.outage_watchers: list[Callable[[], None]] = []
        #: Called with the server id of each request, since a request proves that the server is up.
        self.server_watchers: list[Callable[[int], None]] = []
        self.allowance = limits.Allowance(*limits.REQUESTS)
        self.downloads = limits.Allowance(*limits.DOWNLOADS)
        bot.metrics.in_flight.set_function(self.work.__len__)
