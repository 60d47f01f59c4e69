import hashlib

import pytest

from credflow import InputError
from credflow.papers.credibility.corpora import load_corpus, public

BOOK = {
    "book.txt": b'shop\t0201853949\tT\tKnuth, Donald E.\r\nstall\t9780201853940\t"T\tdonald knuth\r\n'
    b"cart\t0201853949\tT\tAnon\r\nvan\t0201853949\tT\tNot Available\r\nvan\t1111111111\tU\tSomeone\r\n",
    "book_silver.txt": b"9780201853940\tdonald e knuth\n",
}


@pytest.fixture
def served(loopback, tmp_path, monkeypatch):
    """A folder on a loopback server, standing in for the book corpus's addresses."""
    folder, address = loopback
    rows = ["path\tsha256\turl"]
    for name, content in BOOK.items():
        (folder / name).write_bytes(content)
        rows.append(f"claims/book/{name}\t{hashlib.sha256(content).hexdigest()}\t{address}/{name}")
    (tmp_path / "sources.tsv").write_text("\n".join(rows))
    monkeypatch.setattr(public, "SOURCES", tmp_path / "sources.tsv")
    return folder


def test_a_corpus_is_downloaded_once_and_read(served, tmp_path):
    corpus = load_corpus("book", tmp_path / "data")
    assert corpus.labels.to_dict() == {"020185394: donald knuth": True, "020185394: anon": False}
    assert len(corpus.mentions) == 4
    (served / "book.txt").unlink()
    assert load_corpus("book", tmp_path / "data").mentions.equals(corpus.mentions)


@pytest.mark.parametrize("truncated", [False, True])
def test_a_failed_download_names_the_file_the_address_and_the_place(served, tmp_path, truncated):
    (served / "book.txt").unlink()
    if truncated:
        (served / "book.txt").write_bytes(BOOK["book.txt"][:40])
    with pytest.raises(InputError, match=r"book\.txt from http://127.*save it as .*claims/book/book\.txt"):
        load_corpus("book", tmp_path / "data")
    assert not any((tmp_path / "data/claims/book").iterdir())


def test_a_damaged_local_file_is_refused_and_left_alone(served, tmp_path):
    local = tmp_path / "data/claims/book/book.txt"
    local.parent.mkdir(parents=True)
    local.write_text("edited")
    with pytest.raises(InputError, match="damaged"):
        load_corpus("book", tmp_path / "data")
    assert local.read_text() == "edited"


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("book", [877, 33_179, 5_447, 5_447, 1_220]),
        ("weather", [16, 71_512, 137_839, 128_905, 24_725]),
        ("snopes", [12_236, 29_242, 4_341, 4_341, 1_164]),
    ],
)
def test_real_corpora_have_their_documented_counts(shared_data, name, counts):
    corpus = load_corpus(name, shared_data)
    found = [
        *corpus.mentions[["user", "post", "statement"]].nunique(),
        len(corpus.labels),
        corpus.labels.sum(),
    ]
    assert found == counts


def test_the_people_on_drugs_layout(tmp_path):
    tables = {
        "Author-Details.tsv": "ann\tfemale\tZ\xfcrich\t1,200\tSenior\t3\t9\tnull\n"
        "bob\tnull\tnull\t4\tJunior\t1\t3\t2\n",
        "Author-Doc-Review.tsv": 'ann\t10\t"Grim: fever, cough and a rash\n'
        "bob\t11\tcoma but no fever\nbob\t12\tfever\n",
        "Author-Drug-Docs.tsv": "ann\tAlphex\t[10, 99]\nbob\talphex\t[11]\nbob\tgammol\t[12]\n",
        "Expert-Drug-SideEffects.tsv": "alphex, alfa\tRare\t[Fever]\t[]\nalphex, alfa\tOverdose\t[Coma]\t[]\n"
        "betol, alphex\tMore Common\t[Rash]\t[]\nbetol\tNot Known\t[Cough]\t[]\n",
        "Affective-Features.tsv": "gloom\tgrim, bleak\ngloom\tdire\n",
    }
    for name, content in tables.items():
        (tmp_path / name).write_text(content, encoding="latin-1")
    corpus = load_corpus(str(tmp_path))
    labels = {"alphex: fever": True, "alphex: rash": True, "alphex: cough": False, "alphex: coma": False}
    assert corpus.labels.to_dict() == labels
    assert set(corpus.mentions["statement"]) == {*labels, "gammol: fever"}
    assert corpus.users["posts"].tolist() == [1200, 4]
    assert corpus.posts.set_index("post")["affect"].to_dict() == pytest.approx({"0": 1 / 6, "1": 0, "2": 0})
    (tmp_path / "Author-Details.tsv").unlink()
    with pytest.raises(InputError, match="lacks Author-Details"):
        load_corpus(str(tmp_path))


def test_a_folder_of_own_tables(tmp_path):
    (tmp_path / "Mentions.csv").write_text("User;Statement\nann;007\nbob;007\nbob;NA\n")
    with pytest.raises(InputError, match="no labels table"):
        load_corpus(str(tmp_path))
    (tmp_path / "labels.tsv").write_text("statement\tlabel\n007\tYes\nNA\t?\n")
    (tmp_path / "users.csv").write_text("user,thanks\nann,2\nbob,5\n")
    corpus = load_corpus(str(tmp_path))
    assert corpus.labels.to_dict() == {"007": True, "NA": False}
    assert corpus.users["thanks"].tolist() == [2, 5]
