"""The dashboard, in Chromium, against real workers."""

import json
import re
from itertools import pairwise, product
from string import ascii_lowercase
from typing import get_args

from playwright.sync_api import expect

from rig.cluster import Cluster
from tests.acceptance.browser import Tab
from wordswarm.chain.models import Preset, Scoring, Strategy
from wordswarm.runtime.registry import PUZZLES, is_ours, search_of

HTML = "<img src=x onerror=alert(1)>"
TINY = ["cold", "cord", "card", "ward", "warm"]


def started(http, **request):
    return http.post("/v1/jobs", json=request).raise_for_status().json()["id"]


def ended(http, job_id):
    return http.get(f"/v1/jobs/{job_id}", params={"wait": 50}).json()


def shown_words(tab):
    return tab.page.locator(".levels .words li").all_text_contents()


def test_a_ladder_is_submitted_by_keyboard_and_shown_with_its_changed_letters(tab, http):
    tab.open("new")
    tab.page.get_by_role("radio", name="Chain").press("ArrowLeft")
    for word in ("cold", "warm"):
        tab.page.keyboard.press("Tab")
        tab.page.keyboard.type(word)
    tab.page.keyboard.press("Enter")
    tab.expect_state("succeeded")

    result = json.loads(tab.download("JSON"))
    assert result == ended(http, result["job"])["result"]
    words = result["words"]
    assert (words[0], words[-1]) == ("cold", "warm")
    expect(tab.page.locator(".rungs li")).to_have_text(words)
    steps = pairwise(words)
    changed = [new for a, b in steps for old, new in zip(a, b, strict=True) if old != new]
    expect(tab.page.locator(".rungs mark")).to_have_text(changed)
    assert tab.download("Text").split() == words


def test_a_chain_is_watched_cancelled_extended_and_deleted(tab, http):
    tab.fill("Chain", {"Start word": "moon", "Time": "9m"})  # so that it does not rest
    job_id = tab.submit()
    line = tab.page.locator(".plot polyline.best")
    expect(line).not_to_have_attribute("points", line.get_attribute("points"))
    expect(line).to_have_attribute("points", re.compile(r"(\S+ ){3}"))  # two samples or more
    expect(tab.page.get_by_role("button", name="Show all")).to_be_visible()

    tab.button("Cancel").click()
    tab.expect_state("cancelled")
    result = ended(http, job_id)["result"]
    assert float(tab.figure("Score").inner_text().replace(",", "")) == round(result["score"], 2)
    tab.button(f"Show all {len(result['words']):,} words").click()
    assert shown_words(tab) == result["words"] == tab.download("Text").split()
    assert tab.page.locator(".levels mark").count() == len(result["words"]) - 1
    rules = tab.page.locator(".levels .rule").all_text_contents()
    assert [rule.partition(":")[0] for rule in rules] == result["levels"]
    placed = next(new for old, new in zip(*result["words"][9:11], strict=True) if old != new)
    assert rules[1] == f"ban-letter: {placed}"
    shares = http.get(f"/v1/jobs/{job_id}/history").json()["workers"]
    cells = [str(share[name]) for share in shares for name in ("worker", "slices", "retries")]
    expect(tab.page.locator(".shares td:not(:last-child)")).to_have_text(cells)

    tab.button("Extend").click()
    tab.field("More time").fill("soon")
    tab.field("More time").press("Enter")
    expect(tab.error_beside("More time")).to_contain_text("'soon' is not seconds")
    tab.allow("422")
    tab.field("More time").fill("30m")
    tab.field("More time").press("Enter")
    tab.expect_state("running")
    assert http.get(f"/v1/jobs/{job_id}").json()["request"]["time"] == 39 * 60

    tab.open("fleet")
    expect(tab.figure("Workers")).to_have_text("2")
    tab.page.get_by_role("link", name=f"chain {job_id}").first.click()
    tab.button("Cancel").click()
    tab.delete()
    expect(tab.page.get_by_role("heading", name="Jobs")).to_be_visible()
    tab.open(f"jobs/{job_id}")
    expect(tab.page.get_by_role("heading", name="No such job")).to_be_visible()
    tab.allow("404")


