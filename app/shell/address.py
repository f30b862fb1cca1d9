"""Reads a run page's state from the address, and has the browser write it back.

Streamlit adds a history entry for each write of ``st.query_params``, a pause's too. So the run
pages never write it. player/live/address.js keeps the address, and says when Back or Forward has
changed it. Streamlit's copy of the query is then true on arrival only.
"""

import json
from dataclasses import replace
from functools import cache
from typing import Any
from urllib.parse import parse_qs, urlencode

import streamlit as st
from streamlit.components.v2 import component

from ...data.downloads import is_cached
from ...engine.errors import InputError
from ..lessons import PRESETS
from .assets import script_url, server_path
from .links import Query, query_of, state_from
from .pages import TITLES
from .placement import Placement, Position
from .reading import reading_progress
from .state import PageState
from .visit import visit
from .widgets.inbox import listen

_BRIDGE = """
const ready = import(location.origin + %s);
export default ({ data }) => void ready.then(({ address }) => address.show(data));
"""
_NOWHERE: dict[str, Any] = Position(None, None, PageState.view, False, False, 0)._asdict()


def follow_history() -> None:
    """On every page, since Back may lead from any page to a run."""
    visitor = visit()

    def returned(entry: dict[str, Any]) -> None:
        visitor.returns[entry["page"]] = _parsed(entry["link"])
        visitor.last_return = int(entry["number"])

    listen("address", {"return": returned})


class Address:
    """The address of one task's page, for one run of that page."""

    def __init__(self, task: str) -> None:
        self._task, self._box = task, st.container(key="address")
        self._field = f"{task}-link"
        self._first, self._returned = visit().page is None, visit().last_return

    def read(self) -> PageState:
        """The visitor's state. A link replaces it on arrival, and on Back or Forward."""
        visitor, task = visit(), self._task
        visitor.drop_deleted()
        arriving = visitor.page != task
        if self._first and (kept := self._hidden_field()):
            token, _, link = kept.partition(" ")
            self._open(_parsed(link))
            # The player is where it was, and need not be placed again.
            visitor.placements[task] = Placement(visitor.states[task], token)
        elif task in visitor.returns:
            self._open(visitor.returns[task])
        elif arriving and (st.query_params or task not in visitor.states):
            self._open({name: st.query_params.get_all(name) for name in st.query_params})
            visitor.states[task].playing = not st.query_params
        elif task not in visitor.states:
            self._open(_parsed(st.session_state.get(self._field, "").partition(" ")[2]))
        visitor.returns.pop(task, None)
        visitor.page = task
        return visitor.states[task]

    def write(self, state: PageState) -> None:
        task, link = self._task, _link(state)
        placement = visit().placements[task].token
        if not self._first:
            st.session_state[self._field] = f"{placement} {link}"
            self._hidden_field()
        entry = {
            "page": task,
            "path": server_path("" if task == next(iter(TITLES)) else task),
            "link": link,
            "setting": _link(replace(state, **_NOWHERE)),
            "placement": placement,
            "returned": self._returned,
        }
        with self._box:
            _component()(key=f"{task}-address", data=entry)

    def _open(self, query: Query) -> None:
        state = read_link(self._task, {name: query[name] for name in query.keys() & {"dataset"}})
        # Checking a pathway's name takes the dataset's files, so the rest may have to wait.
        if all(map(is_cached, state.spec.dataset.files)):
            read_link(self._task, query)
        else:
            state.unread = query

    def _hidden_field(self) -> str:
        """Its value is how an open page tells a restarted server its placement and its link."""
        return self._box.text_input("Link", key=self._field)


def read_link(task: str, query: Query) -> PageState:
    """Make what ``query`` describes the visitor's state."""
    visitor, own, refusal = visit(), {}, None
    name = query.get("dataset", [""])[-1]
    if name.startswith("own-"):
        try:
            with reading_progress() as progress:
                dataset = visitor.uploads.dataset(name, progress)
            own = {name: dataset} if dataset else {}
        except InputError as error:
            refusal = f"Your upload could not be opened again. {error}"
    state, notices = state_from(query, task, own, PRESETS)
    visitor.states[task], visitor.notices = state, [refusal] if refusal else notices
    return state


def _link(state: PageState) -> str:
    return urlencode(query_of(state), doseq=True)


def _parsed(link: str) -> Query:
    return parse_qs(link, keep_blank_values=True)


@cache
def _component() -> Any:
    script = script_url("player", "live/address.js")
    return component("roundwise_address", js=_BRIDGE % json.dumps(script))
