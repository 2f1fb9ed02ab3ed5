"""Write a formula on one line of plain text, with the brackets that keep it true."""

import re
from html.entities import html5
from xml.etree.ElementTree import Element, fromstring

# These bind less tightly than a division, so a fraction beside one needs no brackets.
LOOSE = set("=≠≈<>≤≥∈→∼∝+−±")  # noqa: RUF001
OPENING, CLOSING = LOOSE | set("([{,;"), LOOSE | set(")]},;.")
RAISED = str.maketrans("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
ACCENTS = {  # as a name, and as a mark that combines with one letter
    **dict.fromkeys("ˆ\u0302", ("hat", "\u0302")),  # noqa: RUF001
    **dict.fromkeys("¯‾\u0332", ("bar", "\u0304")),
    **dict.fromkeys("~˜\u0303", ("tilde", "\u0303")),  # noqa: RUF001
}
INVISIBLE = dict.fromkeys([*range(0x2061, 0x2065), 0xFE00])


def flatten(mathml: str) -> str:
    """Turn MathML into text, such as ``√(θ(1 − θ)/m)``."""
    xml = re.sub(r"&(\w+;)", lambda name: f"&#{ord(html5[name[1]])};", mathml)
    return _tidy(_text(fromstring(xml)))


def _text(node: Element) -> str:
    if node.tag in ("math", "mrow", "mstyle", "mpadded", "mtd"):
        return _row(list(node))
    parts = [_tidy(_text(child)) for child in node]
    match node.tag, parts:
        case "mi" | "mn" | "mtext", _:
            return node.text or ""
        case "mo", _:
            symbol = (node.text or "").translate(INVISIBLE)
            return " " if not symbol and "lspace" in node.attrib else symbol
        case "mspace" | "mphantom", _:
            return " " if "width" in node.attrib else ""
        case "mfrac", [n, k] if node.get("linethickness") == "0":
            return f"{n} choose {k}"
        case "mfrac", [above, below]:
            is_product = not re.search(r"[ /+−]", re.sub(r"\([^()]*\)", "", above))
            is_one = re.fullmatch(r"\w[²³]|√(\w|\([^()]*\))", below)
            above = above if is_product else _group(above)
            return f"{above}/{below if is_one else _group(below)}"
        case "msqrt", _:
            return f"√{_group(_tidy(_row(list(node))))} "
        case "mroot", [base, degree]:
            return f"{_group(base)}^(1/{_group(degree)})"
        case "mover", [base, mark] if mark in ACCENTS:
            name, combining = ACCENTS[mark]
            return base + combining if len(base) == 1 else f"{name}({base})"
        case "msub" | "munder", [base, below]:
            return f"{_base(node, base)}_{_script(below)} "
        case "msup" | "mover", [base, above]:
            return _base(node, base) + _power(above)
        case "msubsup" | "munderover", [base, below, above]:
            return f"{_base(node, base)}_{_script(below)}{_power(above)} "
        case "mtr", _:
            return (" " if parts[-1][:1] in LOOSE else ", ").join(filter(None, parts))
        case "mtable", [first, *rest]:
            return first + "".join(
                f"{' ' if x[:1] in LOOSE else '; '}{x}" for x in rest
            )
    raise ValueError(f"<{node.tag}> has no plain-text form, which search needs.")


def _row(nodes: list[Element]) -> str:
    pieces = [(_bare(node), text) for node in nodes if (text := _text(node))]
    line = ""
    for i, (node, text) in enumerate(pieces):
        before = line.rstrip()[-1:] or "("
        after = "".join(text for _, text in pieces[i + 1 :]).lstrip()[:1] or ")"
        if node.tag == "mfrac" and not (before in OPENING and after in CLOSING):
            text = f"({text})"
        elif node.tag == "mo":
            is_sign = text in "+−±" and before in OPENING
            if text in LOOSE | {"×", "·", "⋅"} and not is_sign:
                text = f" {text} "
            elif text in (",", ";") and node.get("rspace") != "0":
                text += " "
        line += text
    return line


def _bare(node: Element) -> Element:
    """Look through wrappers that hold one thing."""
    is_wrapper = node.tag in ("mrow", "mstyle") and len(node) == 1
    return _bare(node[0]) if is_wrapper else node


def _group(text: str) -> str:
    """Bracket all but a number, a letter, and what one pair of brackets holds."""
    return (
        text
        if re.fullmatch(r"[\d.,]+|.[\u0300-\u036f]?|\([^()]*\)", text)
        else f"({text})"
    )


def _base(node: Element, text: str) -> str:
    """Bracket a base of which a script would seem to take only the end."""
    first = _bare(node[0])
    is_sum = first.tag == "mrow" and " " in text and text[-1] not in ")]}|"
    return _group(text) if is_sum or first.tag in ("mfrac", "msqrt", "msup") else text


def _script(text: str) -> str:
    return _group(re.sub(r" ([=+−]) ", r"\1", text))


def _power(text: str) -> str:
    if re.fullmatch(r"−?\d+|′+", text):  # noqa: RUF001
        return text.translate(RAISED)
    return f"^{_script(text)} "


def _tidy(text: str) -> str:
    return re.sub(r" (?=[)\]},;/]|\.$)", "", " ".join(text.split()))
