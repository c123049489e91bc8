"""The Issues of a local mind, which are files that a person may edit."""


def test_a_date_that_does_not_exist_is_named_with_its_file(mind):
    mind.run()
    mind.write("tracker/1.md", "---\ntitle: Tea\ncreated_at: 2026-02-30 09:00:00\n---\nIt is cold.\n")

    result = mind.six6("run")

    assert "tracker/1.md: the front matter is not valid" in result.out + result.err
    assert "report this as a bug" not in result.out + result.err
