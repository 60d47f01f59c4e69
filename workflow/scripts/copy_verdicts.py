from shutil import copyfile

from job import log

for source, copy in zip(snakemake.input, snakemake.output, strict=True):
    log.info("Wrote %s", copyfile(source, copy))
