# Real corpora, downloaded into data_dir unless they are already there.
run: public
claims: [book, weather, snopes, healthboards, polls, perception]
articles: dang-ignat
other_draws: 6  # the certified method is a quarter of this run's time
