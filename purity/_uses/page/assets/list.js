// The methods that pass the filters. Only the rows in sight exist, so their number costs nothing.

const ROW_HEIGHT = 30;
const SPARE_ROWS = 8;

class MethodList {
  #box = byId("list");
  #rows = byId("rows");
  #methods = [];
  /** Of the chosen method, or -1 if the filters hide it. */
  #position = -1;
  #onChoose;

  constructor(onChoose) {
    this.#onChoose = onChoose;
    this.#box.addEventListener("scroll", () => this.#draw());
    this.#box.addEventListener("keydown", (event) => this.#move(event));
    new ResizeObserver(() => this.#draw()).observe(this.#box);
  }

  fill(methods) {
    this.#methods = methods;
    this.#rows.style.height = `${methods.length * ROW_HEIGHT}px`;
    this.#box.scrollTop = 0;
  }

  highlight(method) {
    this.#position = this.#methods.indexOf(method);
    if (this.#position >= 0) {
      const top = this.#position * ROW_HEIGHT;
      const lowest = top + ROW_HEIGHT - this.#box.clientHeight;
      this.#box.scrollTop = Math.min(top, Math.max(lowest, this.#box.scrollTop));
    }
    this.#draw();
  }

  #move(event) {
    const page = Math.floor(this.#box.clientHeight / ROW_HEIGHT);
    const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page };
    const step = { ...steps, Home: -Infinity, End: Infinity }[event.key];
    if (step === undefined || !this.#methods.length) return;
    event.preventDefault();
    const last = this.#methods.length - 1;
    this.#onChoose(this.#methods[Math.max(0, Math.min(this.#position + step, last))]);
  }

  #draw() {
    const { scrollTop, clientHeight } = this.#box;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const end = Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS;
    const visible = this.#methods.slice(first, end);
    this.#rows.replaceChildren(...visible.map((method, i) => this.#row(method, first + i)));
    const isShown = first <= this.#position && this.#position < end;
    this.#box.setAttribute("aria-activedescendant", isShown ? `row-${this.#position}` : "");
  }

  /** Projects that share a file would otherwise have rows that look the same. */
  #projectOf(method) {
    return method.namesakes.length > 1 && method.project;
  }

  #row(method, position) {
    return element(
      "div",
      {
        id: `row-${position}`,
        role: "option",
        "aria-selected": position === this.#position,
        "aria-posinset": position + 1,
        "aria-setsize": this.#methods.length,
        style: { top: `${position * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px` },
        onclick: () => this.#onChoose(method),
      },
      badge(method.outcome),
      span("name", method.name),
      span("note", [method.outcome.note, this.#projectOf(method)].filter(Boolean).join(" · ")),
    );
  }
}
