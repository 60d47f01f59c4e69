# The flaw paper's protocol at its own size, on your English Wikipedia dump:
#   snakemake flaws --cores 8 --configfile config/wikipedia.yaml --config articles=FOLDER
run: wikipedia
articles: data/enwiki  # a folder with the pages-articles*.xml-p*.bz2 files of one dump
# More than the protocol uses, since near-copies and namesakes are then left out.
tagged_per_flaw: 1500
untagged: 60000
flaws_per_job: 1
