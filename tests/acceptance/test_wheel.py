import subprocess
import sys
import zipfile

from rig.cluster import ROOT

PACKAGES = ("wordswarm", "storage", "workers", "api", "cli")


def test_a_wheel_holds_every_file_of_the_packages_and_runs_by_itself(wordswarm, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (path,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(path) as wheel:
        names = set(wheel.namelist())
        wheel.extractall(tmp_path / "site")
    files = (file for name in PACKAGES for file in (ROOT / name).rglob("*") if file.is_file())
    sources = {
        file.relative_to(ROOT).as_posix() for file in files if "__pycache__" not in file.parts
    }
    assert {name for name in names if ".dist-info/" not in name} == sources
    assert {name.rpartition("/")[2] for name in names} >= {"LICENSE", "SCOWL-NOTICE"}

    unpacked = {"PYTHONPATH": str(tmp_path / "site")}
    assert wordswarm.json("ladder", "cold", "warm", **unpacked)["length"] == 5
    assert "up to date" in wordswarm("migrate", **unpacked).stdout
