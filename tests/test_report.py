"""`pyxc annotate`, as HTML and as JSON."""

import json
from html.parser import HTMLParser

SOURCE = """
def total(double[::1] values, log):
    cdef double result = 0
    cdef Py_ssize_t i
    for i in range(values.shape[0]):
        result += values[i]
    log.append("</code><script>alert('é & \\"')</script>")

    return result
"""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.shades, self.text = [], {}, ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        named = dict(attributes)
        if named.get("class", "").startswith("line"):
            self.shades[named["id"]] = named["class"]
        self.tags.append((tag, named))

    def handle_data(self, data):
        self.text += data


def test_json_gives_each_line_its_calls_remarks_and_code(pyxc):
    source = pyxc.write("m.pyx", SOURCE)
    report = json.loads(pyxc("annotate", "m.pyx", "--format", "json").stdout)
    assert (report["version"], report["module"], report["file"]) == (1, "m", "m.pyx")
    lines = {each["line"]: each for each in report["lines"]}
    assert [each["source"] for each in lines.values()] == source.read_text(encoding="utf-8").splitlines()
    assert lines[5]["python_calls"] == []
    assert "+" in "".join(lines[5]["code"])
    assert lines[6]["python_calls"]
    assert any(remark["kind"] == "done" for number in (4, 5) for remark in lines[number]["remarks"])
    assert lines[7]["code"] == []


def test_html_shades_only_the_lines_that_use_objects(pyxc):
    pyxc("annotate", pyxc.write("m.pyx", SOURCE), "-o", "report/m.html")
    page = Page(pyxc.folder / "report/m.html")
    assert page.shades["L5"] == "line"
    assert page.shades["L6"] == "line heat1"


def test_html_keeps_text_as_text_and_needs_nothing_from_outside(pyxc):
    source = pyxc.write("<img src=x>/m.pyx", SOURCE)
    for _ in range(2):
        pyxc("build", "--annotate", source)
    page = Page(source.with_suffix(".html"))
    assert source.read_text(encoding="utf-8").splitlines()[5] in page.text
    assert "<img src=x>" in page.text
    tags = [tag for tag, _ in page.tags]
    assert "img" not in tags and tags.count("script") == 3, "the code, the facts and the page's own script"
    assert not any("src" in attributes for _, attributes in page.tags)
    assert all(attributes.get("href", "#").startswith(("#", "data:")) for _, attributes in page.tags)


def test_a_folder_gets_an_index_that_replaces_no_other_page(pyxc):
    for name in ("kit/__init__.py", "kit/a.py"):
        pyxc.write(name, "x = 1\n")

    def links(index):
        return [each["href"] for tag, each in Page(pyxc.folder / index).tags if tag == "a" and each["href"] != "#top"]

    pyxc("annotate", "kit")
    assert links("kit/index.html") == ["__init__.html", "a.html"]
    pyxc.write("kit/index.py", "x = 1\n")
    pyxc("annotate", "kit")
    assert links("kit/pyxc-index.html") == ["__init__.html", "a.html", "index.html"]
    own = pyxc.write("out/index.html", "mine")
    pyxc("build", "--annotate", "kit", "-o", "out")
    assert own.read_text() == "mine" and links("out/pyxc-index.html")[1] == "kit/a.html"

    pyxc("annotate", "kit", "--format", "json", "-o", "data")
    assert sorted(path.name for path in (pyxc.folder / "data").rglob("*.*")) == [
        "__init__.json",
        "a.json",
        "index.json",
    ]
    assert "give -o a folder" in pyxc("annotate", "kit", "-o", "one.html", expect=1).stderr
