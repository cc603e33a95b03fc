"""The objects that every command, click and job shares."""

from bot import limits
from bot.app import FanTanBot
from cogs.background.work import Work
from cogs.background.worker import Worker
from cogs.delivery.calls import DiscordCalls
from cogs.delivery.champions import ChampionsRole
from cogs.delivery.departed_members import DepartedMembers
from cogs.delivery.tables.channel import DeliveryContext
from cogs.delivery.tables.chat import ChatCounter
from cogs.delivery.tables.publisher import Publisher
from cogs.pages import Pages
from cogs.screens.common.cards import Suits


class BotContext:
    def __init__(self, bot: FanTanBot) -> None:
        self.bot = bot
        self.services = bot.services
        self.work = Work()
        self.worker = Worker(self.work)
        self.suits = Suits()
        self.pages = Pages(self.services, self.suits)
        self.calls = DiscordCalls(bot, self.suits, self.worker)
        self.chat = ChatCounter()
        self.departed = DepartedMembers(bot, self.calls)
        self.role = ChampionsRole(bot, self.calls, self.departed)
        delivery = DeliveryContext(self.services, self.calls, self.pages, self.chat, self.departed)
        self.publisher = Publisher(delivery, self.worker)
        self.allowance = limits.Allowance(*limits.REQUESTS)
        self.downloads = limits.Allowance(*limits.DOWNLOADS)
        bot.metrics.in_flight.set_function(self.work.__len__)
