"""The bus that carries events, and its stand-in within one process."""

import threading
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

POLL_SECONDS = 1  # kafka-python can fail to join its group when polled more briefly


@dataclass(eq=False)
class Delivery:
    key: bytes
    value: bytes
    done: threading.Event = field(default_factory=threading.Event)  # set by the receiver
    lost: threading.Event = field(default_factory=threading.Event)  # another receiver has it now


class Subscription(Protocol):
    """One member of a topic's group. Whatever it does not mark as done is delivered again."""

    def poll(self, *, paused: bool = False) -> list[Delivery]:
        """Commit what is done, and wait briefly for more. Call it without a break, even paused."""

    def close(self) -> None: ...


class Bus(Protocol):
    """Delivers each event at least once, those of one key in order. An outage raises."""

    def send(self, topic: str, events: Iterable[tuple[bytes, bytes]]) -> None:
        """Return once every pair of key and value is safe."""

    def subscribe(self, topic: str) -> Subscription: ...

    def lag(self, topic: str) -> int:
        """How many events are not yet committed."""

    def close(self) -> None: ...


class _Topic:
    def __init__(self) -> None:
        self.waiting: deque[Delivery] = deque()
        self.uncommitted = 0
        self.changed = threading.Condition()


class MemoryBus:
    """Events die with the process. That is safe: the coordinator asks again for what it lacks."""

    def __init__(self) -> None:
        self._topics: dict[str, _Topic] = defaultdict(_Topic)
        self._lock = threading.Lock()

    def send(self, topic: str, events: Iterable[tuple[bytes, bytes]]) -> None:
        queue = self._topic(topic)
        with queue.changed:
            for key, value in events:
                queue.waiting.append(Delivery(key, value))
                queue.uncommitted += 1
            queue.changed.notify_all()

    def subscribe(self, topic: str) -> Subscription:
        return _MemorySubscription(self._topic(topic))

    def lag(self, topic: str) -> int:
        return self._topic(topic).uncommitted

    def close(self) -> None:
        self._topics.clear()

    def _topic(self, name: str) -> _Topic:
        with self._lock:
            return self._topics[name]


class _MemorySubscription:
    def __init__(self, topic: _Topic) -> None:
        self._topic = topic
        self._held: list[Delivery] = []

    def poll(self, *, paused: bool = False) -> list[Delivery]:
        with self._topic.changed:
            self._commit()
            if not self._topic.changed.wait_for(
                lambda: not paused and self._topic.waiting, POLL_SECONDS
            ):
                return []
            deliveries = list(self._topic.waiting)
            self._topic.waiting.clear()
            self._held += deliveries
            return deliveries

    def close(self) -> None:
        with self._topic.changed:
            self._commit()
            self._topic.waiting.extendleft(Delivery(d.key, d.value) for d in reversed(self._held))
            self._topic.changed.notify_all()

    def _commit(self) -> None:
        held = [delivery for delivery in self._held if not delivery.done.is_set()]
        self._topic.uncommitted -= len(self._held) - len(held)
        self._held = held
