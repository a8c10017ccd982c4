"use strict";
// Names come from users' files, so they reach the page only through textContent.
const data = JSON.parse(document.getElementById("data").textContent);
const names = new Intl.Collator("en", { numeric: true });

function add(parent, tag, text) {
  const element = parent.appendChild(document.createElement(tag));
  if (text !== undefined) element.textContent = text;
  return element;
}

function bytes(size) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  let unit = 0;
  for (; Math.abs(size) >= 1024 && unit + 1 < units.length; unit++) size /= 1024;
  return `${size.toFixed(unit ? 1 : 0)} ${units[unit]}`;
}

const change = (size) => (size > 0 ? "+" : "") + bytes(size);
const total = (rows) => rows.reduce((sum, row) => sum + row.size, 0);
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

// A column is { title, value } and may have: format, for numbers; draw, to fill
// the cell itself; bar, to show each value's share of the largest; and
// ascending, where the lowest number is the one of interest.
const nameColumn = (title, value) => ({ title, value, style: "name" });
const sizeColumn = { title: "Size", value: (row) => row.size, format: bytes, bar: true };

// showTable draws rows a page at a time, and returns a function that filters them.
function showTable(section, columns, rows, sortedBy, pageSize) {
  const table = add(section, "table");
  const head = add(add(table, "thead"), "tr");
  const body = add(table, "tbody");
  const footer = add(section, "p");
  footer.className = "count";
  let keep = () => true, shown = pageSize, direction = 0;

  function sort(column) {
    direction = column === sortedBy && direction ? -direction : column.format && !column.ascending ? -1 : 1;
    sortedBy = column;
    rows.sort((a, b) => {
      const x = column.value(a), y = column.value(b);
      if (x === undefined || y === undefined) return (x === undefined) - (y === undefined);
      return direction * (column.format ? x - y : names.compare(x, y));
    });
    columns.forEach((other, i) => head.children[i].setAttribute("aria-sort", other !== column ? "none" : direction > 0 ? "ascending" : "descending"));
    draw();
  }

  function drawCell(line, column, row) {
    const cell = add(line, "td");
    if (column.draw) return column.draw(cell, row);
    const value = column.value(row);
    cell.className = column.format ? "number" : column.style ?? "";
    if (value !== undefined) cell.textContent = column.format ? column.format(value) : value;
    if (column.bar) {
      cell.classList.add("bar");
      cell.style.setProperty("--share", `${(100 * value) / column.largest}%`);
    }
  }

  function draw() {
    const kept = rows.filter(keep);
    body.replaceChildren();
    for (const row of kept.slice(0, shown)) {
      const line = add(body, "tr");
      line.title = row.uuid ?? "";
      for (const column of columns) drawCell(line, column, row);
    }
    table.hidden = rows.length === 0;
    footer.textContent = kept.length === 0 ? "None." : kept.length > shown ? `${shown} of ${counted(kept.length, "row")}` : "";
    if (kept.length > shown) add(footer, "button", "Show more").onclick = () => { shown *= 4; draw(); };
  }

  const first = columns.indexOf(sortedBy);
  columns = columns.map((column) => ({ ...column, largest: column.bar && rows.reduce((most, row) => Math.max(most, column.value(row)), 1) }));
  for (const column of columns) {
    const cell = add(head, "th");
    cell.className = column.format ? "number" : "";
    if (column.value) add(cell, "button", column.title).onclick = () => sort(column);
  }
  sort(columns[first]);
  return (filter) => { keep = filter; shown = pageSize; draw(); };
}

function groupBy(rows, keysOf) {
  const groups = new Map();
  for (const row of rows) {
    for (const key of keysOf(row)) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(row);
    }
  }
  return groups;
}

// foldersOf names each folder that holds an asset, at any depth.
function foldersOf(row) {
  const steps = row.source.split("/").slice(0, -1);
  return steps.length ? steps.map((_, i) => steps.slice(0, i + 1).join("/") + "/") : ["(top level)"];
}

function showSizes(id, title, keysOf) {
  const rows = [...groupBy(data.assets, keysOf)].map(([name, group]) => ({ name, count: group.length, size: total(group) }));
  const count = { title: "Assets", value: (row) => row.count, format: String };
  showTable(document.getElementById(id), [nameColumn(title, (row) => row.name), count, sizeColumn], rows, sizeColumn, 10);
}

