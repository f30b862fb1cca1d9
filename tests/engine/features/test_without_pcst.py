import subprocess
import sys

PROGRAM = """
import sys
sys.modules["pcst_fast"] = None  # Importing it fails, as where it is not installed.

import roundwise.app.dashboard
from roundwise.app.cli import main
from roundwise.data import Spec

print(Spec("grid-26", rounds=10).run().summary()["projection"])
main(["features", "grid-26", "--rounds", "10", "--projection", "pcst"])
"""


def test_only_the_pcst_projection_needs_its_library():
    ended = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert (ended.stdout, ended.returncode) == ("tree\n", 2)
    assert "needs the library pcst-fast2" in ended.stderr
    assert "Traceback" not in ended.stderr
