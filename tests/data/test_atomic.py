"""A write is whole or leaves no mark."""

import os
import stat

import pytest
from click.testing import CliRunner

from roundwise.app.cli import main
from roundwise.data.storage.atomic import write_atomically

resource = pytest.importorskip("resource")


def limited(write):
    """Call ``write`` as on a disk that fills after 100 bytes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1]))
    try:
        return write()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(
    ("flag", "name"),
    [("--out", "keep.roundwise"), ("--out", "keep.csv"), ("--predictions", "keep.graphml")],
)
def test_a_command_that_cannot_write_keeps_the_earlier_file_and_names_it(tmp_path, flag, name):
    path = tmp_path / name
    arguments = ["nodes", "karate", flag, str(path)]
    assert CliRunner().invoke(main, arguments).exit_code == 0
    earlier = path.read_bytes()
    result = limited(lambda: CliRunner().invoke(main, [*arguments, "--seed", "1"]))
    assert result.exit_code == 2
    assert f"{path}: File too large" in result.stderr
    assert path.read_bytes() == earlier
    assert list(tmp_path.iterdir()) == [path]


def test_a_failed_first_write_leaves_nothing(tmp_path):
    with pytest.raises(OSError, match=r"new\.csv"):
        limited(lambda: write_atomically(tmp_path / "new.csv", bytes(1000)))
    with pytest.raises(FileNotFoundError, match=r"new\.csv"):
        write_atomically(tmp_path / "missing" / "new.csv", b"")
    assert not list(tmp_path.iterdir())


def test_a_link_stays_a_link_and_a_file_keeps_its_permissions(tmp_path):
    real, link, plain = tmp_path / ("r" * 255), tmp_path / "link", tmp_path / "plain"
    link.symlink_to(real)
    write_atomically(link, b"first")
    plain.touch()
    assert real.stat().st_mode == plain.stat().st_mode
    real.chmod(0o640)
    write_atomically(link, b"second")
    assert link.is_symlink()
    assert (real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (b"second", 0o640)


def test_a_pipe_is_written_into(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"rows")
        assert reader.read() == b"rows"
    assert pipe.is_fifo()
