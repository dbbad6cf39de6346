"""The library's page of an answer, as the output of a notebook's cell."""

import re

# Three times, to outweigh the notebook's own rules for headings and tables.
_SCOPE = ".onehp.onehp.onehp"
# What the notebook has styled starts afresh. In an SVG that would undo the drawing.
_RESET = "& :where(:not(svg, svg *, style)) { all: revert; }"
# MathJax would take the text between two dollar signs for a formula.
_CLASSES = "onehp tex2jax_ignore mathjax_ignore"


def in_a_cell(page: str) -> str:
    """Its styles hold only inside it. The library has escaped all users' text, so each tag here is its own."""
    style = page.partition("<style>")[2].partition("</style>")[0]
    body = page.partition("<body>")[2].partition("</body>")[0]
    nested_style = re.sub(r"(?m)^(\s*)(:root|body) \{", r"\1& {", style)
    compact = "& { width: 100%; border-radius: 12px; } main { padding: 16px; } h1 { font-size: 24px; }"
    return f'<div class="{_CLASSES}"><style>{_SCOPE} {{ {_RESET} {nested_style} {compact} }}</style>{body}</div>'
