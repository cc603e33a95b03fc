"""SimCord's preview page, adapted for playing in real time.

The page is made for stepping through tests, and has no hooks for live play. So its private parts are wrapped here,
and nowhere else; its version is pinned, and the demo's browser tests fail if any of them changes.
"""

import asyncio
import time
import zlib
from functools import lru_cache
from typing import Any, Final

from cachetools import LRUCache
from simcord.preview._media import MediaInfo, MediaWorker, _process_media

_STRING_MENU: Final = 3
_STYLES: Final = """
/* Until it loads, an emoji would be as wide as its name. The page would then jump, and close any open menu. */
.custom-emoji { display: inline-block; overflow: hidden; color: transparent; }
/* Tools for debugging tests, which take the room that a hand needs. The inspector warns about _OwnPictures. */
#messages-toggle, #messages-sidebar, #refresh, #capture-open, #inspector-toggle, #view-action-output, #action-status {
    display: none;
}
#preview-shell { --toolbar-height: 52px; }
@media (max-height: 900px) { .channel-header { display: none; } }
"""
#: Changes to the page's scripts, as (path, old, new). In the new text, $& stands for the old.
_SCRIPT_EDITS: Final = (
    # Scroll to the target message whenever it is redrawn, since a hand changes its height.
    ("/timeline.js", "record.fingerprint = value;", "$& if (id === snapshot.targetId) previousTargetId = null;"),
    # Show the end of a message that is taller than the view, since its buttons are there.
    (
        "/timeline.js",
        "if (rect.height > bounds.height ||",
        "if (rect.height > bounds.height) ui.timeline.scrollTop += rect.bottom - bounds.bottom; else if (",
    ),
    # Discord drops a backslash before any symbol. The page does so only before ASCII.
    ("/text.js", "appendText(target, token.content", r'$&.replace(/\\(?=[♠♥♦♣])/g, "")'),
)


class _OwnPictures(MediaWorker):
    """Checks pictures in this process. The page would start a process for each of a hand's 52, all drawn by the bot."""

    _inspect = staticmethod(lru_cache(maxsize=512)(_process_media))

    async def validate(self, key: str, blob: bytes, *, media_time: float | None = None) -> MediaInfo:
        return self._inspect(blob, 0.0)


def show_pictures_quickly(page: Any) -> None:
    page._media_worker = _OwnPictures()


class LivePage:
    """Moves the simulator's clock in real time, redraws the page when the bot acts, and keeps its answer in view."""

    def __init__(self, env: Any, page: Any) -> None:
        self._env, self._page = env, page
        # SimCord allows one operation at a time, and a click that overlaps another leaves the page stuck.
        self._turn = asyncio.Lock()
        #: The messages that each tab was showing, by revision, before a redraw that nobody asked for.
        self._shown = LRUCache[tuple[str, int], dict[str, Any]](64)
        #: The tab that was used last. A reload opens a new one, which takes its place.
        self._last_used: Any = None
        self._handle, self._publish, self._open = page._action, page._publish, page._open_page
        page._action, page._publish, page._open_page = self._action, self._redraw, self._open_tab
        self._serve_file, page._server._static = page._server._static, self._file
        show_pictures_quickly(page)

    async def run(self) -> None:
        closed = asyncio.ensure_future(self._page.wait_closed())
        while not (await asyncio.wait([closed], timeout=1))[0]:
            async with self._turn:
                calls = len(self._env.http_requests)
                await self._env.advance_time(max(0.0, time.time() - self._env.now().timestamp()))
                self._page._advance_presentation_time()  # what countdowns are measured from
                if len(self._env.http_requests) != calls and not closed.done():
                    for tab in self._page._pages.values():
                        self._shown[tab.id, tab.revision] = tab.snapshot.get("messages", {})
                    await self._page.refresh()

    async def _file(self, request: Any) -> Any:
        response = await self._serve_file(request)
        if request.path.endswith(".css"):
            response.text += _STYLES
        for path, old, new in _SCRIPT_EDITS:
            if request.path == path:
                response.text = response.text.replace(old, new.replace("$&", old))
        return response

    def _open_tab(self, viewer_id: Any = None, target_id: Any = None) -> Any:
        """Open where the last tab was. The page would open as the first person, at the first message."""
        if tab := self._last_used:
            viewer_id = viewer_id or tab.viewer.id
            self._page._python.target_id = tab.target_id or self._page._initial_target(tab.viewer, tab.channel_id)
        return self._open(viewer_id, target_id)

    async def _action(self, tab_id: str | None, body: Any) -> Any:
        """Let a click through if its message is unchanged. The page refuses any click made before a redraw."""
        async with self._turn:
            tab = self._page._pages.get(tab_id)
            self._last_used = tab or self._last_used
            revision = body.get("published_revision") if isinstance(body, dict) else None
            if tab and isinstance(revision, int) and (before := self._shown.get((tab.id, revision))) is not None:
                target = str(body.get("target_id"))
                if before.get(target) == tab.snapshot.get("messages", {}).get(target):
                    body = body | {"published_revision": tab.revision}
            return await self._handle(tab_id, body)

    def _redraw(self, tab: Any, *, reason: str = "action") -> None:
        """Make the page's target the latest private message that changed, such as a hand, or else any new one."""
        before = tab.snapshot.get("messages", {})
        self._renew_menus()
        self._publish(tab, reason=reason)
        if reason in ("action", "refresh"):
            now = tab.snapshot["messages"]
            private = [key for key, message in now.items() if message["ephemeral"] and message != before.get(key)]
            if target := max(private or now.keys() - before.keys(), key=int, default=None):
                tab.target_id, tab.snapshot["targetId"] = int(target), target

    def _renew_menus(self) -> None:
        """Give a menu under an embed an id made from the embed: the page keeps the last pick until the id changes."""
        for message in self._env.backend.messages.get(self._page.channel.id, {}).values():
            for row in message.components if message.embeds else ():
                for control in row.get("components", ()):
                    if control["type"] == _STRING_MENU:
                        control["id"] = zlib.crc32(f"{control['custom_id']} {message.embeds}".encode()) >> 1
