"""Makes a failing program smaller. A build costs more than a function in it, so many edits are tried at once."""

import ast

CANDIDATES_A_BUILD = 40


def contents(statement):
    return [each for field in ("body", "orelse", "finalbody") for each in getattr(statement, field, [])]


def edits_of(tree):
    """Gives (what is saved, the number of a node, the numbers of the nodes that take its place), best first."""
    nodes = list(ast.walk(tree))
    numbers = {id(node): number for number, node in enumerate(nodes)}
    sizes = {id(node): sum(1 for _ in ast.walk(node)) for node in nodes}
    edits = []
    for node in nodes:
        if isinstance(node, ast.stmt):
            options = [[]] + ([contents(node), node.body] if hasattr(node, "body") and node not in tree.body else [])
        elif isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            options = [[each] for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
        else:
            continue
        for kept in options:
            saved = sizes[id(node)] - sum(sizes[id(each)] for each in kept)
            edits.append((saved, numbers[id(node)], tuple(numbers[id(each)] for each in kept)))
    return sorted(set(edits), reverse=True)


def edited(source, edits):
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    replacements = {id(nodes[number]): [nodes[each] for each in kept] for _, number, kept in reversed(edits)}

    class Editor(ast.NodeTransformer):
        def visit(self, node):
            if id(node) not in replacements:
                node = self.generic_visit(node)
                if getattr(node, "body", None) == []:
                    node.body = [ast.Pass()]
                return node
            results = [self.visit(each) for each in replacements[id(node)]]
            if isinstance(node, ast.expr):
                return results[0]
            return [each for result in results for each in (result if isinstance(result, list) else [result])]

    return ast.unparse(Editor().visit(tree)) + "\n"


def shrink(source, failing):
    """`failing` takes sources, and says of each whether it still fails in the same way."""
    source = edited(source, [])
    tried = 0
    while batch := edits_of(ast.parse(source))[tried : tried + CANDIDATES_A_BUILD]:
        candidates = [edited(source, [each]) for each in batch]
        verdicts = failing(candidates)
        good = [edit for edit, text, fails in zip(batch, candidates, verdicts, strict=True) if fails and text != source]
        tried += len(batch) - len(good)
        if good:
            # Edits that fail apart mostly fail together.
            combined = [edited(source, good[: count + 1]) for count in range(len(good))]
            still = [text for text, fails in zip(combined[1:], failing(combined[1:]), strict=True) if fails]
            source = min([combined[0], *still], key=len)
            tried = 0 if len(still) == len(good) - 1 else tried // 2
    return source
