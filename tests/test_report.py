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
        if tag == "summary":
            self.shades[self.tags[-1][1]["id"]] = dict(attributes)["class"]
        self.tags.append((tag, dict(attributes)))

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
    assert page.shades["L5"] == "row"
    assert page.shades["L6"].startswith("row p")


def test_html_keeps_text_as_text_and_needs_nothing_from_outside(pyxc):
    source = pyxc.write("<img src=x>/m.pyx", SOURCE)
    for _ in range(2):
        pyxc("build", "--annotate", source)
    page = Page(source.with_suffix(".html"))
    assert source.read_text(encoding="utf-8").splitlines()[5] in page.text
    assert "<img src=x>" in page.text
    assert not {"script", "img"} & {tag for tag, _ in page.tags}
    assert all(attributes.get("href", "#").startswith(("#", "data:")) for _, attributes in page.tags)
