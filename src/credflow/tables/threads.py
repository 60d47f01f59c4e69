"""Process blocks of a table on several cores. Arrow and NumPy release the interpreter's lock while they work."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

MOST_THREADS = 4

Block = TypeVar("Block")
Result = TypeVar("Result")


def in_threads(function: Callable[[Block], Result], blocks: Iterable[Block]) -> Iterator[Result]:
    """Yield `function` of each block, in order. Unlike an executor's `map`, this holds only a few at once."""
    threads, blocks = min(pa.cpu_count(), MOST_THREADS), iter(blocks)
    for block in blocks:  # Most inputs have only one block, and start no thread.
        yield function(block)
        break
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for block in blocks:
            pending.append(pool.submit(function, block))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
