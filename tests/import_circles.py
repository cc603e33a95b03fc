"""Fails if any modules import each other in a circle, even for types alone. `make lint` runs it.

import-linter compares folders with each other, and so misses a circle through a package's own `__init__.py`.
"""

import sys
from graphlib import CycleError, TopologicalSorter

import grimp

if __name__ == "__main__":
    graph = grimp.build_graph("bot", "cogs", "db", cache_dir=None)
    try:
        TopologicalSorter({one: graph.find_modules_that_directly_import(one) for one in graph.modules}).prepare()
    except CycleError as circle:
        sys.exit("These modules import each other in a circle: " + " -> ".join(circle.args[1]))
    print(f"No import circles among {len(graph.modules)} modules.")
