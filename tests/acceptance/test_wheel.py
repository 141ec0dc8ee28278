import subprocess
import sys
import zipfile

from rig.cluster import ROOT

PACKAGES = [ROOT / "wordswarm", *ROOT.glob("*/wordswarm_*")]


def test_a_wheel_holds_every_file_of_the_packages_and_runs_by_itself(wordswarm, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (path,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(path) as wheel:
        names = set(wheel.namelist())
        wheel.extractall(tmp_path / "site")
    sources = {
        file.relative_to(package.parent).as_posix()
        for package in PACKAGES
        for file in package.rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    assert {name for name in names if ".dist-info/" not in name} == sources
    assert {name.rpartition("/")[2] for name in names} >= {"LICENSE", "SCOWL-NOTICE"}
    assert all(name.startswith("wordswarm") for name in names)

    unpacked = {"PYTHONPATH": str(tmp_path / "site")}
    assert wordswarm.json("ladder", "cold", "warm", **unpacked)["length"] == 5
    assert "up to date" in wordswarm("migrate", **unpacked).stdout


def test_an_install_hides_no_package_of_an_app(tmp_path):
    """This install is editable, which puts the whole checkout on the path."""
    folders = [path.name for path in ROOT.glob("[a-z]*/") if not path.name.startswith("wordswarm")]
    assert {"api", "cli", "storage", "workers"} <= set(folders)
    for folder in folders:
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "users.py").touch()
    program = "import wordswarm_api.app, " + ", ".join(f"{folder}.users" for folder in folders)
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
