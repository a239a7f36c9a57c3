// The page's whole state is in its address, so that reloading, sharing and Back keep the view.
// It is held in names, never in positions, since the code may change before a link is opened.

/** The fields that name the chosen row, each more exact than those before it. */
const CHOICE = ["name", "route", "in", "id", "file", "line"];
const NO_CHOICE = Object.fromEntries(CHOICE.map((field) => [field, null]));

class Address {
  #fields = new URLSearchParams(location.hash.slice(1));
  #onChange;
  /** Names a run of changes that are one step for Back, such as the letters of a search. */
  #run = null;

  /** `onChange` is told whether the reader changed the view, as opposed to opening an address. */
  constructor(onChange) {
    this.#onChange = onChange;
    addEventListener("popstate", () => {
      this.#fields = new URLSearchParams(location.hash.slice(1));
      this.#run = null;
      onChange(false);
    });
  }

  get(name) {
    return this.#fields.get(name) || null;
  }

  /** The address with some fields changed. `null` removes one. */
  with(changes) {
    const fields = new URLSearchParams(this.#fields);
    for (const [name, value] of Object.entries(changes)) {
      if (value === null || value === "") fields.delete(name);
      else fields.set(name, value);
    }
    return `#${fields}`;
  }

  /** Changes the view, as a step that Back undoes. */
  go(changes, run = null) {
    if (this.with(changes) === this.with({})) return;
    const continues = run !== null && run === this.#run;
    history[continues ? "replaceState" : "pushState"](null, "", this.with(changes));
    this.#fields = new URLSearchParams(location.hash.slice(1));
    this.#run = run;
    this.#onChange(true);
  }

  toggle(name, value) {
    this.go({ [name]: this.get(name) === String(value) ? null : value });
  }

  /** Changes the current step. */
  amend(changes) {
    const amended = this.with(changes);
    if (amended === this.with({})) return;
    this.#fields = new URLSearchParams(amended.slice(1));
    history.replaceState(null, "", amended);
  }
}
