import json
from pathlib import Path

from job import settings

from credflow.papers.credibility.findings import as_printed
from credflow.papers.credibility.trials import open_bench

Path(snakemake.output[0]).write_text(json.dumps(as_printed(open_bench(snakemake.input.corpus), **settings)))
