"""The lists that repeat parts of pyproject.toml agree with it."""

import tomllib
from pathlib import Path

import yaml
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
GROUPS = [
    PYPROJECT["project"]["dependencies"],
    *PYPROJECT["project"]["optional-dependencies"].values(),
]
BOUNDS = {one.name: one.specifier for group in GROUPS for one in map(Requirement, group)}


def test_the_lock_pins_every_dependency_within_its_bounds():
    lines = (ROOT / "requirements.lock").read_text("utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    bounds = {name.lower().replace("_", "-"): bound for name, bound in BOUNDS.items()}
    assert bounds.keys() - {pin.name for pin in pins} == {"pairclust"}
    for pin in pins:
        (exact,) = pin.specifier
        assert pin.name not in bounds or exact.version in bounds[pin.name], pin


def test_the_conda_environment_has_the_same_bounds():
    *conda, from_pip = yaml.safe_load((ROOT / "envs/pairclust.yaml").read_text())["dependencies"]
    for line in conda + from_pip["pip"]:
        if line.split()[0] not in ("python", "pip"):
            one = Requirement(line.replace("-base", ""))
            assert one.specifier == BOUNDS[one.name], line


def test_the_wheel_ships_every_data_table():
    shipped = PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    assert {f"data/{file.name}" for file in ROOT.glob("data/*.csv")} <= shipped.keys()
