"""The topic page in Chromium."""

from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.web.samples import HOUR, Source, a_story_with_a_lull, five_days, result, topic

MARKUP = "</script><!--<script>alert(1)</script><img src=x onerror=alert(2)> &amp; \"'{{7*7}}"


def search(page, query):
    page.get_by_role("searchbox").fill(query)
    page.keyboard.press("Enter")
    return page.locator(".found b")


def test_the_front_page_shows_today_so_far_and_then_earlier_days(show):
    page = show(Source(five_days()))
    expect(page.locator("h1")).to_contain_text("Today so far")
    expect(page.locator(".summary")).to_contain_text("Provisional, as of 12:00")
    labels = ["Marathon record", "Ash cloud", "北京 地震", "Volcano erupts", "Café Straße"]
    expect(page.locator(".topic h2")).to_have_text(labels)
    card = page.locator(".topic").nth(1)
    for fact in ("Continuing since 3 Mar", "25 posts", "1.5 expected", "24 authors", "7 copies", "event Ash"):
        expect(card).to_contain_text(fact)
    expect(card).to_contain_text("strength 1,234")
    expect(page.locator(".kicker").nth(3)).to_have_text("New story")
    expect(card.get_by_text("Three")).to_be_hidden()
    card.get_by_text("1 more post").click()
    expect(card.get_by_text("Three")).to_be_visible()


def test_a_story_has_a_link_of_its_own_and_rises_and_fades(show):
    page = show(Source(five_days()))
    page.locator(".timeline").get_by_text("Volcano erupts").click()
    expect(page.locator("h1")).to_have_text("Volcano erupts")
    page.reload()
    expect(page).to_have_title("Volcano erupts · streamd")
    expect(page.locator(".topic h2")).to_have_text(["Ash cloud", "Volcano erupts"])
    heights = page.locator("figure path").evaluate(
        """path => [0, 1, 2, 3, 4].map(day => [...Array(100).keys()]
            .filter(y => path.isPointInFill(new DOMPoint(day + 0.5, y + 0.5))).length)"""
    )
    assert heights == [0, 0, 95, 48, 0]


def test_search_finds_words_and_concepts_whatever_their_case_or_accents(show):
    page = show(Source(five_days()))
    for query, labels in {
        "ASH": ["Volcano erupts"],
        "cafe strasse": ["Café Straße"],
        "race": ["Marathon record"],
        "volcano marathon": [],
        "地震": ["北京 地震"],
        ".*": [],
    }.items():
        found = search(page, query)
        expect(page.locator("#total")).to_have_text(str(len(labels)))
        expect(found).to_have_text(labels)
    page.get_by_role("link", name="Latest").click()
    page.locator(".concepts a", has_text="place").click()
    expect(page.locator(".found b")).to_have_text(["Café Straße"])


def test_the_keyboard_reaches_slices_stories_and_search(show):
    page = show(Source(five_days()))
    for key, heading in (("ArrowLeft", "Tuesday 4"), ("ArrowLeft", "Monday 3"), ("ArrowRight", "Tuesday 4")):
        page.keyboard.press(key)
        expect(page).to_have_title(f"{heading} March 2025 · streamd")
    page.keyboard.press("/")
    page.keyboard.type("marathon\n")
    expect(page).to_have_title("Stories · streamd")
    for _ in range(10):
        page.keyboard.press("Tab")
        if page.locator(".found a:focus").count():
            break
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Marathon record")


def test_slices_without_topics_say_why(show):
    page = show(Source(five_days()))
    page.get_by_role("link", name="Calendar").click()
    page.get_by_role("link", name="1", exact=True).click()
    expect(page.locator(".quiet")).to_contain_text("needs 3 earlier days with posts, and had 2")
    page.locator(".volume a").nth(1).click()
    expect(page.locator(".quiet")).to_contain_text("Nothing out of the ordinary")
    page.goto(page.url.replace("2025", "2024"))
    expect(page.locator("h1")).to_have_text("Not found")


