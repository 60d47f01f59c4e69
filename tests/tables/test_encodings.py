import pytest

from credflow.errors import InputError
from credflow.tables import EncodingError, read_table

NAMES = {
    "cp1251": ["Иван Петров", "Ольга", "Наталья Смирнова"],
    "gb18030": ["王伟", "杨丽华", "陈静"],
    "cp949": ["김민준", "이서연", "박지훈"],
    "cp932": ["佐藤さくら", "田中", "山田花子"],
    "cp1252": ["José", "Müller", "Françoise", "Zoë", "à é"],
    "mac_roman": ["Björk", "José", "Müller", "Åsa"],
    "cp850": ["Björk", "José", "Müller"],
    "cp1250": ["Łódź", "Wałęsa", "Małgorzata", "Michał Dąbrowski", "Paweł Jabłoński"],
    "cp1253": ["Γιώργος", "Μαρία", "Ελένη"],
}


def table_of(users):
    return "".join(f"{user},peony: mites\n" for user in ["user", *users])


def read_users(path, **options):
    return read_table(path, ["user"], **options)["user"].tolist()


@pytest.mark.parametrize("encoding", NAMES)
def test_names_are_read_right_or_the_option_is_named(encoding, saved):
    names = NAMES[encoding]
    for plain, foreign in [*((1, [name]) for name in names), (1, names * 20), (20_000, names)]:
        users = ["ann"] * plain + foreign
        path = saved(table_of(users).encode(encoding))
        assert read_users(path, encoding=encoding) == users
        try:
            assert read_users(path) == users
        except EncodingError as error:
            assert f"line {plain + 2}:" in str(error) and "--encoding" in str(error)


def test_text_is_read_where_the_detector_is_confident(saved):
    users = ["この植物の葉には小さな虫がたくさんついていましたが、水で洗うといなくなりました。" * 3] * 5
    assert read_users(saved("\n".join(["user", *users]).encode("cp932"))) == users


def test_a_stray_line_does_not_garble_utf8(saved):
    content = table_of(["José", "Müller", "Zoë"]).encode() + "Renée,x\n".encode("cp1252")
    with pytest.raises(EncodingError, match="line 5: this is not UTF-8"):
        read_users(saved(content))


def test_a_given_code_page_spares_the_files_that_are_unicode(saved):
    for unicode in ("utf-8", "utf-8-sig", "utf-16"):
        assert read_users(saved(table_of(["Łódź"]).encode(unicode)), encoding="cp1250") == ["Łódź"]
    assert read_users(saved(table_of(["谢"]).encode("gb18030")), encoding="gb18030") == ["谢"]
    with pytest.raises(InputError, match="no text encoding named 'western'"):
        read_users(saved(table_of(["ann"])), encoding="western")


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
def test_a_lossy_reading_keeps_ascii_cells_whatever_the_other_bytes(start, saved):
    content = start + b"user,text\nann,\x81\x8d\xff\nbo,\xc3\xa9 \x90\n"
    assert read_users(saved(content), lossy=True) == ["ann", "bo"]
