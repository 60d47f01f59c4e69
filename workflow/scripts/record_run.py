from job import settings

from credflow.papers.provenance import write_record

claims = {
    f"claims: {name}": path
    for name, path in zip(snakemake.params.corpora, snakemake.input.claims, strict=True)
}
write_record(settings, {**claims, "articles": snakemake.input.articles}, snakemake.output[0])
