# Real corpora, downloaded into data_dir unless they are already there.
run: public
claims: [book, weather, snopes]
articles: dang-ignat
