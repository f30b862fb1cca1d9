"""The command under another machine's encoding and home folder."""

import hashlib
import json
import os
import subprocess
from dataclasses import replace

import pytest
from click.testing import CliRunner

from roundwise.app.cli import main
from roundwise.data import downloads
from roundwise.data.home import cache_folder, work_folder
from tests.support.dashboard import COMMAND


def test_a_windows_pipe_gets_every_help_page_and_report(tmp_path):
    def printed(*arguments):
        result = CliRunner(charset="cp1252").invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == 0
        return result.stdout_bytes.decode("cp1252")

    for command in main.list_commands(None):
        assert printed(command, "--help").startswith("Usage")
    assert "accuracy" in printed("nodes", "karate")
    assert "karate" in printed("datasets")

    names = ["é", "κ", "猫"]
    (tmp_path / "edges.csv").write_text("source,target\né,κ\nκ,猫\n", encoding="utf-8")
    rows = "".join(f"{row % 2},{row % 2},{row % 2},{'ab'[row % 2]}\n" for row in range(40))
    (tmp_path / "samples.csv").write_text(f"é,κ,猫,label\n{rows}", encoding="utf-8")
    run = ["features", "--graph", tmp_path / "edges.csv", "--samples", tmp_path / "samples.csv"]
    run = [*map(str, run), "--method", "adagrad"]
    assert sorted(json.loads(printed(*run, "--json"))["support"]) == names
    assert all(name in printed(*run) for name in ("é", r"\u03ba", r"\u732b"))


def test_a_real_pipe_in_cp1252_does_not_crash():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert rb"\u03ba" in subprocess.check_output([COMMAND, "nodes", "--help"], env=environment)


@pytest.mark.parametrize(
    ("setting", "meant"), [("~/rw", "user/rw"), ("rw", "rw"), ("~no-such-user", "~no-such-user")]
)
def test_the_home_and_the_mirror_may_be_relative_or_start_with_a_tilde(
    tmp_path, monkeypatch, setting, meant
):
    name = min(downloads.FILES)
    content = b"a stand-in for the file"
    digest = hashlib.sha256(content).hexdigest()
    stand_in = replace(downloads.FILES[name], size=len(content), sha256=digest)
    monkeypatch.setitem(downloads.FILES, name, stand_in)
    (tmp_path / meant / "mirror").mkdir(parents=True)
    (tmp_path / meant / "mirror" / name).write_bytes(content)
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "user"))
    monkeypatch.setenv("ROUNDWISE_HOME", setting)
    monkeypatch.setenv("ROUNDWISE_MIRROR", f"{setting}/mirror")
    assert downloads.fetch(name).read_bytes() == content
    assert cache_folder("a") == work_folder("a") == tmp_path / meant / "a"
