"""Discord's limits on the text of a message, and the one place where text is shortened to keep within them."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Final

import discord
from discord import ui

CONTENT: Final = 2000
_LAYOUT_TEXT: Final = 4000
_DESCRIPTION: Final = 4096
_WHOLE_EMBED: Final = 6000
#: The length limit of each other part, in UTF-16 units.
_LONGEST: Final = {"title": 256, "footer": 2048, "name": 256, "value": 1024, "label": 80, "placeholder": 150}
_OPTION: Final = 100

#: What must not be cut in two: a name in bold, an emoji or a mention, and an escaped character.
_PIECE: Final = re.compile(r"\*\*(?:\\.|[^*\\]){1,80}\*\*|</fantan \w+:\d+>|<[^<>\s]+>|\\.|.")


def size(text: str) -> int:
    """A text's length as Discord counts it: in UTF-16 units, of which an emoji has two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def shortened(text: str, longest: int) -> str:
    """Plain text, with its end cut off if need be."""
    if 2 * len(text) <= longest or size(text) <= longest:
        return text
    return text.encode("utf-16-le", "surrogatepass")[: 2 * (longest - 1)].decode("utf-16-le", "ignore") + "…"


def fitted(text: str, longest: int) -> str:
    """Markdown, with the middles of its longest lines left out if need be.

    Every line stays, with its start, which says whom it is about, and its end, which is the latest news.
    """
    if size(text) <= longest:
        return text
    lines = [_PIECE.findall(line) for line in text.split("\n")]

    def cut_to(width: int) -> str:
        return "\n".join(_without_middle(line, width) for line in lines)

    widest = bisect_right(range(1, longest + 1), longest, key=lambda width: size(cut_to(width)))
    return shortened(cut_to(widest), longest)


def _without_middle(line: Sequence[str], width: int) -> str:
    # An emoji counts as one character, so that rows of cards are among the last lines to be cut.
    widths = [1 if piece.startswith("<") else len(piece) for piece in line]
    if sum(widths) <= width or len(line) < 2:
        return "".join(line)
    first = max(bisect_right(list(accumulate(widths)), width // 2), 1)
    last = bisect_right(list(accumulate(reversed(widths[first:]))), width // 2)
    start, end = _from_a_break(line[:first][::-1])[::-1], _from_a_break(line[len(line) - last :])
    return f"{''.join(start).rstrip()} … {''.join(end).lstrip()}"


def _from_a_break(pieces: Sequence[str]) -> Sequence[str]:
    """Drop the first item of a list, or else the first word, since it may have been cut in two."""
    mark = next((mark for mark in ",、，· " if mark in pieces), None)
    return pieces[pieces.index(mark) + 1 :] if mark else pieces


def fit_embed(embed: discord.Embed) -> None:
    if embed.title:
        embed.title = shortened(embed.title, _LONGEST["title"])
    if embed.footer.text:
        embed.set_footer(text=shortened(embed.footer.text, _LONGEST["footer"]))
    names = [shortened(field.name or "", _LONGEST["name"]) for field in embed.fields]
    room = _WHOLE_EMBED - size("".join([embed.title or "", embed.author.name or "", embed.footer.text or "", *names]))
    texts = [embed.description or "", *(field.value or "" for field in embed.fields)]
    description, *values = _sharing(texts, [_DESCRIPTION] + [_LONGEST["value"]] * len(names), room)
    embed.description = description or None
    for index, field in enumerate(embed.fields):
        embed.set_field_at(index, name=names[index], value=values[index], inline=field.inline)


def fit_view(view: ui.View | ui.LayoutView) -> None:
    texts = []
    for item in view.walk_children():
        if isinstance(item, ui.Button):
            if (label := item.label) and 2 * len(label) > _LONGEST["label"]:  # a card's short label skips the count
                item.label = shortened(label, _LONGEST["label"])
        elif isinstance(item, ui.TextDisplay):
            texts.append(item)
        elif isinstance(item, ui.Select | ui.UserSelect | ui.MentionableSelect | ui.ChannelSelect | ui.RoleSelect):
            item.placeholder = item.placeholder and shortened(item.placeholder, _LONGEST["placeholder"])
            for option in item.options if isinstance(item, ui.Select) else ():
                option.label = shortened(option.label, _OPTION)
                option.description = option.description and shortened(option.description, _OPTION)
    contents = _sharing([text.content for text in texts], [_LAYOUT_TEXT] * len(texts), _LAYOUT_TEXT)
    for text, content in zip(texts, contents, strict=True):
        text.content = content


def _sharing(texts: Sequence[str], longest: Sequence[int], room: int) -> list[str]:
    """Fit texts that each have a limit in `longest`, and share `room` between them. The shortest are fitted first."""
    shared = list(texts)
    for done, index in enumerate(sorted(range(len(texts)), key=lambda index: len(texts[index]))):
        shared[index] = fitted(texts[index], min(longest[index], room // (len(texts) - done)))
        room -= size(shared[index])
    return shared
