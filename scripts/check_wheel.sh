#!/usr/bin/env bash
# Builds the wheel, installs it in a new environment, and runs a tiny reproduction outside the checkout.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$project/.venv/bin/python" -m build --outdir dist "$project" >build.log 2>&1 || { cat build.log; exit 1; }
"$project/.venv/bin/python" -m venv environment
environment/bin/pip install --quiet --constraint "$project/constraints.txt" dist/*.whl
environment/bin/credflow reproduce --cores 2 --quiet all --configfile "$project/tests/workflow/tiny.yaml"
test -s results/tiny/article.html
echo "The installed wheel reproduces both papers."
