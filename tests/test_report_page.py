"""Drives the HTML report in headless Chromium. No test may leave a console message or ask the network for anything."""

import html
import json
import shutil

import pytest
from harness import Pyxc
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

SOURCE = '''
from cython cimport floating


def scale(floating[::1] values, floating factor):
    """Multiplies in place,
    for each item."""
    cdef Py_ssize_t i
    for i in range(values.shape[0]):
        values[i] *= factor


def total(double[:, ::1] grid):
    result = None
    result = 0.0
    for row in range(grid.shape[0]):
        for column in range(grid.shape[1]):
            result += grid[row, column]
    return result


def greet(log, double größe):
    log.append(("😀 </script><!-- <img src=x onerror=alert(1)> {{data}} &amp;", größe))
'''


def line_of(text):
    return next(number for number, line in enumerate(SOURCE.split("\n")) if text in line)


class Page:
    def __init__(self, driver):
        self.driver = driver
        self.opened = set()

    def open(self, path, fragment=""):
        self.opened.add(path.as_uri())
        self.driver.get("about:blank")
        self.driver.get(path.as_uri() + fragment)

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def one(self, selector):
        (found,) = self.all(selector)
        return found

    def text(self, selector):
        return self.one(selector).get_property("textContent")

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def value(self, expression):
        return self.driver.execute_script("return " + expression)

    def is_in_window(self, selector):
        box = self.value(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")
        return box["top"] >= 0 and box["bottom"] <= self.value("innerHeight")

    def emulate(self, width=1280, scheme="light"):
        metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def requests(self):
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        sent = [each["params"]["request"]["url"] for each in events if each["method"] == "Network.requestWillBeSent"]
        return {address for address in sent if not address.startswith(("data:", "about:"))}


@pytest.fixture(scope="module")
def driver():
    chromium, chromedriver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and chromedriver):
        pytest.skip("needs chromium and chromium-driver, which scripts/setup installs on Debian")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    # Chromium's sandbox does not start as root or in most containers. Without names, it cannot call home.
    for flag in ("--headless=new", "--no-sandbox", "--disable-dev-shm-usage", "--host-resolver-rules=MAP * ~NOTFOUND"):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(chromedriver)) as started:
        started.get("about:blank")
        started.get_log("performance")
        yield started


@pytest.fixture
def page(driver):
    page = Page(driver)
    page.emulate()
    yield page
    messages, requests = driver.get_log("browser"), page.requests()
    assert messages == []
    assert requests == page.opened


@pytest.fixture(scope="module")
def report(program, python, tmp_path_factory):
    pyxc = Pyxc(program, python, tmp_path_factory.mktemp("page"))
    source = pyxc.write("<b>&folder/m.pyx", SOURCE)
    optimised = {"CFLAGS": "", "CXXFLAGS": ""}
    pyxc("annotate", source, **optimised)
    pyxc("annotate", source, "--format", "json", "-o", source.with_suffix(".json"), **optimised)
    return source.with_suffix(".html")


def test_a_click_opens_a_line_with_its_costs_and_its_code(page, report):
    page.open(report)
    number = line_of("result +=")
    row = page.one(f"#L{number}")
    assert "heat3" in row.get_attribute("class") and "Python call" in row.text
    assert page.all(".panel") == []
    row.click()
    assert row.get_attribute("aria-expanded") == "true"
    assert "Python object" in page.text(f"#L{number} + .panel")
    recorded = json.loads(report.with_suffix(".json").read_text())["lines"][number - 1]["code"]
    shown = [each.get_property("textContent") for each in page.all(".panel .generated pre")]
    assert recorded and [piece.split() for piece in shown] == [piece.split() for piece in recorded]
    row.click()
    assert page.all(".panel") == []


