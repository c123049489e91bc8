const search = document.getElementById("search");
if (search) {
  const all = document.getElementById("all");
  const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  const rows = [...document.querySelectorAll("#memories li")].map((row) => [row, fold(row.textContent)]);
  let most = 12;
  const show = () => {
    const words = fold(search.value).split(/\s+/);
    let found = 0;
    for (const [row, text] of rows) row.hidden = !(words.every((word) => text.includes(word)) && ++found <= most);
    document.getElementById("found").value = search.value.trim() ? `${found} of ${rows.length}` : "";
    all.hidden = found <= most;
  };
  search.parentElement.hidden = false;
  search.addEventListener("input", show);
  all.addEventListener("click", () => {
    most = Infinity;
    show();
    search.focus({ preventScroll: true });
  });
  show();
}