def test_a_live_page_keeps_unchanged_levels_the_focus_and_the_scroll_position(tab, http):
    played = "moon, soon, noon, loon, look, book, cook, hook, took, tool"
    job_id = started(http, kind="chain", played=played, strategy="random", time=3600)
    tab.open(f"jobs/{job_id}")
    word = tab.page.locator(".levels .words li").first.element_handle()
    tab.button("Download Text").focus()
    tab.page.evaluate("scrollTo(0, 120)")
    tab.wait_for_refresh(f"{job_id}/history")
    expect(tab.button("Download Text")).to_be_focused()
    assert tab.page.evaluate("scrollY") > 0
    assert word.evaluate("node => node.isConnected")


def test_a_hangman_strategy_is_played_to_its_end(tab, http):
    tab.fill("Hangman", {"Board": "_a__", "Missed letters": "eiou", "Objective": "misses"})
    job_id = tab.submit()
    tab.expect_state("succeeded")
    tree = http.get(f"/v1/jobs/{job_id}/tree").json()
    assert json.loads(tab.download("Strategy")) == tree
    assert tab.download("Text").startswith(f"guess {tree['guess']}\n")
    prompt = tab.page.locator(".prompt")
    tab.page.reload()  # or the game might still hold an earlier strategy
    expect(tab.figure("Next guess")).to_have_text(tree["guess"])
    expect(prompt).to_contain_text("I guess")
    expect(tab.page.locator(".game")).not_to_contain_text("0 misses")

    secret, guesses = "lamb", 0
    while not isinstance(tree, str):
        guess = tree["guess"]
        expect(prompt).to_contain_text(f"I guess {guess}.")
        if guess in secret:
            tab.button(f"Place {secret.index(guess) + 1}").press("Enter")
        face = f"That is every {guess}" if guess in secret else f"No {guess}"
        tab.page.get_by_role("button", name=face).press("Enter")
        tree = tree["then"]["".join(letter if letter == guess else "_" for letter in secret)]
        guesses += 1

    # News of a better strategy, which no real search could be relied on to bring at this moment.
    job = ended(http, job_id)
    job["progress"]["best"] = job["result"]["upper_bound"] = job["result"]["upper_bound"] - 1
    tab.page.route(f"**/v1/jobs/{job_id}", lambda route: route.fulfill(json=job))
    expect(tab.page.locator(".game .notice")).to_contain_text("a better strategy")
    expect(prompt).to_have_text("Your word is lamb.")
    expect(tab.page.locator(".game")).to_contain_text(f"{guesses} guesses")

    tab.button("Take back").click()
    expect(prompt).to_contain_text(f"I guess {guess}.")
    tab.button("Start again").click()
    expect(tab.page.locator(".game")).not_to_contain_text("since this position")


def test_a_strategy_with_lives_is_played_until_it_loses(tab, http):
    tab.fill("Hangman", {"Board": "_ill", "Lives": "2"})
    expect(tab.field("Objective")).to_have_value("wins")
    job_id = tab.submit()
    tab.expect_state("succeeded")
    result = ended(http, job_id)["result"]
    expect(tab.figure("Games won")).to_have_text(f"{result['share']:.1%}")
    expect(tab.page.locator(".key.best")).to_have_text(f"Best strategy {result['share']:.1%}")
    assert len(json.loads(tab.download("Words"))) == result["candidates"]
    expect(tab.page.locator(".lost")).to_contain_text(", ".join(result["lost"]))
    expect(tab.button("Download Proof")).to_be_hidden()
    assert "____: lost" in tab.download("Text")
    miss = tab.page.locator(".replies button", has_text="No ")
    miss.click()
    expect(tab.page.locator(".game")).to_contain_text("1 life left")
    expect(miss).to_contain_text("I lose")
    miss.click()
    expect(tab.page.locator(".prompt")).to_have_text("That was my last life. You win.")
    expect(tab.page.locator(".replies button")).to_have_count(0)


