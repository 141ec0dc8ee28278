"""Batches, priority, the backlog and the read token in the dashboard."""

from playwright.sync_api import expect

from rig.cluster import Cluster
from tests.acceptance.browser import Tab
from tests.unit.lists.test_spreadsheets import xlsx

LADDER = {"kind": "ladder", "start": "cold", "end": "warm"}
TURNED = "\u2069\u202eevil"  # it leaves any isolate, and turns around whatever follows


def test_a_batch_is_submitted_watched_cancelled_downloaded_and_deleted(tab, service):
    tab.page.set_viewport_size({"width": 360, "height": 700})
    tab.open("batches")
    tab.page.get_by_role("link", name="New batch").click()
    tab.button("Count them").click()
    expect(tab.page.get_by_text("12 requests")).to_be_visible()
    tab.field("Requests").fill("kind=hangman letters=4,99 time=5,soon")
    tab.button("Start the batch").click()
    faults = tab.error_beside("Requests")
    expect(faults).to_contain_text("Row 2 (letters=4 time=soon), time: 'soon' is not seconds")
    expect(faults).to_contain_text("Row 3 (letters=99 time=5), letters: 99 is too large")
    tab.allow("422")

    sheet = "Kind;Start;End;Time;Label\nladder;cold;warm;;=1+1\nchain;moon;;1 h;café\n"
    tab.upload("requests.csv", sheet.encode("utf-16"), "Choose a file")
    expect(tab.page.get_by_text("2 requests. The file was read as UTF-16")).to_be_visible()
    book = xlsx(Runs=[line.split(";") for line in sheet.splitlines()])
    tab.upload("requests.xlsx", book, "Choose a file")
    expect(tab.page.get_by_text("2 requests", exact=True)).to_be_visible()
    tab.field("Name").fill(TURNED)
    tab.field("Priority").select_option("low")
    tab.button("Start the batch").click()
    rows = tab.page.locator(".results tbody tr")
    expect(rows.locator(".badge")).to_have_text(["succeeded", "running"])
    expect(rows.first.locator("td")).to_contain_text(["1", "ladder", "cold", "=1+1", "5", "yes"])
    expect(tab.page.locator(".heading")).to_contain_text("low priority")
    assert tab.page.locator("h1").text_content() == "evil"
    assert "\u202e" not in tab.page.title()
    assert tab.fits()

    remote = service.client.batch(tab.page.url.rpartition("/")[2])
    tab.button("Cancel").click()
    tab.expect_state("cancelled")
    with tab.page.expect_download() as download:
        tab.button("Download CSV").click()
    assert download.value.path().read_bytes() == remote.csv()

    tab.page.get_by_role("link", name="Its jobs as a list").click()
    expect(tab.page.locator(".jobs a")).to_have_text(["café", "=1+1"])
    tab.page.get_by_role("link", name="=1+1").click()
    tab.expect_state("succeeded")
    expect(tab.button("Delete")).to_be_hidden()
    tab.page.get_by_role("link", name="Batches").click()
    row = tab.page.locator("tr", has_text="evil")
    expect(row).to_contain_text("1 cancelled")
    assert tab.fits()
    row.get_by_role("button", name="Delete").click()
    expect(tab.page.get_by_role("dialog")).to_contain_text("“evil” and its 2 jobs")
    tab.page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(row).to_have_count(0)
    assert not list(service.client.batches(label=TURNED))


def test_a_read_token_sees_the_backlog_and_why_work_waits_but_no_control(context, tmp_path):
    tokens = {"WORDSWARM_TOKEN": "open-sesame", "WORDSWARM_READ_TOKEN": "only-looking"}
    with Cluster(f"sqlite:///{tmp_path}/jobs.db", tmp_path, **tokens) as cluster:
        job, batch = cluster.client.submit(**LADDER), cluster.client.submit_batch([LADDER] * 2)
        tab = Tab(context, cluster.url)
        tab.page.route("**/v1/**", lambda route: route.abort())
        tab.open("fleet")
        expect(tab.page.locator("#trouble")).to_be_visible()
        tab.page.unroute("**/v1/**")
        expect(tab.field("Token")).to_be_visible()
        expect(tab.page.locator("#trouble")).to_be_hidden()
        tab.field("Token").fill("only-looking")
        tab.field("Token").press("Enter")
        expect(tab.figure("Jobs waiting")).to_have_text("3")
        wanted = cluster.client.status().workers_wanted
        expect(tab.figure("Workers wanted")).to_have_text(str(wanted))
        expect(tab.page.get_by_role("link", name="New job")).to_be_hidden()

        for place in ("", "batches", f"jobs/{job.id}", f"batches/{batch.id}"):
            tab.open(place)
            expect(tab.page.get_by_text("It cannot move: no worker is").first).to_be_visible()
            assert set(tab.page.locator("main :is(button, .button):visible").all_inner_texts()) <= {
                "Download CSV",
                "Show",
            }
        tab.open(f"play/{job.id}")
        expect(tab.page.locator(".game")).to_contain_text("It cannot move: no worker is")
        for place in ("new", "batches/new", "play"):
            tab.open(place)
            expect(tab.page.locator("form")).to_have_text(
                "This token may look, but change nothing.", use_inner_text=True
            )

        tab.button("Read only: change token").click()
        tab.field("Token").fill("open-sesame")
        tab.field("Token").press("Enter")
        tab.open(f"batches/{batch.id}")
        tab.button("Cancel").click()
        tab.expect_state("cancelled")
        expect(tab.page.get_by_text("It cannot move")).to_be_hidden()
        tab.page.close()

    tab.allow("401")
    tab.allow("net::ERR_")
    assert tab.errors == []
