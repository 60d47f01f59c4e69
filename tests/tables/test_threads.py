import itertools

import pytest

from credflow.tables.threads import MOST_THREADS, in_threads


@pytest.mark.parametrize("count", [0, 1, 2, 200])
def test_results_keep_the_order_of_the_blocks(count):
    def uneven(number):
        return number, sum(range(number % 7 * 3000))

    assert list(in_threads(uneven, range(count))) == list(map(uneven, range(count)))


def test_only_a_few_blocks_are_read_ahead():
    blocks = itertools.count()
    assert list(itertools.islice(in_threads(str, blocks), 20)) == list(map(str, range(20)))
    assert next(blocks) <= 20 + MOST_THREADS


def test_an_error_comes_in_its_turn():
    results = in_threads(lambda number: 6 // (3 - number), range(9))
    assert list(itertools.islice(results, 3)) == [2, 3, 6]
    with pytest.raises(ZeroDivisionError):
        next(results)