def test_html_in_a_list_name_a_skipped_line_or_a_label_shows_as_text(tab):
    tab.fill("Ladder", {"Start word": "cold", "End word": "warm", "Name": HTML})
    tab.upload(f"{HTML}.txt", "\n".join([*TINY, "<b>bold</b>", "wart"]).encode())
    expect(tab.field("Word list").locator(":checked")).to_have_text(f"{HTML}.txt (6 words)")
    tab.page.get_by_text("What was skipped").click()
    expect(tab.page.get_by_role("cell", name="<b>bold</b>", exact=True)).to_be_visible()
    expect(tab.page.locator("main img, .reading b")).to_have_count(0)

    tab.submit()
    expect(tab.page.locator(".rungs li")).to_have_text(TINY)
    expect(tab.page.locator("h1")).to_have_text(HTML)
    expect(tab.page.locator(".request")).to_contain_text(f"{HTML}.txt")
    expect(tab.page.locator("main img")).to_have_count(0)
    tab.open("")
    expect(tab.page.get_by_role("link", name=HTML)).to_be_visible()


def test_errors_appear_beside_their_fields_and_none_is_lost(tab):
    tab.fill("Chain", {"Start word": "moon", "Seed": "-1"})
    tab.page.get_by_text("More options").click()
    tab.button("Start the search").click()
    expect(tab.error_beside("Seed")).to_contain_text("-1 is too small")
    expect(tab.field("Seed")).to_be_focused()

    tab.field("Seed").fill("")
    tab.field("Scoring").select_option("own")
    tab.field("Letter values").fill("q = ten")
    tab.button("Start the search").click()
    expect(tab.error_beside("Letter values")).to_contain_text("'q' = 'ten'")
    expect(tab.error_beside("Seed")).to_be_hidden()

    tab.upload("empty.txt", b"")
    expect(tab.error_beside("Word list")).to_be_visible()
    tab.field("Word list").select_option("")

    # The service's real answer to a field that the form does not have.
    tab.field("Scoring").select_option("count")
    stray = '{"kind": "chain", "colour": 1}'
    tab.page.route("**/v1/jobs", lambda route: route.continue_(post_data=stray))
    tab.button("Start the search").click()
    expect(tab.page.locator(".error.general")).to_have_text("Colour: unknown field.")
    expect(tab.field("Start word")).to_have_value("moon")
    tab.allow("422")


def test_a_form_sent_again_after_a_lost_answer_makes_one_job(tab):
    answers = []

    def lose_answer(route):
        answers.append(route.fetch().json())
        route.abort()

    tab.fill("Ladder", {"Start word": "cold", "End word": "warm"})
    tab.page.route("**/v1/jobs", lose_answer, times=1)
    tab.button("Start the search").click()
    expect(tab.page.locator(".error.general")).to_have_text("The service is not answering.")
    assert tab.submit() == answers[0]["id"]
    tab.allow("net::ERR_")


def test_the_forms_offer_every_option_of_every_puzzle(tab):
    tab.open("new")
    for kind in (kind for kind, point in PUZZLES.items() if is_ours(point)):
        tab.page.locator(f"[name=kind][value={kind}]").check()
        fields = tab.page.locator("[data-field]")
        names = fields.evaluate_all("nodes => nodes.map((node) => node.dataset.field)")
        known = search_of(kind).request_type.model_json_schema()["properties"]
        assert known.keys() - set(names) == {"kind", "words"}
    tab.page.get_by_role("radio", name="Chain").check()
    for label, choices in {"Rules": Preset, "Scoring": Scoring, "Strategy": Strategy}.items():
        offered = tab.field(label).locator("option").all_text_contents()
        assert set(offered) - {"my own…"} == set(get_args(choices))


def test_the_rarer_options_reach_the_job_and_a_large_seed_stays_exact(tab):
    seed = 2**63 - 1
    values = {
        "Words played": "cold, cord",
        "Rules": "own",
        "Rule of each level": "free, ban-every-letter",
        "Words in a level": "3",
        "After the last level": "cycle",
        "Scoring": "own",
        "Letter values": "q = 10\nr: 1.5",
        "Most words": "1,000",
        "Strategy": "random",
        "Restarts": "1",
        "Seed": str(seed),
        "Excluded words": "card",
        "Fold accents": True,
    }
    tab.fill("Chain", values)
    tab.submit()
    tab.expect_state("succeeded")
    expect(tab.page.locator(".request")).to_contain_text(str(seed))
    request = json.loads(tab.download("JSON"))["request"]
    rules = {"levels": ["free", "ban-every-letter"], "level_length": 3, "after": "cycle"}
    assert request == request | {
        "played": ["cold", "cord"],
        "rules": rules | {"ban": "placed", "ban_from": "first"},
        "scoring": {"q": 10, "r": 1.5},
        "max_words": 1000,
        "strategy": "random",
        "restarts": 1,
        "seed": seed,
        "exclude": ["card"],
        "fold_accents": True,
    }


