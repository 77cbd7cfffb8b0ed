"""An xdist scheduler that sends all of a task's items to one worker, in order."""

from collections import deque
from collections.abc import Sequence, Set
from typing import Any

import pytest

from curator.files import some

Node = Any

QUEUED_SECONDS = 0.25
"""Work to keep waiting at each worker, so that it never waits for the controller."""


class TaskScheduler:
    """`--dist load`, for which a task's probes count as one test, since they share their work."""

    def __init__(self, config: pytest.Config, workers: int, tasks: Set[tuple[str, str]]) -> None:
        """`tasks` holds each task's pool, as node ids write it, and its id."""
        self.config = config  # Other plugins read it, as xdist's own schedulers have it.
        self.tasks = tasks
        self.pools = {pool for pool, _ in tasks}
        self.expected_nodes = workers
        self.collections: dict[Node, Sequence[str]] = {}
        self.collection: Sequence[str] | None = None
        self.waiting: deque[list[int]] = deque()
        self.assigned: dict[Node, deque[int]] = {}
        self.mean_seconds = 0.0

    @property
    def nodes(self) -> list[Node]:
        return list(self.assigned)

    @property
    def collection_is_completed(self) -> bool:
        return len(self.collections) >= self.expected_nodes

    @property
    def tests_finished(self) -> bool:
        # A worker starts its last item only once it is told to shut down.
        return (
            self.collection_is_completed
            and not self.waiting
            and all(len(items) < 2 for items in self.assigned.values())
        )

    @property
    def has_pending(self) -> bool:
        return bool(self.waiting) or any(self.assigned.values())

    def add_node(self, node: Node) -> None:
        self.assigned[node] = deque()

    def add_node_collection(self, node: Node, collection: Sequence[str], *_: object) -> None:
        first = next(iter(self.collections), node)
        expected = self.collections.get(first, collection)
        if collection != expected:
            difference = some(sorted({*collection} ^ {*expected})) or "the order of the items"
            raise pytest.UsageError(
                f"workers {first.gateway.id} and {node.gateway.id} collected different items, so "
                f"the tasks changed or differ between machines: {difference}"
            )
        self.collections[node] = expected

    def schedule(self) -> None:
        if self.collection is None:
            self.collection = next(iter(self.collections.values()))
            groups: dict[str, list[int]] = {}
            for index, nodeid in enumerate(self.collection):
                groups.setdefault(self._group(nodeid), []).append(index)
            self.waiting.extend(groups.values())
        for least in (1, 2):
            for node in self.nodes:
                self._top_up(node, least)

    def mark_test_complete(self, node: Node, item_index: int, duration: float = 0) -> None:
        assigned = self.assigned[node]
        assigned.remove(item_index)
        self.mean_seconds += (duration - self.mean_seconds) / 64 if self.mean_seconds else duration
        # Only a deep pool is worth queueing ahead in: the last tasks must be shared out evenly.
        deep = len(self.waiting) > 8 * len(self.assigned) and self.mean_seconds > 0
        self._top_up(node, max(2, min(256, QUEUED_SECONDS / self.mean_seconds)) if deep else 2)

    def mark_test_pending(self, item: str) -> None:
        assert self.collection is not None
        self.waiting.appendleft([self.collection.index(item)])
        self.schedule()

    def remove_node(self, node: Node) -> str | None:
        """Hand a dead node's items to others, and return the one that it died in."""
        unfinished = self.assigned.pop(node)
        if not unfinished or self.collection is None:
            return None
        crashed = self.collection[unfinished.popleft()]
        if unfinished:
            self.waiting.appendleft(list(unfinished))
        self.schedule()
        return crashed

    def _top_up(self, node: Node, least: float) -> None:
        if node.shutting_down or node not in self.collections:
            return
        assigned = self.assigned[node]
        while self.waiting and len(assigned) < least:
            group = self.waiting.popleft()
            assigned.extend(group)
            node.send_runtest_some(group)
        if len(assigned) < 2 and not self.waiting:
            node.shutdown()

    def _group(self, nodeid: str) -> str:
        """The task in `pool::check[task-probe]`. Both names may hold hyphens."""
        pool, _, name = nodeid.partition("::")
        task = name.partition("[")[2][:-1]
        if pool not in self.pools:
            return nodeid
        while (pool, task) not in self.tasks and "-" in task:
            task = task.rpartition("-")[0]
        return f"{pool}::{task}"
