"""SimCord's preview page, adapted for playing in real time.

The page is made for stepping through tests, and has no hooks for live play. So its private parts are wrapped here,
and nowhere else; its version is pinned, and the demo's browser tests fail if any of them changes.
"""

import asyncio
import time
from functools import lru_cache
from typing import Any, Final

from simcord.preview import _action_plans, _component_projection
from simcord.preview._media import MediaInfo, MediaWorker, _process_media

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
#: A browser makes no click if a redraw replaces or moves what is pressed before it is released.
_KEEP_PRESSES: Final = """
let pressed, box;
addEventListener("pointerdown", ({ target, button }) => {
    pressed = button ? null : target.closest(".component-button, .select-trigger, .select-option");
    box = pressed?.getBoundingClientRect();
}, true);
addEventListener("pointerup", ({ target, x, y }) => {
    if (pressed && !pressed.contains(target) && box.left <= x && x <= box.right && box.top <= y && y <= box.bottom)
        pressed.click();
}, true);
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
    ("/app.js", "bootstrap();", _KEEP_PRESSES + "$&"),
    # The page ignores a tap while it waits for any answer. Queue it, unless that very button is still being answered.
    ("/actions.js", "let sequence = 0;", "$& const taps = [];"),
    (
        "/actions.js",
        "function dispatch(kind, extra = {}, metadata = null) {",
        """$& if (kind === "click" && pending?.controlKey === extra.control_key) return;
        if (["click", "select"].includes(kind) && admissionBlocked()) return taps.push([kind, extra]);""",
    ),
    (
        "/actions.js",
        "function drain() {",
        "$& if (taps.length) return admissionBlocked() || dispatch(...taps.shift());",
    ),
    ("/select-drafts.js", "if (state.pendingAction || state.blocked) {", "if (false) {"),
    # The page keeps a menu's last pick for ever. Keep it only while the menu is open or its answer is awaited.
    (
        "/select-drafts.js",
        "function renderOptions(modal = false) {",
        """$& for (const key of state.drafts.keys())
            if (key !== state.dropdown?.key && key !== state.pendingAction?.controlKey) state.drafts.delete(key);""",
    ),
    ("/app.js", "idle: () => {", '$& if (state.lastActionKind === "select") localRender(true);'),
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


def _control_key(scope: str, component: Any, path: str) -> str | None:
    """Know a control by its custom id, as Discord does. The page knows it by its place, which a redraw can change."""
    return f"{scope}:component:{component['custom_id']}" if "custom_id" in component else None


class LivePage:
    """Moves the simulator's clock in real time, redraws the page when the bot acts, and keeps its answer in view."""

    def __init__(self, env: Any, page: Any) -> None:
        self._env, self._page = env, page
        # SimCord allows one operation at a time, and a click that overlaps another leaves the page stuck.
        self._turn = asyncio.Lock()
        #: The tab that was used last. A reload opens a new one, which takes its place.
        self._last_used: Any = None
        self._handle, self._publish, self._open = page._action, page._publish, page._open_page
        page._action, page._publish, page._open_page = self._action, self._redraw, self._open_tab
        self._serve_file, page._server._static = page._server._static, self._file
        _component_projection._control_key = _control_key
        _action_plans._component_key = lambda component, path, message_id: _control_key(
            f"message:{message_id}", component, path
        )
        show_pictures_quickly(page)

    async def run(self) -> None:
        closed, calls_shown = asyncio.ensure_future(self._page.wait_closed()), 0
        while not (await asyncio.wait([closed], timeout=1))[0]:
            async with self._turn:
                await self._env.advance_time(max(0.0, time.time() - self._env.now().timestamp()))
                self._page._advance_presentation_time()  # what countdowns are measured from
                if len(self._env.http_requests) != calls_shown and not closed.done():
                    calls_shown = len(self._env.http_requests)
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
        """Let an action through however old its page is. A tap is still refused if its control has gone."""
        async with self._turn:
            if (tab := self._page._pages.get(tab_id)) and isinstance(body, dict):
                self._last_used, body = tab, body | {"published_revision": tab.revision}
                if body.get("kind") in ("click", "select"):
                    tab.candidate_queries.clear()  # they hold the old picks of a menu of people or channels
            return await self._handle(tab_id, body)

    def _redraw(self, tab: Any, *, reason: str = "action") -> None:
        """Make the page's target the latest private message that changed, such as a hand, or else any new one."""
        before = tab.snapshot.get("messages", {})
        self._publish(tab, reason=reason)
        if reason in ("action", "refresh"):
            now = tab.snapshot["messages"]
            private = [key for key, message in now.items() if message["ephemeral"] and message != before.get(key)]
            if target := max(private or now.keys() - before.keys(), key=int, default=None):
                tab.target_id, tab.snapshot["targetId"] = int(target), target