def test_a_count_of_ladders_past_2_to_the_53_stays_exact(tab, http):
    # The halves of a word take turns to reach the next letter, each in any of 6 orders.
    words = set()
    for old, new in pairwise(ascii_lowercase):
        for half in map("".join, product(old + new, repeat=3)):
            words |= {half + 3 * old, 3 * new + half}
    job_id = started(http, kind="ladder", start="aaaaaa", end="zzzzzz", words=sorted(words))
    count = 6**50
    tab.open(f"jobs/{job_id}")
    expect(tab.figure("Shortest ladders")).to_have_text(f"{count:,}")
    assert json.loads(tab.download("JSON"))["count"] == count


def test_jobs_are_listed_live_and_every_page_fits_a_phone(tab, http):
    tab.page.set_viewport_size({"width": 360, "height": 700})
    job_id = started(http, kind="chain", start="moon", time=3600, label="w" * 200)
    tab.open("")
    row = tab.page.locator("tr", has=tab.page.locator(f'a[href$="{job_id}"]'))
    expect(row).to_contain_text("within")
    row.get_by_role("button", name="Cancel").focus()
    newer = started(http, kind="ladder", start="cold", end="warm", words=TINY)
    expect(tab.page.locator(".jobs a").first).to_have_attribute("href", f"#/jobs/{newer}")
    tab.page.keyboard.press("Enter")
    expect(row.locator(".badge")).to_have_text("cancelled")
    tab.field("Puzzle").select_option("chain")
    expect(tab.page.locator(".jobs a").first).to_have_attribute("href", f"#/jobs/{job_id}")

    pages = {"": ".jobs td", "new": "form", "fleet": ".workers td"}
    for place, drawn in (pages | {f"jobs/{job_id}": ".levels", f"jobs/{newer}": ".rungs"}).items():
        tab.open(place)
        tab.page.locator(drawn).first.wait_for()
        assert tab.fits(), place


def test_a_token_is_asked_for_and_an_outage_is_told_and_outlived(context, tmp_path):
    cluster = Cluster(f"sqlite:///{tmp_path}/jobs.db", tmp_path, WORDSWARM_TOKEN="open-sesame")
    with cluster:
        tab = Tab(context, cluster.url)
        tab.open("?limit=2")
        tab.field("Token").fill("wrong")
        tab.button("Continue").click()
        expect(tab.page.get_by_text("That token was not accepted.")).to_be_visible()
        tab.field("Token").fill("open-sesame")
        tab.field("Token").press("Enter")
        expect(tab.page.get_by_text("No jobs yet.")).to_be_visible()
        for _ in range(3):
            cluster.client.submit(kind="ladder", start="cold", end="warm", words=TINY)

        cluster.api.kill()
        expect(tab.page.locator("#trouble")).to_contain_text("The service is not answering")
        cluster.api.start()
        expect(tab.page.locator("#trouble")).to_be_hidden()
        expect(tab.page.locator(".jobs a")).to_have_count(2)
        tab.page.get_by_role("link", name="Older").click()
        expect(tab.page.locator(".jobs a")).to_have_count(1)
        tab.page.reload()
        tab.page.get_by_role("link", name="Fleet").click()
        expect(tab.page.get_by_text("No worker is running.")).to_be_visible()

    tab.page.close()
    tab.allow("401")
    tab.allow("net::ERR_")
    assert tab.errors == []
    assert not [url for url in tab.requests if "sesame" in url]


def test_a_rounded_bound_stays_true_and_keeps_the_digits_of_its_answer(tab):
    written = {
        (0.42151, 0.3503): "0.4216",
        (10145.481, 10109.95): "10,145.49",
        (3.999, 7): "3.99",  # the lowest score wins
        (-0.50004, -0.9): "-0.5",
        (None, 7): "–",
    }
    tab.open("")
    script = """async (pairs) => {
        const { boundOn } = await import("./static/base/format.js");
        return pairs.map((pair) => boundOn(...pair));
    }"""
    assert tab.page.evaluate(script, [*map(list, written)]) == list(written.values())
