"""Uploading, choosing and removing word lists in the dashboard's form."""

from playwright.sync_api import expect

LADDER = {"Start word": "cold", "End word": "cord"}


def chosen(tab):
    return tab.field("Word list").locator(":checked")


def named(http, name):
    return [row for row in http.get("/v1/wordlists").json()["wordlists"] if row["name"] == name]


def test_the_form_tells_how_a_file_was_read_and_reads_another_column(tab, http):
    tab.fill("Ladder", LADDER)
    tab.upload("pairs.csv", b"Word,Other\nyak,cold\nemu,cord\nox,corm\n")
    report = tab.page.locator(".reading")
    expect(report).to_contain_text("Read 3 words from pairs.csv, as text separated by commas.")
    expect(report).to_contain_text("First words: yak, emu, ox")

    with tab.page.expect_response(lambda response: response.request.method == "DELETE"):
        tab.field("Column").select_option("Other")
    expect(report).to_contain_text("First words: cold, cord, corm")
    assert len(named(http, "pairs.csv")) == 1
    tab.submit()
    expect(tab.page.locator(".rungs li")).to_have_text(["cold", "cord"])


def test_changing_the_encoding_reads_the_file_again(tab):
    tab.fill("Ladder", {"Encoding of an upload": "klingon"})
    tab.upload("cats.txt", "кот\nкит\n".encode("cp1251"))
    expect(tab.error_beside("Encoding of an upload")).to_contain_text("not a text encoding")
    tab.field("Encoding of an upload").fill("cp1251")
    tab.field("Encoding of an upload").blur()
    expect(tab.page.locator(".reading")).to_contain_text("First words: кот, кит")
    expect(chosen(tab)).to_have_text("cats.txt (2 words)")
    tab.allow("422")


def test_after_a_refused_upload_no_job_starts_until_a_list_is_chosen(tab):
    tab.fill("Ladder", LADDER)
    tab.upload("empty.txt", b"")
    expect(chosen(tab)).to_have_text("empty.txt (not read)")
    tab.button("Start the search").click()
    expect(tab.error_beside("Word list")).to_contain_text("mpty.txt was not read")
    assert not [url for url in tab.requests if url.endswith("/v1/jobs")]

    tab.field("Word list").select_option("")
    tab.submit()
    tab.allow("422")


def test_lists_of_one_name_are_told_apart_and_one_that_no_job_uses_is_removed(tab, http):
    used = http.post("/v1/wordlists?name=twin.txt", content=b"twin\ntwig").json()["id"]
    http.post("/v1/jobs", json={"kind": "hangman", "wordlist": used}).raise_for_status()
    tab.open("new")
    expect(tab.button("Remove")).to_be_hidden()
    tab.upload("twin.txt", b"twin\nthin")
    twins = tab.field("Word list").locator("option", has_text="twin.txt")
    expect(twins).to_have_count(2)
    assert len(set(twins.all_text_contents())) == 2

    dialog = tab.page.get_by_role("dialog")
    tab.button("Remove").click()
    dialog.get_by_role("button", name="Remove").click()
    expect(twins).to_have_text(["twin.txt (2 words)"])
    assert [row["id"] for row in named(http, "twin.txt")] == [used]

    tab.field("Word list").select_option(used)
    tab.button("Remove").click()
    dialog.get_by_role("button", name="Remove").click()
    expect(dialog).to_contain_text("obs still use")
    tab.allow("409")
