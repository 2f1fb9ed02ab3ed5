"""Print the lowest versions that pyproject.toml allows, as constraints for pip."""

import tomllib

from scripts.freshness import ROOT

if __name__ == "__main__":
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    for wanted in project["dependencies"] + extras["fast"] + extras["dask"]:
        print(wanted.replace("[distributed]", "").replace(">=", "=="))
