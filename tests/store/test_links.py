"""A mind's folder can hold symbolic links."""

from six6_bot.store.disk import Store


def test_links_in_a_circle_list_each_note_once(tmp_path):
    notes = tmp_path / "memory/notes"
    notes.mkdir(parents=True)
    (notes / "tea.md").write_text("Tea")
    (notes / "here").symlink_to(notes)
    (notes / "up").symlink_to(notes.parent)

    assert Store(tmp_path).names("memory/**/*.md") == ["memory/notes/tea.md"]
