"""Expands templates of source text at random.

In a template, `$name` stands for an expression of that sort. Alone on a line, `$block` stands for statements, `$body`
for those of a loop, and `$inner` for those of a nested function.
"""

import re
import textwrap
from dataclasses import dataclass

JUMPS = ["if $test: break", "if $test: continue"]


def choices(text):
    return [each.strip() for each in re.split(r"[;\n]", text) if each.strip()]


def paragraphs(text):
    return textwrap.dedent(text).strip().split("\n\n")


@dataclass
class Sort:
    """Templates, parted by semicolons or lines. Expansion ends in the leaves."""

    leaves: str
    forms: str = ""


@dataclass
class Grammar:
    sorts: dict
    simple: list
    compound: list


class Writer:
    """Each program keeps to a part of the grammar, so that what is rare in the whole meets itself often."""

    def __init__(self, grammar, rng):
        self.rng = rng
        share = rng.choice([0.15, 0.3, 1])

        def some(templates):
            return [each for each in templates if rng.random() < share] or templates

        self.leaves = {name: choices(sort.leaves) for name, sort in grammar.sorts.items()}
        self.forms = {name: some(choices(sort.forms)) for name, sort in grammar.sorts.items()}
        self.simple, self.compound = some(grammar.simple), some(grammar.compound)

    def expression(self, sort, depth):
        is_leaf = depth <= 0 or not self.forms[sort] or self.rng.random() < 0.2
        return self.line(self.rng.choice((self.leaves if is_leaf else self.forms)[sort]), depth - 1)

    def line(self, template, depth):
        return re.sub(r"\$(\w+)", lambda hole: self.expression(hole[1], depth), template)

    def statement(self, depth, in_loop):
        chance = self.rng.random()
        templates = self.compound if depth > 0 and chance < 0.45 else self.simple
        return self.text(self.rng.choice(JUMPS if in_loop and chance > 0.9 else templates), depth - 1, in_loop)

    def text(self, template, depth, in_loop=False):
        lines = []
        for line in template.splitlines():
            word = line.strip()
            if word in ("$block", "$body", "$inner"):
                may_jump = word == "$body" or (word == "$block" and in_loop)
                block = "".join(self.statement(depth, may_jump) for _ in range(self.rng.choice([1, 1, 2])))
                lines.append(textwrap.indent(block, line.removesuffix(word)))
            else:
                lines.append(self.line(line, self.rng.choice([1, 2, 2])) + "\n")
        return "".join(lines)
