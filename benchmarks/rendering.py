"""How long 200 statements take to render, over 200 snapshots of 200 KB each.

    python -m benchmarks.rendering

The briefing is invented, so no data folder is needed. Exits 1 if the target is missed.
"""

import sys
from statistics import median
from time import perf_counter

from benchmarks.support.extreme_briefings import crowded
from briefwire.export.html import render_html
from briefwire.export.markdown import render_markdown
from briefwire.schemas.briefing import Briefing

TARGET_SECONDS = 0.3
REPEATS = 9


def seconds_to_render(briefing: Briefing) -> float:
    start = perf_counter()
    render_html(briefing)
    render_markdown(briefing)
    return perf_counter() - start


def main() -> int:
    briefing = crowded(snapshot_lines=2_650)
    first = seconds_to_render(briefing)
    later = median(seconds_to_render(briefing) for _ in range(REPEATS))
    megabytes = sum(len(source.text) for source in briefing.sources) / 1e6
    print(f"{len(briefing.statements)} statements over {megabytes:.0f} MB of snapshots")
    print(f"HTML and Markdown, first time (compiles the templates): {first:.3f} s")
    print(f"HTML and Markdown, median of the next {REPEATS}: {later:.3f} s")
    print(f"size of the HTML: {len(render_html(briefing).encode()) / 1e3:.0f} KB")
    return int(max(first, later) >= TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
