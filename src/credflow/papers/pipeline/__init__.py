"""What the Snakemake rules and their scripts rest on: settings, cache paths, code hashes and provenance."""
