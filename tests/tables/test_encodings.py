import pytest

from credflow.tables import EncodingError, read_table

NAMES = {
    "cp1251": ["Иван Петров", "Ольга", "Наталья Смирнова"],
    "gb18030": ["王伟", "杨丽华", "陈静"],
    "cp949": ["김민준", "이서연", "박지훈"],
    "cp932": ["佐藤さくら", "田中", "山田花子"],
    "cp1252": ["José", "Müller", "Françoise"],
    "cp1250": ["Łódź", "Wałęsa", "Małgorzata", "Michał Dąbrowski", "Paweł Jabłoński"],
    "cp1253": ["Γιώργος", "Μαρία", "Ελένη"],
}


def table_of(users):
    return "".join(f"{user},peony: mites\n" for user in ["user", *users])


def read_users(path, **options):
    return read_table(path, ["user"], **options)["user"].tolist()


@pytest.mark.parametrize("encoding", NAMES)
def test_a_few_names_in_a_long_file_are_read(encoding, saved):
    users = ["same"] * 20_000 + NAMES[encoding]
    assert read_users(saved(table_of(users).encode(encoding))) == users


@pytest.mark.parametrize("encoding", NAMES)
def test_one_name_is_read_or_shown(encoding, saved):
    for name in [*NAMES[encoding], *["Zoë", "Åsa", "à é", "Ñ", "è à çà é È à é où"] * (encoding == "cp1252")]:
        path = saved(table_of(["ann", name]).encode(encoding))
        assert read_users(path, encoding=encoding) == ["ann", name]
        try:
            assert read_users(path) == ["ann", name]
        except EncodingError as error:
            assert "line 3" in str(error) and "--encoding" in str(error)


def test_doubt_shows_the_readings(saved):
    with pytest.raises(EncodingError, match=r"line 3: .*naďve.* in cp1250 or .*naïve.* in cp1252") as caught:
        read_users(saved(table_of(["café au lait", "naïve", "Müller"]).encode("cp1252")))
    assert caught.value.likeliest == "cp1250"


def test_a_stray_line_does_not_garble_utf8(saved):
    content = table_of(["José", "Müller", "Zoë"]).encode() + "Renée,x\n".encode("cp1252")
    with pytest.raises(EncodingError, match="line 5: this is not valid utf-8"):
        read_users(saved(content))


def test_a_given_code_page_spares_the_files_that_are_utf8(saved):
    assert read_users(saved(table_of(["Łódź"])), encoding="cp1250") == ["Łódź"]
    assert read_users(saved(table_of(["谢"]).encode("gb18030")), encoding="gb18030") == ["谢"]
