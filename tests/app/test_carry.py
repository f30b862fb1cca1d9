"""A new dataset or method keeps the settings that apply, and names each one that it does not."""

import pytest

from roundwise.app.shell.carry import onto_dataset, with_method
from roundwise.app.shell.placement import Placement, Position
from roundwise.app.shell.state import PageState
from roundwise.data import Spec

STREAM = {"order": "degree", "noise": 0.1}


def test_a_dataset_takes_the_stream_the_rivals_and_kappa_in_proportion():
    spec = Spec("karate", seed=4, kappa=17, laplacian="normalized", **STREAM)
    old = PageState(spec, ({"method": "vote"},), pinned=Spec("karate", "harmonic"), round=9, node=3)
    history = {}
    new, line = onto_dataset(old, Spec("digits"), history)
    ratio = 17 / spec.change(kappa=None).values()["kappa"]
    default = new.spec.change(kappa=None).values()["kappa"]
    assert new.spec.given == STREAM | {
        "laplacian": "normalized",
        "kappa": pytest.approx(ratio * default, rel=0.005),
    }
    assert (new.spec.seed, new.rivals, new.pinned, new.node) == (4, old.rivals, None, None)
    assert line.startswith("Not kept for this dataset: the pinned run. In proportion")
    assert onto_dataset(new, Spec("karate"), history)[0].spec == spec


def test_defaults_stay_defaults_and_need_no_word():
    new, line = onto_dataset(PageState(Spec("karate", "harmonic")), Spec("tiny"), {})
    assert (new.spec, line) == (Spec("tiny", "harmonic"), None)


@pytest.mark.download
def test_what_only_the_old_dataset_had_is_named():
    old = Spec("grid-26", signal=0.5)
    new, line = onto_dataset(PageState(old), Spec("p53"), {})
    label = next(each.label for each in old.declared if each.name == "signal")
    assert (new.spec.given, line) == ({}, f"Not kept for this dataset: {label}.")


@pytest.mark.parametrize("method", ["vote", "harmonic", "minimax"])
def test_a_method_keeps_the_stream_and_the_way_back_restores_the_rest(method):
    spec, history = Spec("tiny", kappa=5, gradient_bound="tight", **STREAM), {}
    other, line = with_method(spec, method, history)
    assert STREAM.items() <= other.given.items()
    labels = {each.name: each.label for each in spec.declared}
    for name in spec.given:
        assert (other.values().get(name) == spec.given[name]) != (labels[name] in line)
    assert with_method(other, "relaxation", history)[0] == spec


def test_a_report_from_before_the_page_moved_the_player_is_ignored():
    state = PageState(Spec("karate"), round=3)
    placement = Placement(state)
    placement.take(placement.token, Position(7, None, "run", False, False, 0))
    assert (state.round, placement.holds_for(state)) == (7, True)
    placement.take("an earlier one", Position(9, None, "run", False, False, 0))
    state.node = 2
    placement.take(placement.token, Position(11, None, "run", False, False, 0))
    assert (state.round, state.node, placement.holds_for(state)) == (7, 2, False)
