import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from roundwise.data.exports import csv_bytes
from roundwise.data.home import work_folder
from roundwise.data.readers import Upload, read_nodes
from roundwise.data.storage import answers
from roundwise.data.storage.answers import Step
from roundwise.engine import InputError
from tests.support.own_files import INPUTS, labels_of

EDGES = INPUTS / "markup-edges.csv"
PROBLEM = read_nodes(EDGES, {"A&B": "red"}, classes=["blue"]).load()
WRITER = """
import sys
from roundwise.data.storage import answers
session = answers.open(sys.argv[1])
for line in sys.stdin:
    session.answer(0, 1)
    print("saved", flush=True)
"""


@pytest.fixture
def session():
    return answers.open(answers.create(PROBLEM, "Markup"))


def file_of(token):
    return work_folder("labelling") / f"{token}.sqlite"


def test_answer_skip_undo_and_add_a_class(session):
    assert session.undo() is None
    assert [session.add_class(name) for name in ("=green", " BLUE")] == [2, 1]
    session.answer(3, 2)
    session.skip(4)
    session.answer(1, 1)
    assert labels_of(session.progress().problem) == {"=1+1": "=green", "A&B": "blue"}
    assert session.undo() == Step(1, 1)
    progress = session.progress()
    assert list(labels_of(progress.problem).items()) == [("A&B", "red"), ("=1+1", "=green")]
    assert progress.skipped == [4]
    assert progress.problem.graph is answers.open(session.token).progress().problem.graph


def test_the_answers_load_again_as_labels(session):
    session.answer(3, session.add_class("-x"))
    session.answer(0, 1)
    progress = session.progress()
    again = read_nodes(EDGES, Upload("answers.csv", csv_bytes(progress.table()))).load()
    assert list(labels_of(again).items()) == list(labels_of(progress.problem).items())


def test_wrong_answers_are_refused(session):
    for node, label in ((6, 0), (-1, 0), (0, 2), (0, -1)):
        with pytest.raises(InputError, match="number"):
            session.answer(node, label)
    for name in (" ", "NA", "a\nb"):
        with pytest.raises(InputError):
            session.add_class(name)
    assert session.progress().steps == ()


def test_sessions_are_apart_and_a_token_is_never_a_path(session):
    other = answers.open(answers.create(PROBLEM, "Markup"))
    session.answer(0, 0)
    assert other.progress().steps == ()
    for token in ("", "0" * 32, f"../labelling/{session.token}", f"{session.token}\n", None):
        with pytest.raises(InputError, match="no labelling session"):
            answers.open(token)


def test_threads_and_a_killed_process_lose_nothing(session):
    command = [sys.executable, "-c", WRITER, session.token]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as writer:

        def under_way(count, confirmations):
            print("\n" * count, end="", file=writer.stdin, flush=True)
            return [writer.stdout.readline() for _ in range(confirmations)].count("saved\n")

        try:
            confirmed = under_way(20, 1)
            with ThreadPoolExecutor(3) as pool:
                list(pool.map(session.skip, [2] * 6))
            confirmed += under_way(1000, 25)
        finally:
            writer.kill()
        confirmed += len(writer.stdout.readlines())
    assert confirmed >= 26
    steps = session.progress().steps
    assert steps.count(Step(2, None)) == 6
    assert steps.count(Step(0, 1)) in (confirmed, confirmed + 1)


@pytest.mark.parametrize(
    ("pragma", "reason"), [("max_page_count = 1", "disk is full"), ("query_only = 1", "readonly")]
)
def test_a_full_or_read_only_disk_loses_nothing(session, monkeypatch, pragma, reason):
    session.answer(0, 1)
    connect, added, before = sqlite3.connect, [], set(work_folder("labelling").iterdir())

    def hampered(*arguments, **keywords):
        database = connect(*arguments, **keywords)
        database.execute(f"PRAGMA {pragma}")
        return database

    monkeypatch.setattr(sqlite3, "connect", hampered)
    with pytest.raises(InputError, match=f"could not be saved: .*{reason}"):
        added.extend(session.add_class(f"{number:0100}") for number in range(100))
    with pytest.raises(InputError, match=reason):
        answers.create(PROBLEM, "Another")
    progress = session.progress()
    assert (progress.steps, progress.problem.n_classes) == ((Step(0, 1),), 2 + len(added))
    assert set(work_folder("labelling").iterdir()) == before


def test_a_home_that_is_no_folder(monkeypatch):
    monkeypatch.setenv("ROUNDWISE_HOME", str(EDGES))
    with pytest.raises(InputError, match="ROUNDWISE_HOME writable"):
        answers.create(PROBLEM, "Markup")


def test_a_session_of_version_1_opens_and_a_later_one_is_refused():
    work_folder("labelling").mkdir(exist_ok=True)
    for token in ("1" * 32, "2" * 32):
        shutil.copyfile(INPUTS / "labelling-1.sqlite", file_of(token))
    session = answers.open("1" * 32)
    progress = session.progress()
    assert (session.title, progress.skipped, progress.problem.graph.n_edges) == ("Teams", [3], 7)
    assert labels_of(progress.problem) == {"Ana": "red", "Cé": "green"}
    with closing(sqlite3.connect(file_of("2" * 32))) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="later version"):
        answers.open("2" * 32)
