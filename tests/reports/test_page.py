import re
import runpy
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from hier_summ.reports import charts, render
from hier_summ.summary import Sentence, Summary, Topic
from hier_summ.transcript import Transcript, Utterance

SCREENSHOT = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "screenshot.py"))
COUNT = 3000
TRANSCRIPT = Transcript(
    tuple(
        Utterance(f"Remark {index} " + "and so on " * (index % 20), f"Speaker {index // 2 % 200}", index, index + 1)
        for index in range(COUNT)
    )
)
MINUTES = Summary(
    TRANSCRIPT,
    (
        Sentence("[Speaker 5: Shall we?] We will.", "decisions", (10, 12, 2900), "Speaker 6"),
        Sentence("A late point.", evidence=(2501,), speaker="Speaker 50", quote="A point, um, late."),
    ),
    (Topic("early", 0, 1999), Topic("late", 2000, COUNT - 1)),
)
IN_VIEW = """
const box = arguments[0].getBoundingClientRect();
return arguments[0].contains(document.elementFromPoint(box.left + box.width / 2, box.top + 5));
"""


@pytest.fixture(scope="module")
def browser():
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("needs chromium and chromedriver")
    with SCREENSHOT["open_browser"]() as driver:
        yield driver


@pytest.fixture
def show(browser, tmp_path):
    """Open a summary's page, and return a function that finds elements on it."""

    def open_page(summary, width=1200):
        path = tmp_path / "page.html"
        path.write_text(render(summary, "html"), encoding="utf-8")
        SCREENSHOT["resize"](browser, width, 800)
        browser.get(path.as_uri())
        return lambda selector: browser.find_elements(By.CSS_SELECTOR, selector)

    yield open_page
    assert browser.get_log("browser") == []


def current(browser):
    """The index of the utterance that the page points at, which must be in view."""
    row = browser.find_element(By.CSS_SELECTOR, ".current")
    assert browser.execute_script(IN_VIEW, row)
    return int(row.get_attribute("id")[1:])


@pytest.mark.parametrize("width", [1200, 380])
def test_a_click_shows_the_evidence(browser, show, width):
    find = show(MINUTES, width)
    find("li")[0].click()
    assert [row.get_attribute("id") for row in find(".evidence")] == ["u10", "u12", "u2900"]
    assert current(browser) == 12
    find("#next")[0].click()
    assert current(browser) == 2900
    assert find("#status")[0].text == "Evidence 3 of 3"
    find("#close")[0].click()
    find("li")[1].click()
    assert (current(browser), len(find(".evidence"))) == (2501, 1)
    assert "Speaker 50" in find(".current")[0].text
    assert find("q")[0].text == "A point, um, late."
    assert browser.execute_script(IN_VIEW, find("li")[1])
    assert browser.execute_script("return document.documentElement.scrollWidth") <= width


def test_the_keyboard_does_the_same(browser, show):
    find = show(MINUTES)
    for keys, expected in [("j", 12), ("p", 10), ("j", 2501), ("k", 12)]:
        ActionChains(browser).send_keys(keys).perform()
        assert current(browser) == expected
    ActionChains(browser).send_keys(Keys.ESCAPE).perform()
    assert not find(".evidence")
    ActionChains(browser).send_keys(Keys.ENTER).perform()
    assert current(browser) == 12


def test_the_timeline_leads_to_the_transcript(browser, show):
    find = show(MINUTES)
    assert len(find(".lane")) == 6
    assert "195 others" in find("#timeline")[0].text
    find(".topics a")[1].click()
    assert current(browser) == 2000
    find(".lane")[0].click()
    assert current(browser) == pytest.approx(COUNT / 2, abs=10)


def test_the_attention_map_leads_to_the_utterance_under_the_pointer(browser, show):
    attention = tuple(float(index == 7) for index in range(COUNT))
    find = show(Summary(TRANSCRIPT, (Sentence("They met.", evidence=(7,), attention=attention),)))
    find("#attention a")[0].click()
    assert current(browser) == 7
    find("#attention svg")[0].click()
    assert current(browser) == pytest.approx(COUNT / 2, abs=20)


def test_markup_stays_text(browser, show):
    text = """</title></script><img src=x onerror="document.title=1"> '{{ 7*7 }}' &amp; <!--"""
    sentence = Sentence(text, text, (0,), text, text, text, quote=text, attention=(1.0,))
    find = show(Summary(Transcript((Utterance(text, text),), text), (sentence,), (Topic(text, 0, 0),), (text,)))
    assert (browser.title, len(find("img")), len(find("script"))) == (f"Minutes: {text}", 0, 1)
    assert [find(selector)[0].text for selector in (".words", ".notice", "#u0 b")] == [text] * 3
    assert find(".topics a")[0].get_attribute("title") == f"{text} (utterance 1)"


def test_the_page_refers_to_nothing_outside():
    page = render(MINUTES, "html")
    assert not re.search(r'src=|url\(|@import|href="(?!#)', page)
    assert 'id="attention"' not in page


def test_the_timeline_goes_by_time_or_else_by_words():
    timed = (Utterance("a b c", "A", 10, 12), Utterance("d", "B", 15, 20))
    assert charts.spans(Transcript(timed)) == [(0, 200), (500, 1000)]
    assert charts.spans(Transcript((timed[0], replace(timed[1], start=None)))) == [(0, 750), (750, 1000)]
    lanes = charts.speaker_lanes(Transcript(timed), charts.spans(Transcript(timed)))
    assert [(lane.share, lane.path) for lane in lanes] == [(0.75, "M0 0h200v1h-200z"), (0.25, "M500 0h500v1h-500z")]


def test_one_strong_utterance_among_many_still_shows_in_the_map():
    assert charts.attention_shades([float(index == 25_010) for index in range(50_000)]) == [(1, "M500 0h1v1h-1z")]
    assert charts.attention_shades([0.2, 0.8]) == [(0.25, "M0 0h500v1h-500z"), (1, "M500 0h500v1h-500z")]
    assert charts.attention_shades([0.0, 0.0]) == []