function showAssets() {
  const facts = (row) => data.blobs[row.blobs[0]];
  const thumbnail = (cell, row) => {
    if (!facts(row).thumbnail) return;
    Object.assign(add(cell, "img"), { src: "data:image/png;base64," + facts(row).thumbnail, alt: "" });
  };
  const filter = showTable(document.getElementById("assets"), [
    { draw: thumbnail },
    nameColumn("Path", (row) => row.path),
    { title: "Kind", value: (row) => row.kind },
    { title: "Detail", value: (row) => (row.blobs.length > 1 ? `${facts(row).detail}, ${row.blobs.length} variants` : facts(row).detail) },
    { title: "Error", value: (row) => facts(row).error, format: (metres) => `${(1000 * metres).toFixed(3)} mm` },
    { title: "PSNR", value: (row) => facts(row).psnr, format: (db) => `${db.toFixed(1)} dB`, ascending: true },
    sizeColumn,
  ], [...data.assets], sizeColumn, 25);
  const search = document.getElementById("search");
  search.oninput = () => {
    const words = search.value.normalize().toLowerCase().split(/\s+/);
    filter((row) => words.every((word) => row.path.toLowerCase().includes(word) || row.kind === word || (word.length >= 8 && row.uuid.startsWith(word))));
  };
}

function showDuplicates() {
  const mostNamed = 5;
  const rows = [...groupBy(data.assets, (row) => new Set(row.blobs))]
    .filter(([, group]) => group.length > 1)
    .map(([blob, group]) => ({ group, size: data.blobs[blob].size }));
  const paths = ({ group }) => [
    ...group.slice(0, mostNamed).map((row) => row.path),
    ...(group.length > mostNamed ? [`and ${group.length - mostNamed} more`] : []),
  ].join("\n");
  const repeated = { title: "Repeated", value: (row) => row.size * (row.group.length - 1), format: bytes, bar: true };
  showTable(document.getElementById("duplicates"), [
    nameColumn("Assets", paths),
    { title: "Copies", value: (row) => row.group.length, format: String },
    { ...sizeColumn, title: "Each", bar: false },
    repeated,
  ], rows, repeated, 10);
}

function showUnshipped() {
  const section = document.getElementById("unshipped");
  const reason = { title: "Reason", value: (row) => row.reason };
  section.hidden = false;
  showTable(section, [nameColumn("Path", (row) => row.path), reason, { title: "Remedy", value: (row) => row.fix }], data.unshipped, reason, 25);
}

function showGrowth() {
  const before = new Map(data.before.map((row) => [row.uuid, row]));
  const rows = data.assets.map((row) => ({ ...row, was: before.get(row.uuid)?.size }));
  for (const row of data.assets) before.delete(row.uuid);
  for (const row of before.values()) rows.push({ ...row, was: row.size, size: undefined });
  const growth = { title: "Change", value: (row) => (row.size ?? 0) - (row.was ?? 0), format: change, bar: true };
  const section = document.getElementById("since");
  section.hidden = false;
  section.querySelector("h2").textContent = `Since ${data.since}`;
  section.querySelector("p").textContent = `${change(total(data.assets) - total(data.before))} in all.`;
  showTable(section, [
    nameColumn("Path", (row) => row.path),
    { title: "State", value: (row) => (row.was === undefined ? "added" : row.size === undefined ? "removed" : row.size > row.was ? "grew" : "shrank") },
    { title: "Before", value: (row) => row.was, format: bytes },
    { title: "Now", value: (row) => row.size, format: bytes },
    growth,
  ], rows.filter((row) => row.size !== row.was), growth, 10);
}

// A sub-asset counts toward the folder of its source.
for (const row of data.assets) row.source = row.part ? row.path.slice(0, row.path.lastIndexOf("#")) : row.path;
document.getElementById("summary").textContent =
  `${counted(data.assets.length, "asset")} with their sub-assets: ${bytes(total(data.assets))} cooked, and ${bytes(total(data.blobs))} with equal blobs stored once.`;
if (data.before) showGrowth();
showSizes("kinds", "Kind", (row) => [row.kind]);
showSizes("folders", "Folder", foldersOf);
showAssets();
showDuplicates();
if (data.unshipped) showUnshipped();
