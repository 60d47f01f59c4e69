import re
import subprocess
import sys
import tomllib
from pathlib import Path

import yaml

PROJECT = Path(__file__).parents[1]
PACKAGE = PROJECT / "src/credflow"
# As in docs/architecture.md: a part may import only from earlier layers.
LAYERS = [
    {"kernels"},
    {"errors"},
    {"downloads", "tables"},
    {"articles", "certification"},
    {"claims"},
    {"flaws", "plots"},
    {"papers", "labelling"},
    {"cli"},
    {"__init__"},
]


def test_imports_follow_the_flow_of_data():
    layer = {part: number for number, parts in enumerate(LAYERS) for part in parts}
    for file in PACKAGE.rglob("*.py"):
        part, source = file.relative_to(PACKAGE).parts[0].removesuffix(".py"), file.read_text("utf-8")
        for imported in set(re.findall(r"(?:from|import) credflow\.(\w+)", source)) - {part}:
            assert layer[imported] < layer[part], f"{file} imports {imported}"
        assert not re.search(r"(?:from|import) snakemake", source)


def test_importing_the_package_and_its_settings_loads_nothing_heavy():
    heavy = "import sys, credflow.papers.config; print({'numpy', 'pandas', 'numba', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", heavy], text=True).strip() == "set()"


def test_the_conda_environment_has_every_dependency_of_the_jobs():
    *conda, pip = yaml.safe_load((PROJECT / "workflow/envs/credflow.yaml").read_text())["dependencies"]
    wanted = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"]
    present = {package.replace("-base", "") for package in [*conda, *pip["pip"]]}
    assert {re.match(r"\w+", package)[0] for package in set(wanted) - present} == {"snakemake", "typer"}
