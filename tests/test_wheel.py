"""The built wheel holds all that the product reads, and plays outside the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_is_whole(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    script = "import balance; print(balance.__file__); balance.new('ruleset'); print(balance.list().to_csv())"
    script += "; balance.report('duel/treasure', games=200, seed=1, out='page.html')"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "PYTHONUTF8": "1"}
    ran = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8"
    )
    assert ran.returncode == 0, ran.stderr
    assert ran.stdout.startswith(str(tmp_path / "site"))
    assert "crunchzap/drop-assault" in ran.stdout
    assert "runs in Python" not in ran.stderr
    assert "<svg" in (tmp_path / "page.html").read_text(encoding="utf-8")
