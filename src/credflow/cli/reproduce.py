"""`credflow reproduce`: the Snakemake workflow, from wherever the package is installed."""

import os
import subprocess
import sys
from pathlib import Path

import typer

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the workflow inside the package; a checkout has it at the top.
PROJECT = PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parents[1]
SHIPPED = ("config/paper.yaml", "config/public.yaml", "config/wikipedia.yaml", "profiles/slurm")


def _located(argument: str) -> str:
    option, equals, value = argument.rpartition("=")
    if value in SHIPPED and not Path(value).exists():
        return f"{option}{equals}{PROJECT / value}"
    return argument


def reproduce(context: typer.Context) -> None:
    """Reproduce both papers into ./results. Every argument goes to Snakemake.

    config/paper.yaml, public.yaml, wikipedia.yaml and profiles/slurm name the shipped files, unless you have your own.

    Example: credflow reproduce table1 --cores 2 --configfile config/public.yaml
    """
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(PROJECT / "Snakefile")]
    if not any(argument.startswith(("--profile", "--executor")) for argument in context.args):
        command += ["--cores", "all"]  # the user's own --cores comes later and wins
    command += map(_located, context.args)
    if sys.platform == "win32":
        # There, exec would split arguments at spaces and return at once, without Snakemake's exit code.
        raise typer.Exit(subprocess.call(command))
    os.execv(sys.executable, command)
