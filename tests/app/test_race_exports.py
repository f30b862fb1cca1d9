"""A race stays a race in every export."""

import base64
import gzip
import json
import re
import struct
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from PIL import Image

from roundwise.app.cli import main
from roundwise.app.exports.stills import marker
from roundwise.app.shell.links import query_of
from roundwise.app.shell.state import PageState
from roundwise.data import Race, Spec, load_race, save_race


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def saved():
    runs = Spec("tiny", kappa=3).run(), Spec("tiny", "majority").run()
    save_race(Race(runs, Spec("tiny", kappa=40).run(), 5, "beliefs", 2), "race.roundwise")
    return runs


def replay(*words):
    result = CliRunner().invoke(main, ["replay", "race.roundwise", *words], catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def test_replay_reports_every_lane_and_keeps_a_single_runs_keys(saved):
    printed = json.loads(replay("--json"))
    assert printed.keys() >= saved[0].summary().keys()
    accuracies = [run.summary()["accuracy"] for run in saved]
    assert [lane["accuracy"] for lane in printed["lanes"]] == accuracies
    assert printed["pinned"]["kappa"] == 40
    assert re.findall(r"^Lane (\d)", replay(), re.M) == ["1", "2"]


def test_the_csv_has_the_rounds_of_every_lane(saved):
    replay("--out", "race.csv")
    lanes = pd.read_csv("race.csv").groupby("lane", sort=False)
    for (title, rows), run in zip(lanes, saved, strict=True):
        assert title == run.spec.learner.title
        assert rows["q_true"].tolist() == pytest.approx(run.trace.q_true)


def test_the_offline_page_keeps_the_lanes_the_pin_and_the_place(saved):
    replay("--out", "race.html")
    packed = re.findall(r'"([\w+/=]+)"\);\s*</script>', Path("race.html").read_text("utf-8"))[-1]
    content = gzip.decompress(base64.b64decode(packed))
    scene = json.loads(content[4 : 4 + struct.unpack("<I", content[:4])[0]])
    assert (len(scene["lanes"]), scene["start"], scene["view"]) == (2, 5, "beliefs")
    assert scene["selected"] == 2
    assert "pinned" in [series["name"] for series in scene["charts"][0][0]["data"]]


def test_the_gif_plays_a_graph_for_each_lane(saved):
    replay("--out", "race.gif")
    animation = Image.open("race.gif")
    first = np.asarray(animation.convert("RGB"))
    animation.seek(animation.n_frames - 1)
    changed = (np.asarray(animation.convert("RGB")) != first).any(axis=2)
    third = changed.shape[1] // 3
    left, right = changed[:, :third].sum(), changed[:, third : 2 * third].sum()
    assert min(left, right) > 1000
    # The same nodes are revealed in both, but majority has more mistakes to ring.
    assert saved[1].trace.mistakes.sum() > saved[0].trace.mistakes.sum()
    assert right > left


def test_the_gif_draws_class_9_as_the_players_flat_bar_and_class_2_point_up():
    bar, triangle = (marker(label)[0].vertices for label in (9, 2))
    assert np.ptp(bar, axis=0).tolist() == [2.4, 1.24]
    assert triangle[triangle[:, 1].argmax(), 0] == 0


def test_a_saved_race_becomes_the_pages_state_without_running_anything():
    first = Spec("grid-26", rounds=20)
    runs = first.run(), first.change(method="adam", iterate="average").run()
    save_race(Race(runs, first.change(seed=1).run(), 9, node=4), "race.roundwise")
    race = load_race("race.roundwise")
    state = PageState.of(race)
    state.spec = state.spec.without_defaults()
    assert (state.round, state.node) == (9, 4)
    for spec, run in zip([*state.specs, state.pinned], [*race.runs, race.pinned], strict=True):
        assert spec.run().trace is run.trace
    assert "pin" not in query_of(state)
