"""Read the exercises that mark themselves, and write each as an ordinary exercise."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import yaml
from mkdocs.exceptions import PluginError

from scripts.website.examples import FENCE
from scripts.website.fields import JINJA

# Check allows 4 standard errors, so at this distance a mistake all but never passes.
APART = 5

Answer = tuple[float, float]  # an exact value, and a plain run's SE times root m


@dataclass(frozen=True)
class Language:
    """What every exercise's code in a language starts with, and its gap to fill."""

    tab: str
    opening: str
    gap: str


LANGUAGES = {
    "python": Language(
        "NumPy",
        "import numpy as np\n\nrng = np.random.default_rng(1)\n",
        "# Your simulation goes here.\nestimate = None\n",
    ),
    "r": Language(
        "R", "set.seed(1)\n", "# Your simulation goes here.\nestimate <- NULL\n"
    ),
}


@dataclass(frozen=True)
class Mistake:
    """What a known mistake gives, why, and the edit of the solution that makes it."""

    answer: Answer
    reason: str
    edits: dict[str, list[str]]


@dataclass(frozen=True)
class Turn:
    """An exercise, as a `yaml turn` block declares it."""

    name: str
    title: str
    question: str
    hint: str
    explanation: str
    count: str
    least: int
    answer: Answer
    mistakes: list[Mistake]
    starters: dict[str, str]
    solutions: dict[str, str]

    @classmethod
    def of(cls, declared: dict[str, Any]) -> "Turn":
        """Read a declaration, and refuse one whose answers could be confused."""
        starters, solutions = {}, {}
        for key, language in LANGUAGES.items():
            code = declared.pop(key)
            given = f"{language.opening}{code['given'].rstrip()}\n\n"
            starters[key] = f"{given}{language.gap}print(estimate)"
            solutions[key] = f"{given}{code['solution'].rstrip()}\nprint(estimate)"
        declared["answer"] = _answer(declared["answer"])
        declared["mistakes"] = [
            Mistake(_answer(x["answer"]), x["reason"], {k: x[k] for k in LANGUAGES})
            for x in declared["mistakes"]
        ]
        turn = cls(**declared, starters=starters, solutions=solutions)
        if not re.fullmatch(r"[a-z0-9-]+", turn.name):
            raise ValueError("its name may hold only a to z, digits and hyphens")
        answers = [turn.answer, *(mistake.answer for mistake in turn.mistakes)]
        for (a, sd_a), (b, sd_b) in combinations(answers, 2):
            if abs(a - b) <= APART * (sd_a + sd_b) / turn.least**0.5:
                raise ValueError(f"`least` is too few draws to tell {a} from {b}")
        return turn

    def marking(self) -> str:
        """Write what docs/assets/js/marking.mjs needs, as JSON."""
        known = {x: getattr(self, x) for x in ("name", "count", "least", "answer")}
        return json.dumps(known | {"mistakes": [x.answer for x in self.mistakes]})


def declared(markdown: str, page: str) -> list[Turn]:
    """List the exercises of a page whose fields are filled."""
    blocks = [x["code"] for x in FENCE.finditer(markdown) if _is_turn(x)]
    try:
        return [Turn.of(yaml.safe_load(block)) for block in blocks]
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise PluginError(f"Bad exercise in {page}: {error!r}") from None


def check_names(pages: dict[str, str]) -> None:
    """Refuse two exercises with one name, since they would share a student's code."""
    names = Counter(x.name for uri, text in pages.items() for x in declared(text, uri))
    if repeated := [name for name, count in names.items() if count > 1]:
        raise PluginError(f"More than one exercise is named {repeated[0]}.")


def expand(markdown: str, page: str) -> str:
    """Replace each declaration with its exercise."""

    def write(match: re.Match[str]) -> str:
        if not _is_turn(match):
            return match[0]
        [turn] = declared(match[0], page)
        return JINJA.get_template("turn.md.j2").render(turn=turn, languages=LANGUAGES)

    return FENCE.sub(write, markdown)


def _is_turn(match: re.Match[str]) -> bool:
    return match["language"] == "yaml turn"


def _answer(pair: list[float | str]) -> Answer:
    # The last digits of an integral can vary from one machine to the next.
    value, sd = (float(f"{float(x):.9g}") for x in pair)
    return value, sd
