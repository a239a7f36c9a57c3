// The search box, the menus, the filters in force, and a word on those that could puzzle.

/** Best first. */
const LEVELS = {
  pure: "no effect at all",
  "locally-impure": "uses its own object",
  "parametrically-impure": "changes an argument",
  unknown: "something was not seen",
  impure: "throws, or uses anything global",
};

/** For each menu, its values with their texts. */
function menusOf(report) {
  const members = [...report.methods, ...report.endpoints];
  const outcomes = [...new Set(members.map((member) => member.outcome))];
  const worded = (words, present) =>
    Object.entries(words)
      .filter(([word]) => present.has(word))
      .map(([word, meaning]) => [word, `${word} (${meaning})`]);
  const plain = (values) => [...new Set(values)].sort().map((value) => [value, value]);
  const outer = (namespace) =>
    [...namespace.matchAll(/\./g)].map(({ index }) => `${namespace.slice(0, index)}.*`);
  return {
    effect: worded(report.effects, new Set(outcomes.flatMap((outcome) => outcome.effects))),
    namespace: plain(report.owners.flatMap(({ namespace }) => [namespace || GLOBAL, ...outer(namespace)])),
    project: plain(members.map((member) => member.project)),
    level: worded(LEVELS, new Set(outcomes.map((outcome) => outcome.level))),
  };
}

function levelHint(members) {
  const pure = members.filter(({ outcome }) => outcome.verdict === "pure" && outcome.level !== "pure");
  const effects = [...new Set(pure.flatMap(({ outcome }) => outcome.level_effects))];
  const cause = effects.length
    ? `their level comes from ${effects.join(", ")}, which a pure method may have here`
    : "that is the forest's prediction, and a level is never predicted";
  const example = pure.length ? ` The verdict of ${figure(pure.length)} of these is pure: ${cause}.` : "";
  return `A level is not a verdict: CsPurity's levels count every effect, allowed or not.${example}`;
}

function toolbarView(report, address, filters, search) {
  const box = byId("search");
  box.addEventListener("input", () => address.go({ search: box.value.trim() }, "search"));
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    byId("list").focus();
  });

  const menus = menusOf(report);
  for (const [name, options] of Object.entries(menus)) {
    const menu = byId(name);
    for (const [value, text] of options) menu.append(element("option", { value }, text));
    menu.parentElement.hidden = options.length < 2;
    menu.addEventListener("change", () =>
      address.go({ [name]: menu.value, ...(name === "namespace" && { type: null }) }),
    );
  }

  function chip([name, { label }]) {
    const text = label(address.get(name));
    const onclick = () => address.go({ [name]: null });
    return button({ "data-key": name, "aria-label": `Remove filter: ${text}`, onclick }, text);
  }

  function typeHint(query) {
    const href = address.with({ search: `*${query}*` });
    const wider = element("a", { href }, `Find every name that contains “${query}”`);
    return element("p", {}, `“${query}” is a type, and these are its own. `, wider);
  }

  enableArrows(byId("applied"));
  return (sieve) => {
    const query = address.get("search") ?? "";
    if (box.value.trim() !== query) box.value = query;
    for (const name in menus) byId(name).value = address.get(name) ?? "";
    refill(byId("applied"), Object.entries(filters).filter(([name]) => address.get(name)).map(chip));
    const hints = [
      search.namesType(query) && typeHint(query),
      address.get("level") && element("p", {}, levelHint(sieve.passing())),
    ];
    byId("hints").replaceChildren(...hints.filter(Boolean));
  };
}