def test_strangers_text_stays_text(show):
    hostile = topic(
        MARKUP, f"a/b?c#{MARKUP}", concept=MARKUP, texts=[MARKUP, "pay \u202egnp.exe\x00 \u2067now"]
    )
    page = show(Source([result(0, hostile)]))
    expect(page.locator(".topic h2")).to_have_text(MARKUP)
    assert page.locator("blockquote").all_text_contents() == [MARKUP, "pay gnp.exe now"]
    page.locator(".topic h2 a").click()
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(search(page, MARKUP)).to_have_text([MARKUP])
    expect(page.get_by_role("searchbox")).to_have_value(MARKUP)
    assert page.locator("script:not([data-name]), img").count() == 1


def test_examples_may_lack_their_text_or_be_missing(show):
    page = show(Source([result(0, topic("Ids only", texts=[None]), topic("Deleted", texts=[]))]))
    expect(page.locator(".topic")).to_have_count(2)
    expect(page.locator(".examples li > span")).to_have_text(["Post post-0"])


def test_no_view_is_wider_than_a_phone(show):
    long = topic("W" * 150, concept="c" * 150, posts=1_234_567, texts=["x" * 2000, "مرحبا بالعالم"])
    page = show(Source([*five_days(), result(5, long)]), viewport={"width": 320, "height": 640})
    for link, title in (
        ("Calendar", "Calendar"),
        ("Stories", "Stories"),
        ("W" * 150, "W" * 150),
        ("Latest", "Thursday 6 March 2025"),
    ):
        page.get_by_role("link", name=link).first.click()
        expect(page).to_have_title(f"{title} · streamd")
        assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_the_two_slices_of_a_repeated_hour_are_told_apart(show):
    start = datetime(2025, 11, 2, 5, tzinfo=UTC)
    results = [result(hour, length=HOUR, start=start) for hour in range(2)]
    page = show(Source(results), {"slice.length": "1h", "slice.timezone": "America/New_York"})
    expect(page.locator("h1")).to_have_text("Sunday 2 November 2025, 01:00–02:00 EST")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("h1")).to_have_text("Sunday 2 November 2025, 01:00–01:00 EDT")


def test_a_long_list_is_cut_and_search_reaches_the_rest(show):
    page = show(Source([result(day, topic(f"Subject n{day:03}")) for day in range(120)]))
    expect(page.locator(".ridges li:visible")).to_have_count(8)
    expect(search(page, "subject")).to_have_count(100)
    expect(page.locator("#cut")).to_be_visible()
    expect(search(page, "n000")).to_have_text(["Subject n000"])
    expect(page.locator("#cut")).to_be_hidden()


def test_no_results_make_a_page_too(show):
    expect(show(Source([])).locator(".message")).to_contain_text("posts")


def test_the_newest_topics_show_without_scripts(show):
    page = show(Source(five_days()), java_script_enabled=False)
    expect(page.locator(".topic h2").first).to_have_text("Marathon record")


def test_an_open_page_follows_the_daemon_and_keeps_the_readers_place(visit, serve):
    source = Source([result(0, topic("Flood", texts=["One", "Two", "Three", "Regretted"]))])
    page = visit(serve, source)
    page.clock.install()
    page.reload()
    page.locator(".topic summary").click()
    expect(page.get_by_text("Regretted")).to_be_visible()

    source.held = [result(0, topic("Flood"))]
    page.clock.fast_forward(15_000)
    expect(page.get_by_text("Regretted")).to_have_count(0)
    expect(page.get_by_text("Three")).to_be_visible()
    expect(page.locator(".topic summary")).to_be_focused()

    page.context.set_offline(True)
    page.clock.fast_forward(15_000)
    expect(page.get_by_role("alert")).to_contain_text("not answering")


def test_a_story_shows_its_lulls_and_leads_to_related_stories_both_ways(show):
    page = show(Source(a_story_with_a_lull()))

    page.locator(".ridges a", has_text="Judge nominated").click()
    expect(page.locator(".summary")).to_contain_text("142 more over 2 days without a topic")
    expect(page.locator(".ridge title")).to_have_text(
        ["2 Mar: 400 posts", "3 Mar: 112 posts, no topic", "5 Mar: 250 posts", "6 Mar: 30 posts, no topic"]
    )
    page.locator(".related a").click()
    expect(page.locator("h1")).to_have_text("Court packing")
    page.locator(".related a").click()
    expect(page.locator("h1")).to_have_text("Judge nominated")
