"""What is stored about a person, and the question before it is erased."""

from cogs import buttons
from cogs.screens.common.parts import Screen, layout, paragraphs
from cogs.wording import Words


def privacy(contact: str | None, forget_after_days: int | None, *, say: Words) -> Screen:
    text = paragraphs(
        say("privacy.text"),
        say("privacy.forgets", days=say("count.days", count=forget_after_days)) if forget_after_days else None,
        say("privacy.contact", contact=contact) if contact else say("privacy.no_contact"),
    )
    return layout(text, [buttons.export(say), buttons.forget(say)])


def confirm_erasure(user_id: int, say: Words) -> Screen:
    return layout(say("privacy.confirm"), [buttons.erase(say, user_id), buttons.cancel(say)])
