"""The bot's Prometheus metrics."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("fantan_requests", "Commands and clicks", ["outcome"], registry=registry)
        self.seconds = Histogram(
            "fantan_request_seconds",
            "Time to handle a command or click",
            buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 3),
            registry=registry,
        )
        self.in_flight = Gauge("fantan_work_in_flight", "Requests and deliveries under way", registry=registry)
        self.failed_calls = Counter("fantan_failed_calls", "Failed calls to Discord", ["kind"], registry=registry)
        self.games = Counter("fantan_games_ended", "Games that ended", ["ending"], registry=registry)
