# A killed run resumes with the same command.
rerun-incomplete: true
# Snakemake's lock outlives a killed run. The workflow takes one that the operating system releases.
nolock: true
