"use strict";

const byName = new Intl.Collator("en", { numeric: true }).compare;

function sortBy(table, heading) {
  const ascending = heading.getAttribute("aria-sort") !== "ascending";
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");

  const body = table.tBodies[0];
  const keyed = Array.from(body.rows, (row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: "sort" in cell.dataset ? Number(cell.dataset.sort) : cell.textContent };
  });
  const compare = (a, b) => (typeof a === "number" ? a - b : byName(a, b));
  keyed.sort((a, b) => compare(a.key, b.key) * (ascending ? 1 : -1));
  body.replaceChildren(...keyed.map(({ row }) => row));
}

function filter(bar) {
  const words = bar.querySelector("input").value.toLowerCase().split(/\s+/);
  const kind = bar.querySelector("select").value;
  const rows = Array.from(document.getElementById(bar.dataset.table).tBodies[0].rows);
  for (const row of rows) {
    const name = `${row.cells[0].textContent} ${row.cells[1].textContent}`.toLowerCase();
    const isOfKind = kind === "" || row.classList.contains(kind);
    row.hidden = !isOfKind || !words.every((word) => name.includes(word));
  }
  bar.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}

for (const table of document.querySelectorAll("table.sortable")) {
  for (const heading of table.tHead.rows[0].cells) {
    heading.addEventListener("click", () => sortBy(table, heading));
  }
}
for (const bar of document.querySelectorAll(".filters")) {
  bar.addEventListener("input", () => filter(bar));
  filter(bar);
}
for (const link of document.querySelectorAll('a[href^="#"]')) {
  link.addEventListener("click", () => (document.querySelector(link.hash).open = true));
}
