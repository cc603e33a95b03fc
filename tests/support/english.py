"""The English wording, for tests that compare a message with it."""

from cogs.wording import ENGLISH

say = ENGLISH
