"""Reading messages as Discord's JSON, and holding them to Discord's limits."""

import re
from collections import Counter

from bot.game.cards import MalformedMove, parse_move


def walk(components):
    for component in components:
        yield component
        yield from walk(component.get("components", []))
        if "accessory" in component:
            yield component["accessory"]


def is_layout(components):
    """Whether these need Components V2."""
    return any(part["type"] >= 9 for part in components)


def move_of(component):
    try:
        return parse_move(component.get("custom_id", "").rsplit(":", 1)[-1])
    except MalformedMove:
        return None


def move_buttons(components):
    """Each move button, by the name of its move."""
    return {str(move_of(part)): part for part in walk(components) if move_of(part)}


def enabled_moves(components):
    return [name for name, button in move_buttons(components).items() if not button.get("disabled")]


def labels(components):
    return [part["label"] for part in walk(components) if "label" in part]


def embed_texts(embed):
    fields = [text for field in embed.get("fields", []) for text in (field["name"], field["value"])]
    heading = [embed.get("author", {}).get("name", ""), embed.get("title", "")]
    return [*heading, embed.get("description", ""), *fields, embed.get("footer", {}).get("text", "")]


def words(content, embeds, components):
    """All of a message's text, with emoji tags as their names and commands as the catalogues write them."""
    texts = [content or "", *(text for embed in embeds for text in embed_texts(embed))]
    texts += [part["content"] for part in walk(components) if part["type"] == 10]
    whole = re.sub(r"<(/fantan \w+):\d+>", r"`\1`", "\n".join(filter(None, texts)))
    return re.sub(r"<:(\w+):\d+>", r"\1", whole).replace("\u00a0", " ")


def size(text):
    return len(text.encode("utf-16-le")) // 2


def assert_within_limits(payload, uploaded=()):
    parts = list(walk(payload.get("components") or []))
    embeds = payload.get("embeds") or []
    custom_ids = [part["custom_id"] for part in parts if "custom_id" in part]
    assert len(custom_ids) == len(set(custom_ids))
    assert all(len(custom_id) <= 100 for custom_id in custom_ids)
    assert all(size(part.get("label") or "") <= 80 for part in parts)
    assert all(1 <= len(part["components"]) <= 5 for part in parts if part["type"] == 1)
    for menu in (part for part in parts if part["type"] == 3):
        assert 1 <= len(menu["options"]) <= 25
        assert len({option["value"] for option in menu["options"]}) == len(menu["options"])
        assert all(size(option.get(key) or "") <= 100 for option in menu["options"] for key in ("label", "description"))
    for menu in (part for part in parts if part["type"] in (3, 5, 6, 7, 8)):
        assert size(menu.get("placeholder") or "") <= 150
        assert menu.get("min_values", 1) <= menu.get("max_values", 1)
        assert menu.get("max_values", 1) <= len(menu.get("options") or range(25))
    assert all(part.get("label") or part.get("emoji") for part in parts if part["type"] == 2)
    for row in (part["components"] for part in parts if part["type"] == 1):
        assert len(row) == 1 or all(part["type"] == 2 for part in row), "a menu must have its row to itself"
    assert len(str(payload.get("nonce", ""))) <= 25
    assert all(size(file.get("description") or "") <= 1024 for file in payload.get("attachments") or [])
    assert all(len(payload.get("allowed_mentions", {}).get(kind, ())) <= 100 for kind in ("users", "roles"))
    if is_layout(payload.get("components") or []):
        assert all(part["content"] for part in parts if part["type"] == 10)
        assert len(parts) <= 40
        assert sum(size(part["content"]) for part in parts if part["type"] == 10) <= 4000
        assert not embeds
        assert not payload.get("content")
    else:
        assert len(payload.get("components") or []) <= 5
        assert size(payload.get("content") or "") <= 2000
    assert len(embeds) <= 10
    assert sum(size(text) for embed in embeds for text in embed_texts(embed)) <= 6000
    for embed in embeds:
        assert size(embed.get("title", "")) <= 256
        assert size(embed.get("footer", {}).get("text", "")) <= 2048
        assert len(embed.get("fields", [])) <= 25
        assert all(size(field["name"]) <= 256 for field in embed.get("fields", []))
        assert size(embed.get("description", "")) <= 4096
        assert all(size(field["value"]) <= 1024 for field in embed.get("fields", []))
    urls = [embed["image"]["url"] for embed in embeds if "image" in embed]
    urls += [item["media"]["url"] for part in parts for item in part.get("items", [])]
    assert {url.removeprefix("attachment://") for url in urls} <= set(uploaded)


def assert_requests_within_limits(requests):
    """Check every request in SimCord's `env.http_requests` against the limits in Discord's docs."""
    follow_ups = Counter()
    for request in requests:
        area, body = request.path.split("/")[1], request.json
        if area == "interactions":
            body = body.get("data")
        if request.path.endswith("/threads"):
            assert 1 <= len(body["name"]) <= 100
        elif area in ("interactions", "webhooks", "channels") and body:
            assert_within_limits(body, [file.get("filename") for file in body.get("attachments") or []])
        follow_ups[request.path] += area == "webhooks" and request.method == "POST"
    assert max(follow_ups.values(), default=0) <= 5
