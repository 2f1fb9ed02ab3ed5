"""What a topic module writes to: seeds by name, values, tables, figures and data."""

import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from scripts.typeset import show


@dataclass
class Outputs:
    """One topic's folder. A page reaches whatever is saved as ``<< topic.name >>``."""

    folder: Path
    saved: dict[str, object] = field(default_factory=dict)

    def seed(self, name: str) -> int:
        """Make a seed from a name, so that nobody gets to choose a flattering one."""
        return zlib.crc32(f"{self.folder.name}.{name}".encode())

    def rng(self, name: str) -> np.random.Generator:
        """Make a generator from a name."""
        return np.random.default_rng(self.seed(name))

    def values(self, **values: object) -> None:
        """Save numbers or text, or lists and dicts of them, unrounded."""
        self.saved.update(values)
        self._write("values.json", json.dumps(self.saved, default=lambda x: x.tolist()))

    def table(self, name: str, rows: Any, formats: Iterable[str]) -> None:
        """Save a table in full as CSV, and for the page with a format per column."""
        frame, specs = pd.DataFrame(rows), list(formats)
        # Without the byte-order mark, Excel reads "±" as "Â±".
        path = self.folder / f"{name}.csv"
        frame.to_csv(path, index=False, lineterminator="\n", encoding="utf-8-sig")
        lines = [
            list(frame.columns),
            ["--:" if spec else ":--" for spec in specs],
            *(
                [show(value, spec) for value, spec in zip(row, specs, strict=True)]
                for row in frame.itertuples(index=False)
            ),
        ]
        self._write(f"{name}.md", "\n".join(f"| {' | '.join(x)} |" for x in lines))

    def figure(self, name: str, ax: Axes) -> None:
        """Save the figure that holds `ax`."""
        figure = ax.get_figure(root=True)
        assert figure is not None
        figure.savefig(self.folder / f"{name}.svg", metadata={"Date": None})
        plt.close(figure)

    def data(self, name: str, value: object) -> None:
        """Save JSON for a page's script to fetch."""
        self._write(f"{name}.data.json", json.dumps(value, separators=(",", ":")))

    def _write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text, "utf-8")
