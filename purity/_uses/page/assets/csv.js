// Saves a list as CSV.

/**
 * A `'` stops a spreadsheet from running text as a formula. Where lists are separated by
 * semicolons, a cell may start after one of those too.
 */
function csvCell(value) {
  if (typeof value !== "string") return String(value ?? "");
  const inert = value.replace(/(^|;)(?=[\s"]*[=+\-@])/g, "$1'");
  return `"${inert.replaceAll('"', '""')}"`;
}

/** `fields` gives, for each column's name, a function from a row to its value. */
function saveCsv(name, rows, fields) {
  const readers = Object.values(fields);
  const lines = rows.map((row) => `${readers.map((read) => csvCell(read(row))).join()}\r\n`);
  // Without the byte order mark, Excel reads the file in the system's code page.
  const heading = `\ufeff${Object.keys(fields).join()}\r\n`;
  const href = URL.createObjectURL(new Blob([heading, lines.join("")], { type: "text/csv" }));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
