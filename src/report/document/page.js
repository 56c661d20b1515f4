// Sorts and filters the tables. The page is complete without it.
"use strict";

const collator = new Intl.Collator(undefined, { numeric: true });

// Cells with no figure stay last, whichever way a column of numbers runs.
function compareCells(a, b, sign) {
  const [x, y] = [a.dataset.order, b.dataset.order];
  if (x !== undefined && y !== undefined) return sign * (x - y);
  if (x !== y) return x === undefined ? 1 : -1;
  return sign * collator.compare(a.textContent, b.textContent);
}

function sortBy(table, heading) {
  const before = heading.getAttribute("aria-sort");
  const descends = before ? before === "ascending" : heading.classList.contains("n");
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
  const body = table.tBodies[0];
  const column = heading.cellIndex;
  const rows = [...body.rows].sort((a, b) =>
    compareCells(a.cells[column], b.cells[column], descends ? -1 : 1));
  body.replaceChildren();
  for (const row of rows) body.append(row);
}

function makeSortable(table) {
  for (const heading of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.title = "Sort by this column";
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortBy(table, heading));
    heading.append(button);
  }
}

function addFilter(table) {
  const box = Object.assign(document.createElement("input"),
    { type: "search", className: "filter", placeholder: "Filter the rows", ariaLabel: "Filter the rows" });
  box.addEventListener("input", () => {
    const wanted = box.value.toLowerCase().split(/\s+/);
    for (const row of table.tBodies[0].rows) {
      const text = [...row.cells].map(cell => cell.textContent).join(" ").toLowerCase();
      row.hidden = !wanted.every(word => text.includes(word));
    }
  });
  table.parentNode.before(box);
}

for (const table of document.querySelectorAll("table")) {
  const rows = table.tBodies[0].rows.length;
  if (rows > 1) makeSortable(table);
  if (rows > 30) addFilter(table);
}
