"""The package as users install it, away from the checkout."""

import os
import site
import subprocess
import sys
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from tests.support.dashboard import Server

ROOT = Path(__file__).parents[2]
UV = Path(sys.executable).with_name("uv")


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def installed(folder, source):
    """A new environment with ``source`` in it. It borrows this one's libraries, not its project."""
    run(UV, "venv", "--python", sys.executable, folder)
    run(UV, "pip", "install", "--python", folder / "bin" / "python", "--no-deps", source)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(os.linesep.join(site.getsitepackages()))
    return packages / "roundwise"


def files(package):
    return {path.relative_to(package).as_posix() for path in package.rglob("*") if path.is_file()}


def test_a_wheel_and_a_git_url_give_a_whole_dashboard(arrive, tmp_path):
    run(UV, "build", "--wheel", "--out-dir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"roundwise"}
    installed(tmp_path / "wheel", wheel)

    cloned = installed(tmp_path / "git", f"git+{ROOT.as_uri()}")
    tracked = run(
        "git", "-C", ROOT, "ls-tree", "-r", "--name-only", "HEAD", "app", "data", "engine"
    )
    assert files(cloned) >= set(tracked.split())
    listing = run(tmp_path / "git" / "bin" / "roundwise", "datasets")
    assert "grid-26" in listing

    command = tmp_path / "wheel" / "bin" / "roundwise"
    with Server(tmp_path / "home", command=command, cwd=tmp_path) as server:
        visitor = arrive(server.url).open("?dataset=karate&round=5")
        visitor.button("Next round").click()
        expect(visitor.sentence).to_contain_text("Round 6:")
        visitor.page.close()