def test_a_suggestion_shows_its_edit_and_leads_to_its_line(page, report):
    page.open(report)
    first = json.loads(report.with_suffix(".json").read_text())["suggestions"][0]
    card = "#suggestions .suggestion:first-child"
    assert first["cause"].replace("`", "") in page.text(card)
    added = page.value(f"[...document.querySelectorAll('{card} ins')].map((each) => each.textContent).join()")
    assert first["edits"] and all(word in added for edit in first["edits"] for word in edit["text"].split())
    page.one(f"{card} a").click()
    row = f"#L{first['line']}"
    assert page.value("location.hash") == row
    assert page.driver.switch_to.active_element == page.one(row)
    assert page.is_in_window(row)
    assert page.text(f"{row} + .panel .change") == page.text(f"{card} .change")


def test_choosing_an_instance_changes_types_and_code(page, report):
    number = line_of("*= factor")
    page.open(report, f"#L{number}")
    seen = {}
    for label in ("double", "float"):
        chooser = Select(page.one(".block > .instances select"))
        chooser.select_by_index(next(index for index, each in enumerate(chooser.options) if label in each.text))
        assert label in Select(page.one(".panel select")).first_selected_option.text
        ActionChains(page.driver).move_to_element(page.all(f"#L{number} .name")[-1]).perform()
        assert page.one("#tip").text == f"factor: {label}"
        seen[label] = page.text(".panel .generated")
    assert seen["double"] != seen["float"]

    page.open(report, f"#L{number}:2")
    assert page.text(".panel .generated") == seen["double"]


def test_a_kernel_opens_on_its_compiled_instance_with_its_device_code(page, pyxc):
    kernel = """
        from numba import cuda

        @cuda.jit("(float64[::1],)")
        def halve(a):
            for i in range(cuda.grid(1), len(a), cuda.gridsize(1)):
                a[i] *= 0.5
    """
    pyxc("annotate", pyxc.write("m.py", kernel))
    page.open(pyxc.folder / "m.html", "#L6")
    assert page.all(".line.heat2") == []
    assert "0.5" in page.text("[aria-label='Device code']")
    Select(page.one(".panel select")).select_by_visible_text("Python objects")
    assert page.all("#L6.heat2") and page.all("[aria-label='Device code']") == []


def test_a_loop_shows_its_verdict(page, report):
    page.open(report)
    assert page.one(f"#L{line_of('for i in')} .pill.yes").text == "vectorised"
    inner = page.one(f"#L{line_of('for column in')}")
    assert "not vectorised" in inner.text
    inner.click()
    assert "Python" in page.all(".panel dd")[0].text


def test_the_keyboard_reaches_everything(page, report):
    page.open(report)
    for _ in range(20):
        page.press(Keys.TAB)
        if page.value("document.activeElement.id") == "L1":
            break
    number = line_of("*= factor")
    page.press(Keys.DOWN * number, Keys.UP, Keys.ENTER)
    assert page.all(f"#L{number} + .panel")
    page.press(Keys.RIGHT)
    assert page.one("#tip").text == "values: float[::1]"
    page.press("i", Keys.RIGHT)
    assert page.one("#tip").text == "values: double[::1]"
    page.press(Keys.ESCAPE)
    assert not page.one("#tip").is_displayed() and page.all(".panel")
    page.press(Keys.ESCAPE)
    assert page.all(".panel") == []
    page.press(Keys.END, "p")
    assert page.value("document.activeElement.id") == f"L{line_of('result +=')}"
    page.press("1")
    assert page.all(".panel .suggestion")
    page.press("?")
    assert page.one("#keys").is_displayed()


def test_source_is_highlighted_and_stays_text(page, report):
    page.open(report, f"#L{line_of('log.append')}")
    assert [each.get_property("textContent") for each in page.all(".line > code")] == SOURCE.split("\n")[1:-1]
    assert page.text(".path").endswith("<b>&folder/m.pyx")
    assert page.all("img, .path *") == []
    assert [each.text for each in page.all(f"#L{line_of('log.append')} .name")] == ["log", "größe"]
    assert [each.text for each in page.all(f"#L{line_of('for i in')} .keyword")] == ["for", "in"]
    assert page.text(f"#L{line_of('for each item')} .string") == '    for each item."""'


