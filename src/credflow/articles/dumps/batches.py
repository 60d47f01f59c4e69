"""Read a corpus in bounded memory. Threads decompress its parts, and processes work on batches of pages."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, TypeVar

from joblib import Parallel, delayed

from credflow.articles.dumps.pages import Page
from credflow.articles.dumps.sources import Part

BATCH_BYTES = 2 << 20
_PAGE_OVERHEAD_BYTES = 200
_BATCHES_PER_WORKER = 16
PART_SHIFT = 40
"""A page's position is its part's number, shifted left by this many bits, plus its index within the part."""

Result = TypeVar("Result")
OnPages = Callable[[int], None]
"""A callback that receives the number of pages in each batch as it is read."""


@dataclass(frozen=True)
class Batch:
    position: int
    """The position of the first page. Positions give the order of the corpus, in whatever order batches arrive."""
    pages: list[Page]


def _part_batches(index: int, part: Part) -> Iterator[Batch]:
    batch, size = Batch(index << PART_SHIFT, []), 0
    for page in part.pages():
        batch.pages.append(page)
        size += len(page.text) + _PAGE_OVERHEAD_BYTES
        if size >= BATCH_BYTES:
            yield batch
            batch, size = Batch(batch.position + len(batch.pages), []), 0
    if batch.pages:
        yield batch


def read_batches(parts: dict[int, Part], workers: int, on_pages: OnPages | None = None) -> Iterator[Batch]:
    """Yield every page of the numbered parts once, reading up to `workers` parts at a time."""
    streams = [_part_batches(index, part) for index, part in parts.items()]
    lanes = [chain.from_iterable(streams[lane::workers]) for lane in range(min(workers, len(parts)))]
    with ExitStack() as stack:
        # Each lane of parts has its own thread, because an XML parser must stay on one thread.
        readers = [(stack.enter_context(ThreadPoolExecutor(1)), lane) for lane in lanes]
        pending = [(thread, lane, thread.submit(next, lane, None)) for thread, lane in readers]
        while pending:
            thread, lane, future = pending.pop(0)
            if batch := future.result():
                pending.append((thread, lane, thread.submit(next, lane, None)))
                if on_pages:
                    on_pages(len(batch.pages))
                yield batch


def map_bounded(
    work: Callable[..., Result], tasks: Iterable[tuple[Any, ...]], workers: int
) -> Iterator[Result]:
    """Yield `work(*task)` for each task in order, working at most a few batches ahead of the caller."""
    calls = (delayed(work)(*task) for task in tasks)
    # The first task runs in this process, so a tiny corpus starts no worker and workers find the kernels compiled.
    yield from Parallel(1)(islice(calls, 1))
    with Parallel(workers, batch_size=1, max_nbytes=None) as parallel:
        for first in calls:
            yield from parallel(chain([first], islice(calls, _BATCHES_PER_WORKER * workers)))
