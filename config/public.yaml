# Real corpora, downloaded into data_dir unless they are already there.
run: public
claims: [book, weather, snopes, healthboards, polls, perception]
articles: dang-ignat
