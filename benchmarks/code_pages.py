"""Count how often tables of names in a legacy encoding are read right, refused or garbled without `encoding`.

The names come from Faker. `ratio` is the share of tables that are not garbled.
"""

import side_by_side  # isort: skip

import random
import tempfile
from collections import Counter
from pathlib import Path

from faker import Faker

from credflow.tables import EncodingError, read_table

LOCALES = {
    "cp1252": "de_DE fr_FR es_ES pt_BR sv_SE da_DK",
    "mac_roman": "de_DE fr_FR es_ES pt_BR sv_SE da_DK",
    "cp850": "de_DE fr_FR",
    "cp1250": "pl_PL cs_CZ hu_HU",
    "cp1251": "ru_RU uk_UA",
    "cp1253": "el_GR",
    "cp1254": "tr_TR",
    "cp1255": "he_IL",
    "cp1256": "ar_AA",
    "cp1257": "lt_LT",
    "cp874": "th_TH",
    "cp932": "ja_JP",
    "gb18030": "zh_CN",
    "cp949": "ko_KR",
    "big5": "zh_TW",
}


def foreign_names(locale, encoding, seed):
    people = Faker(locale)
    people.seed_instance(seed)
    names = {make() for make in (people.name, people.first_name, people.last_name) for _ in range(500)}
    encodable = (name for name in names if name.encode(encoding, "ignore").decode(encoding) == name)
    return sorted(name for name in encodable if not name.isascii() and "," not in name)


def outcome(path, users, encoding):
    path.write_bytes("".join(f"{user},aster: aphids\n" for user in ["user", *users]).encode(encoding))
    try:
        return "right" if read_table(path, ["user"])["user"].tolist() == users else "garbled"
    except EncodingError:
        return "refused"


if __name__ == "__main__":
    options = side_by_side.parser(__doc__)
    options.add_argument("--seed", type=int, default=1)
    seed = options.parse_args().seed
    rng, counts = random.Random(seed), {size: Counter() for size in (1, 10, 100, 3000)}
    with tempfile.TemporaryDirectory() as folder:
        for encoding, locales in LOCALES.items():
            for locale in locales.split():
                names = foreign_names(locale, encoding, seed)
                for size in [*counts] * 10:
                    users = [f"user{number}" for number in range(300)] + rng.choices(names, k=size)
                    rng.shuffle(users)
                    counts[size][outcome(Path(folder, "table.csv"), users, encoding)] += 1
    for size, count in counts.items():
        print(
            f"{size:>4} names: {count['right']} right, {count['refused']} refused, {count['garbled']} garbled"
        )
    total = sum(counts.values(), Counter())
    side_by_side.finish(1 - total["garbled"] / total.total(), **total)
