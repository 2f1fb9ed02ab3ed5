"""Run the seeded simulations, and write the site's values, tables and figures.

    python scripts/regenerate.py [topic ...]

Each topic goes to its own folder in build/generated. It is run again only if its
module, the code that it may use, or a library's version has changed.
"""

import argparse
import importlib
import multiprocessing
import os
import re
import shutil
import time
from concurrent.futures import ProcessPoolExecutor

from scripts.freshness import BUILD, ROOT, digest, environment, fingerprint

GENERATED = BUILD / "generated"
TOPICS = ROOT / "scripts" / "topics"


def all_topics() -> list[str]:
    """List the topic modules."""
    return sorted(path.stem for path in TOPICS.glob("[a-z]*.py"))


def stale(topics: list[str]) -> dict[str, str]:
    """Find the topics that must be run, each with the stamp that it will get."""
    shared, found = fingerprint(), {}
    for topic in topics:
        source = (TOPICS / f"{topic}.py").read_text("utf-8")
        pages = re.findall(r'"(docs/[\w/-]+\.md)"', source)  # whose examples it runs
        stamp = digest(shared, source, *((ROOT / x).read_text("utf-8") for x in pages))
        if not (GENERATED / topic / f"{stamp}.stamp").exists():
            found[topic] = stamp
    return found


def make(topic: str, stamp: str) -> str:
    """Run one topic. The stamp comes last, so that half a run is never reused."""
    from scripts.outputs import Outputs  # slow to import, and often not needed

    start, folder = time.perf_counter(), GENERATED / topic
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    out = Outputs(folder)
    out.values()
    importlib.import_module(f"scripts.topics.{topic}").make(out)
    (folder / f"{stamp}.stamp").touch()
    return f"Simulated {topic} in {time.perf_counter() - start:.1f} s"


def main() -> None:
    """Run the stale topics side by side."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", choices=all_topics(), help="default: all")
    todo = stale(parser.parse_args().topics or all_topics())
    os.environ.update(environment())
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        for report in pool.map(make, todo, todo.values()):
            print(report, flush=True)


if __name__ == "__main__":
    main()
