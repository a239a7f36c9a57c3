// The filters in force. Each view shows what all the others let through, so that choosing one bar
// of a chart leaves its other bars in place.

class Filters {
  #methods;
  #onChange;
  #applied = new Map();
  #bits = new Map();
  /** For each method, a bit for each filter that rejects it. */
  #rejections;

  constructor(methods, onChange) {
    this.#methods = methods;
    this.#onChange = onChange;
    this.#rejections = new Uint16Array(methods.length);
  }

  get applied() {
    return [...this.#applied];
  }

  valueOf(name) {
    return this.#applied.get(name)?.value;
  }

  set(name, value, label, admits) {
    this.#applied.set(name, { value, label });
    this.#mark(name, admits);
    this.#onChange();
  }

  toggle(name, value, label, admits) {
    if (this.valueOf(name) === value) this.clear(name);
    else this.set(name, value, label, admits);
  }

  clear(...names) {
    for (const name of names) {
      if (this.#applied.delete(name)) this.#mark(name, () => true);
    }
    this.#onChange();
  }

  /** The methods that pass every filter, but for the one that is named, if any. */
  passing(ignored) {
    const heeded = ~(this.#bits.get(ignored) ?? 0);
    return this.#methods.filter((method) => !(this.#rejections[method.index] & heeded));
  }

  #mark(name, admits) {
    if (!this.#bits.has(name)) this.#bits.set(name, 1 << this.#bits.size);
    const bit = this.#bits.get(name);
    for (const method of this.#methods) {
      if (admits(method)) this.#rejections[method.index] &= ~bit;
      else this.#rejections[method.index] |= bit;
    }
  }
}

/** Every word must occur in the method's ID, readable name or file. Case does not matter. */
function searchFor(query) {
  const words = query.toLowerCase().split(/\s+/);
  return (method) => {
    method.searched ??= `${method.id}\n${method.name}\n${method.place.file}`.toLowerCase();
    return words.every((word) => method.searched.includes(word));
  };
}

const noCounts = () => GROUPS.map(() => 0);

/** How many of the methods are in each of `GROUPS`, for each key that `keysOf` gives them. */
function countsBy(methods, keysOf) {
  const counts = new Map();
  for (const method of methods) {
    for (const key of keysOf(method)) {
      if (!counts.has(key)) counts.set(key, noCounts());
      counts.get(key)[method.outcome.group]++;
    }
  }
  return counts;
}

/** A bar with a band for each group, as wide as its share. */
function bands(counts, style = {}) {
  const band = (count, group) =>
    count > 0 && element("i", { class: GROUPS[group].paint, style: { flexGrow: count } });
  return element("span", { class: "bands", style }, counts.map(band));
}

const described = (counts) =>
  counts.flatMap((count, group) => (count ? `${figure(count)} ${GROUPS[group].label}` : [])).join(", ");
