// The list: a table whose columns sort it. Rows are made only as they are scrolled to, so their
// number costs nothing, and each is as tall as its text needs.

const BATCH = 40;
/** How near to an end of the rows, in pixels, more are made. */
const MARGIN = 300;

/** `sort` is a column's key, after `-` for descending. Rows without a value come last. */
function sorted(rows, columns, sort) {
  const isDescending = sort?.startsWith("-");
  const column = columns.find(({ key }) => key === (isDescending ? sort.slice(1) : sort));
  if (!column) return rows;
  const sign = isDescending ? -1 : 1;
  const compare = (a, b) => (a === null) - (b === null) || sign * ((a > b) - (a < b));
  return rows
    .map((row) => ({ row, value: column.order(row) }))
    .sort((a, b) => compare(a.value, b.value))
    .map(({ row }) => row);
}

class Table {
  #grid = byId("list");
  #heading = byId("columns");
  #body = byId("rows");
  #columns = [];
  #rows = [];
  /** The rows that exist are those from the first up to the end. */
  #first = 0;
  #end = 0;
  /** Of the chosen row, or -1 if the filters hide it. */
  #position = -1;
  #onChoose;
  #onSort;

  /** `onChoose` is given a row, and the event that chose it. */
  constructor(onChoose, onSort) {
    this.#onChoose = onChoose;
    this.#onSort = onSort;
    this.#grid.addEventListener("scroll", () => this.#extend());
    this.#grid.addEventListener("keydown", (event) => this.#move(event));
    enableArrows(this.#heading);
  }

  fill(rows, columns, sort) {
    this.#rows = rows;
    this.#columns = columns;
    this.#grid.setAttribute("aria-rowcount", rows.length + 1);
    refill(this.#heading, columns.map((column) => this.#header(column, sort)));
    this.#startAt(0);
  }

  highlight(row) {
    this.#position = this.#rows.indexOf(row);
    this.#body.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", false);
    if (this.#position < 0) return this.#grid.removeAttribute("aria-activedescendant");
    if (this.#position < this.#first || this.#position >= this.#end) {
      this.#startAt(Math.max(0, this.#position - BATCH / 2));
    }
    const node = byId(`row-${this.#position}`);
    node.setAttribute("aria-selected", true);
    this.#grid.setAttribute("aria-activedescendant", node.id);
    const highest = node.offsetTop - this.#heading.offsetHeight;
    const lowest = node.offsetTop + node.offsetHeight - this.#grid.clientHeight;
    this.#grid.scrollTop = Math.min(highest, Math.max(lowest, this.#grid.scrollTop));
  }

  #startAt(first) {
    this.#first = first;
    this.#end = Math.min(first + BATCH, this.#rows.length);
    this.#body.replaceChildren(...this.#nodes(this.#first, this.#end));
    this.#grid.scrollTop = 0;
    this.#extendDown();
  }

  #extend() {
    this.#extendDown();
    if (this.#first > 0 && this.#grid.scrollTop < MARGIN) {
      const [first, height] = [Math.max(0, this.#first - BATCH), this.#grid.scrollHeight];
      this.#body.prepend(...this.#nodes(first, this.#first));
      this.#first = first;
      this.#grid.scrollTop += this.#grid.scrollHeight - height;
    }
  }

  #extendDown() {
    const { scrollTop, clientHeight, scrollHeight } = this.#grid;
    if (scrollTop + clientHeight + MARGIN < scrollHeight) return;
    const end = Math.min(this.#end + BATCH, this.#rows.length);
    this.#body.append(...this.#nodes(this.#end, end));
    this.#end = end;
  }

  #move(event) {
    if (event.target !== this.#grid || !this.#rows.length) return;
    const page = Math.floor(this.#grid.clientHeight / this.#body.firstChild.offsetHeight);
    const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page };
    const step = { ...steps, Home: -Infinity, End: Infinity }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const last = this.#rows.length - 1;
    this.#onChoose(this.#rows[Math.max(0, Math.min(this.#position + step, last))], event);
  }

  /** Choosing a column sorts by it, then the other way, then not at all. */
  #header({ key, title }, sort) {
    const orders = { [key]: ["ascending", `-${key}`], [`-${key}`]: ["descending", null] };
    const [order, next] = Object.hasOwn(orders, sort) ? orders[sort] : ["none", key];
    return element(
      "div",
      { role: "columnheader", "aria-sort": order, "data-column": key },
      button({ "data-key": key, onclick: () => this.#onSort(next) }, title),
    );
  }

  #nodes(first, end) {
    const cell = (row) => (column) =>
      element("div", { role: "gridcell", "data-column": column.key }, column.cell(row));
    return this.#rows.slice(first, end).map((row, i) =>
      element(
        "div",
        {
          id: `row-${first + i}`,
          role: "row",
          "aria-rowindex": first + i + 2,
          "aria-selected": false,
          onclick: (event) => this.#onChoose(row, event),
        },
        this.#columns.map(cell(row)),
      ),
    );
  }
}
