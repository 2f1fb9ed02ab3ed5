"""Read the exercises that mark themselves, and write each as an ordinary exercise."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import yaml
from mkdocs.exceptions import PluginError

from scripts.website.examples import FENCE
from scripts.website.fields import JINJA

# In the exercise's standard errors. Slow code may get only three runs, and those can
# show a mistake that is this far from the answer.
APART = 3
ASSIGNED = re.compile(r"^(\w+) (?:=|<-) ", re.MULTILINE)


@dataclass(frozen=True)
class Language:
    """What every exercise's code in a language starts with, and its gap to fill."""

    tab: str
    opening: str
    gap: str

    def program(self, given: str, body: str) -> str:
        """Put a whole program together."""
        start = f"{self.opening}{given}".rstrip()
        return f"{start}\n\n{body}\nprint(estimate)"


LANGUAGES = {
    "python": Language(
        "NumPy",
        "import numpy as np\n\nrng = np.random.default_rng(1)\n",
        "# Your simulation goes here.\nestimate = None",
    ),
    "r": Language(
        "R", "set.seed(1)\n", "# Your simulation goes here.\nestimate <- NULL"
    ),
}


@dataclass(frozen=True)
class Mistake:
    """The range that a known mistake gives, why, and the edit that makes it."""

    name: str
    low: float
    high: float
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
    answer: float
    se: float
    mistakes: list[Mistake]
    starters: dict[str, str]
    solutions: dict[str, str]
    noisy: str = ""
    budget: int | None = None
    reports_se: bool = False

    @classmethod
    def of(cls, declared: dict[str, Any]) -> "Turn":
        """Read a declaration, and refuse one whose answers could be confused."""
        starters, solutions = {}, {}
        for key, language in LANGUAGES.items():
            code = declared.pop(key)
            given, solution = code["given"].rstrip(), code["solution"].rstrip()
            kept = _without_overridden(given, solution)
            starters[key] = language.program(given, language.gap)
            solutions[key] = language.program(kept, solution)
        answers = {key: _ends(x) for key, x in declared.pop("answers").items()}
        declared["answer"], declared["se"] = answers["right"][0], float(declared["se"])
        declared["mistakes"] = [
            Mistake(
                x["answer"],
                *answers[x["answer"]],
                x["reason"],
                {k: x[k] for k in LANGUAGES},
            )
            for x in declared["mistakes"]
        ]
        turn = cls(**declared, starters=starters, solutions=solutions)
        if not re.fullmatch(r"[a-z0-9-]+", turn.name):
            raise ValueError("its name may hold only a to z, digits and hyphens")
        for x in turn.mistakes:
            if max(turn.answer - x.low, x.high - turn.answer) <= APART * turn.se:
                raise ValueError(f"`se` is too large to tell {x.name} from the answer")
        return turn

    def marking(self) -> str:
        """Write what docs/assets/js/runner/marking.mjs needs, as JSON."""
        known = {x: getattr(self, x) for x in ("name", "answer", "se", "budget")}
        mistakes = [[x.low, x.high] for x in self.mistakes]
        return json.dumps(known | {"reportsSe": self.reports_se, "mistakes": mistakes})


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


def _without_overridden(given: str, solution: str) -> str:
    """Drop each given line that sets a name which the solution sets for itself."""
    names = ASSIGNED.findall(solution)
    lines = given.splitlines()
    return "\n".join(x for x in lines if not set(ASSIGNED.findall(x)) & set(names))


def _is_turn(match: re.Match[str]) -> bool:
    return match["language"] == "yaml turn"


def _ends(answer: float | str | list[float | str]) -> tuple[float, float]:
    pair = answer if isinstance(answer, list) else [answer, answer]
    # The last digits of an integral can vary from one machine to the next.
    low, high = sorted(float(f"{float(x):.9g}") for x in pair)
    return low, high