def test_light_and_dark_follow_the_system_until_the_button_is_pressed(page, report):
    def is_dark():
        colour = page.value("getComputedStyle(document.body).backgroundColor")
        assert colour.startswith("rgb(")
        return int(colour[4:].split(",")[0]) < 128

    page.open(report)
    assert not is_dark()
    page.emulate(scheme="dark")
    assert is_dark()
    page.one("#theme").click()
    assert not is_dark()


def test_nothing_is_wider_than_a_phone(page, report):
    page.emulate(width=360)
    page.open(report, f"#L{line_of('result +=')}")
    edges = "[...document.querySelectorAll('main *, nav *')].map((each) => each.getBoundingClientRect().right)"
    assert page.value(f"Math.max(...{edges})") <= 360


def test_it_works_in_the_sandboxed_frame_of_a_notebook(page, report, tmp_path):
    inner = report.read_text().replace("<style>", '<base href="about:srcdoc"><style>', 1)
    outer = tmp_path / "notebook.html"
    frame = f'<iframe sandbox="allow-scripts" width="900" height="700" srcdoc="{html.escape(inner)}"></iframe>'
    outer.write_text('<!DOCTYPE html><meta charset="utf-8"><link rel="icon" href="data:,">' + frame)
    page.open(outer)
    page.driver.switch_to.frame(0)
    page.all("#suggestions a")[0].click()
    assert page.all(".panel .suggestion")
    page.driver.switch_to.default_content()


def test_an_index_leads_to_each_module_and_back(page, pyxc):
    pyxc.write("kit/__init__.py", "")
    pyxc.write("kit/inner/__init__.py", "size = 1\n")
    pyxc.write("kit/inner/sums.pyx", SOURCE.split("\n\n\n")[2] + "\n")
    pyxc.write("run.txt", "total (kit/inner/sums.pyx:6) 3\nmain (run.py:1) 1\n")
    pyxc("annotate", "kit", "-o", "out #1", "--profile", "run.txt")
    out = pyxc.folder / "out #1"
    page.open(out / "index.html")
    assert page.text("h1") == "kit"
    assert [each.text for each in page.all("#modules a")] == ["kit.inner.sums", "kit", "kit.inner"]
    assert page.all("#modules .share")[0].text == "75%"

    page.opened |= {(out / "kit/inner/sums.html").as_uri(), (out / "kit/__init__.html").as_uri()}
    page.all("#suggestions a")[0].click()
    WebDriverWait(page.driver, 60).until(lambda _: page.all(".panel .suggestion"))
    assert page.text("#L6 .share") == "75%"
    assert page.text("#ranking") == "ranked by measured time"
    assert "result += grid" in page.text(".hottest")
    page.one("#up").click()
    page.all("#modules a")[1].click()
    page.press("j", "n", Keys.ENTER)
    assert page.text("h1") == "kit" and page.all(".line") == []


def test_a_module_of_ten_thousand_lines_is_small_and_is_dressed_only_where_it_is_seen(page, pyxc):
    function = """
        def tally_{0}(items, weights, limit={0}):
            counts = {{}}
            for index, item in enumerate(items):
                if item.kind == "k{0}" and weights[index] > limit:
                    counts[item.name] = counts.get(item.name, 0) + weights[index] * {0}
                elif len(item.parts) > {0}:
                    counts.update(zip(item.parts, weights[index:]))
            ranked = sorted(counts.items(), reverse=True)
            return [f"{{name}}: {{count}}" for name, count in ranked if count]
    """.rstrip(" ")
    source = pyxc.write("long.py", "".join(function.format(number) for number in range(1001)))
    pyxc("annotate", source, PYXC_VERIFY="")
    assert source.with_suffix(".html").stat().st_size < 5_000_000
    page.open(source.with_suffix(".html"), "#L9995")
    assert page.value("document.querySelectorAll('.line').length") > 10_000
    assert page.is_in_window("#L9995")
    assert page.all("#L9995 + .panel .generated")
    assert page.value("document.querySelectorAll('.line[tabindex]').length") < 500
