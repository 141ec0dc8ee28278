"""A batch as a workbook, and the notice about an encoding, by the command and by the client."""

from tests.unit.lists.test_spreadsheets import xlsx

BOOK = xlsx(Runs=[["kind", "start", "end", "label"], ["ladder", "cold", "warm", "'tis"]])
WINDOWS = "kind,start,end,label\nladder,cold,warm,café\n".encode("cp1252")
MEANT = {"kind": "ladder", "start": "cold", "end": "warm"}


def test_the_client_reads_a_workbook_and_is_told_an_encoding(service, tmp_path):
    (path := tmp_path / "requests.xlsx").write_bytes(BOOK)
    read = service.client.read_batch(path)
    assert ([it.fields for it in read.requests], read.notices) == ([MEANT | {"label": "'tis"}], [])
    batch = service.client.submit_batch(it.fields for it in read.requests)
    assert batch.wait(timeout=60).counts["succeeded"] == 1
    assert "Windows-1252" in service.client.read_batch(WINDOWS).notices[0]


def test_the_command_runs_a_workbook_and_tells_an_encoding(wordswarm):
    (row,) = wordswarm.json("batch", "-", "--local", stdin=BOOK)["rows"]
    assert row["state"] == "succeeded"
    assert "Windows-1252" in wordswarm("batch", "-", "--local", stdin=WINDOWS).stderr


def test_verify_catches_a_wrong_figure_behind_a_quoted_comma_and_tells_an_encoding(wordswarm):
    sheet = 'start,end,solution,"notes, mine",steps\ncold,card,cold cord card,café,9\n'
    said = wordswarm("verify", "-", stdin=sheet.encode("cp1252"), status=1).stderr
    assert "steps is given as 9" in said and "Windows-1252" in said
