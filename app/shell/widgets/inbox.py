"""Receives the views' messages, each once and in order, and acknowledges them.

Streamlit can lose a component's event. None is sent while the connection is down, the next rerun
may stop the one that carries it, and a server calls back only for components that it has drawn,
which a restarted one has not. So player/core/outbox.js numbers the messages, and sends all that
are unacknowledged, again and again.
"""

import json
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import streamlit as st
from streamlit.components.v2 import component

from ..assets import script_url

Handlers = Mapping[str, Callable[[Any], None]]

_KEY = "outbox"
_BRIDGE = """
const ready = import(location.origin + %s);
void import(location.origin + %s);
export default (component) => void ready.then(({ outbox }) => outbox.connect(component));
"""


@dataclass
class Inbox:
    """One visitor's messages. A message has an ``id``, a ``sender``, a ``name`` and a ``value``.

    Attributes
    ----------
    messages
        The latest batch from the browser.
    handlers, acknowledged
        By the sender's address: a handler for each name, and the id of the last message handled.
    drawn
        The addresses of the views that this run of the page has drawn.
    """

    messages: list[dict[str, Any]] = field(default_factory=list)
    handlers: dict[str, Handlers] = field(default_factory=dict)
    acknowledged: dict[str, int] = field(default_factory=dict)
    drawn: set[str] = field(default_factory=set)
    # A superseded run of the page may still be delivering when the next starts.
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def deliver(self) -> bool:
        """Handle the new messages whose views are known, and say whether there were any."""
        delivered = False
        with self._lock:
            for message in self.messages:
                sender = message["sender"]
                handlers = self.handlers.get(sender)
                if handlers and message["id"] > self.acknowledged.get(sender, 0):
                    try:
                        handlers[message["name"]](message["value"])
                    except Exception:
                        # It would fail again. One that a rerun interrupts is not an Exception.
                        self.acknowledged[sender] = message["id"]
                        raise
                    self.acknowledged[sender], delivered = message["id"], True
        return delivered


@contextmanager
def receiving() -> Iterator[None]:
    """Wraps one run of the page, which starts with the messages that have come."""
    inbox = _inbox()
    inbox.drawn = drawn = set()
    inbox.deliver()

    def take() -> None:
        # A rerun that also changes the page has cleared the component's state by now.
        inbox.messages = st.session_state.get(_KEY, {}).get("messages") or inbox.messages

    with st.container(key="connection"):
        result = _component()(key=_KEY, data=dict(inbox.acknowledged), on_messages_change=take)
        _rerun_on_reconnection()
    # A visit's first run gets no callback.
    inbox.messages = result["messages"] or inbox.messages
    yield
    if inbox.drawn is drawn:
        inbox.handlers = {
            sender: each for sender, each in inbox.handlers.items() if sender in drawn
        }


def listen(address: str, handlers: Handlers) -> None:
    """Handle the messages of the view at ``address``, those that came before it was drawn too."""
    inbox = _inbox()
    inbox.drawn.add(address)
    inbox.handlers = inbox.handlers | {address: handlers}
    if inbox.deliver():
        st.rerun()


@st.fragment(run_every="1d")
def _rerun_on_reconnection() -> None:
    """On reconnecting, Streamlit reruns a page only if it has a timed fragment.

    Until that run, a restarted server knows none of the page's buttons or downloads.
    """


def _inbox() -> Inbox:
    return st.session_state.setdefault("inbox", Inbox())


@cache
def _component() -> Any:
    # This component is on every page, as the care of the history has to be.
    scripts = (script_url("player", name) for name in ("core/outbox.js", "live/switching.js"))
    return component("roundwise_inbox", js=_BRIDGE % tuple(map(json.dumps, scripts)))
