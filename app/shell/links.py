"""A page state as the query of a link, and back. Every value passes the sliders' own validation."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...data.catalog import CATALOG
from ...data.dataset import Dataset
from ...data.races import MOST_LANES
from ...data.spec import Spec
from ...engine.errors import InputError
from ...engine.parameters import SEED, Choice, Number, Parameter
from .state import GRAPH_VIEWS, PageState, default_dataset

Query = Mapping[str, Sequence[str]]

_PLAYER = (
    Number(name="round", label="Round", help="The paused round.", low=0, high=1e9, integer=True),
    Number(name="node", label="Node", help="The chosen node.", low=0, high=1e9, integer=True),
    Choice(
        name="view", label="View", help="The graph's view.", options={v: v for v in GRAPH_VIEWS}
    ),
)


def query_of(state: PageState) -> dict[str, list[str]]:
    """Defaults are written out too, so that a link keeps its meaning if they ever change."""
    spec = state.spec
    player = {"round": state.round, "node": state.node, "tour": state.tour}
    player["view"] = None if state.view == GRAPH_VIEWS[0] else state.view
    single = {"dataset": spec.dataset.name} | _whole(spec) | player
    query = {name: [text_of(value)] for name, value in single.items() if value is not None}
    if state.rivals:
        query["vs"] = [_joined(rival) for rival in state.rivals]
    # A saved race's pin may have data of its own, which a link cannot name.
    if state.pinned and state.pinned.dataset == spec.dataset:
        query["pin"] = [_joined(_whole(state.pinned))]
    return query


def state_from(
    query: Query, task: str, own: Mapping[str, Dataset], tours: Mapping[str, PageState]
) -> tuple[PageState, list[str]]:
    """The page state that a link describes, and a notice for each value that was refused."""
    notices: list[str] = []
    fields = {name: values[-1] for name, values in query.items() if name not in ("vs", "pin")}
    named = fields.pop("dataset", None)
    dataset = _dataset(named, task, own, notices)
    if notices and str(named).startswith("own-"):
        # Settings made for an upload would only mislead on other data.
        return PageState(Spec(dataset)), notices
    on_show = Choice(name="tour", label="Tour", help="The tour.", options={t: t for t in tours})
    player = _take([*_PLAYER, on_show], fields, notices)
    tour = tours.get(player.get("tour", ""))
    if tour and tour.spec.dataset.task == task and query.keys() <= player.keys():
        return replace(tour, **player), notices
    state = PageState(_spec(dataset, fields, notices), **player)
    for text in query.get("vs", [])[: MOST_LANES - 1]:
        rival = _spec(dataset, _split(text), notices)
        names = [parameter.name for parameter in rival.learner.parameters]
        settings = {name: value for name, value in rival.settings if name in names}
        state.rivals += ({"method": rival.method} | settings,)
    for text in query.get("pin", [])[-1:]:
        state.pinned = _spec(dataset, _split(text), notices)
    return state, notices


def text_of(value: Any) -> str:
    """A value as links and flags write it. It parses back exactly.

    >>> text_of(2708.0), text_of(0.1), text_of(True)
    ('2708', '0.1', 'true')
    """
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _whole(spec: Spec) -> dict[str, Any]:
    return {"method": spec.method, "seed": spec.seed} | spec.values()


def _dataset(
    name: str | None, task: str, own: Mapping[str, Dataset], notices: list[str]
) -> Dataset:
    default = default_dataset(task)
    found = default if name is None else own.get(name) or CATALOG.get(name.lower())
    if found and found.task == task:
        return found
    if str(name).startswith("own-"):
        notices.append(
            "This link names uploaded data that has expired or was deleted, or that belongs to "
            "another browser. Upload it again under Your data."
        )
    else:
        notices.append(f"This page has no dataset {str(name)[:40]!r}, so it shows {default.name}.")
    return default


def _spec(dataset: Dataset, fields: dict[str, str], notices: list[str]) -> Spec:
    bare = Spec(dataset, **_take([Spec(dataset).method_choice, SEED], fields, notices))
    spec = bare.change(**_take(bare.declared, fields, notices))
    if fields:
        unused = ", ".join(repr(name[:40]) for name in list(fields)[:5])
        notices.append(f"The link's {unused} does not apply to this run, and is left out.")
    return spec


def _take(
    parameters: Iterable[Parameter], fields: dict[str, str], notices: list[str]
) -> dict[str, Any]:
    """Remove these parameters from ``fields``, and return the values that pass."""
    values = {}
    for parameter in parameters:
        if parameter.name in fields:
            try:
                values[parameter.name] = parameter.parse(fields.pop(parameter.name))
            except InputError as error:
                notices.append(f"In the link, {error} The default is used.")
    return values


def _joined(values: Mapping[str, Any]) -> str:
    return ",".join(f"{name}:{text_of(value)}" for name, value in values.items())


def _split(text: str) -> dict[str, str]:
    pairs = (pair.partition(":") for pair in text.split(","))
    return {name: value for name, _, value in pairs}
