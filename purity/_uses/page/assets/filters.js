// The filters, each a field of the address. Each chart shows what all the others let through, so
// that choosing one of its bars leaves its other bars in place.

const GLOBAL = "(global)";

const binRange = (bin) => `${(100 * bin) / BINS}–${(100 * (bin + 1)) / BINS}% likely pure`;

/** `Shop` is that namespace alone, and `Shop.*` includes those inside it. */
function namespaceTest(pattern) {
  if (pattern === GLOBAL) return (namespace) => !namespace;
  if (!pattern.endsWith(".*")) return (namespace) => namespace === pattern;
  return (namespace) => `${namespace}.`.startsWith(pattern.slice(0, -1));
}

/** For each filter, how to word a value, and how to make its test of a method or an endpoint. */
function filtersOf(search) {
  const filter = (label, test) => ({ label, test });
  const among = (list) => (value) => (member) => member.outcome[list].includes(value);
  return {
    verdict: filter(
      (value) => value.replaceAll(",", " or "),
      (value) => {
        const chosen = GROUPS.map((group) => value.split(",").includes(group.label));
        return (member) => chosen[member.outcome.group];
      },
    ),
    search: filter((query) => `“${query}”`, search),
    effect: filter((effect) => `effect ${effect}`, among("effects")),
    level: filter(
      (level) => `CsPurity level ${level}`,
      (level) => (member) => member.outcome.level === level,
    ),
    project: filter(
      (project) => `project ${project}`,
      (project) => (member) => member.project === project,
    ),
    namespace: filter(
      (pattern) => `namespace ${pattern}`,
      (pattern) => {
        const admits = namespaceTest(pattern);
        return (member) => admits(member.owner.namespace);
      },
    ),
    type: filter(
      (name) => `type ${name}`,
      (name) => (member) => member.owner.name === name,
    ),
    bin: filter(
      (bin) => binRange(Number(bin)),
      (bin) => (member) => member.outcome.bin === Number(bin),
    ),
    causes: filter((cause) => `cause ${cause}`, among("causes")),
    blockers: filter((name) => `blocked by ${name}`, among("blockers")),
  };
}

/** The methods, or the endpoints, that the address lets through. */
class Sieve {
  #members;
  #filters;
  #address;
  #marked = {};
  /** For each member, a bit for each filter that rejects it. */
  #rejections;

  constructor(members, filters, address) {
    this.#members = members;
    this.#filters = filters;
    this.#address = address;
    this.#rejections = new Uint16Array(members.length);
  }

  /** Those that pass every filter, but for the one that is named, if any. */
  passing(ignored) {
    let heeded = 0;
    Object.keys(this.#filters).forEach((name, position) => {
      this.#mark(name, 1 << position);
      if (name !== ignored) heeded |= 1 << position;
    });
    return this.#members.filter((member) => !(this.#rejections[member.index] & heeded));
  }

  #mark(name, bit) {
    const value = this.#address.get(name);
    if (value === (this.#marked[name] ?? null)) return;
    this.#marked[name] = value;
    const admits = value === null ? () => true : this.#filters[name].test(value);
    for (const member of this.#members) {
      if (admits(member)) this.#rejections[member.index] &= ~bit;
      else this.#rejections[member.index] |= bit;
    }
  }
}

const noCounts = () => GROUPS.map(() => 0);

/** How many of the members are in each of `GROUPS`, for each key that `keysOf` gives them. */
function countsBy(members, keysOf) {
  const counts = new Map();
  for (const member of members) {
    for (const key of keysOf(member)) {
      if (!counts.has(key)) counts.set(key, noCounts());
      counts.get(key)[member.outcome.group]++;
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
