// What is said of the chosen row: a method's or an endpoint's chains, where a kind of effect
// happens, or what breaks a contract. `links` gives the addresses of rows.

const SECTIONS = [
  ["forbidden", "Forbidden effects"],
  ["unseen", "What the analysis could not see"],
  ["allowed", "Allowed effects"],
];
const MOST_DETAILED = 30;

function badge({ group, verdict, basis }) {
  const isPredicted = basis === "predicted";
  const attributes = { class: `badge ${GROUPS[group].paint}`, title: GROUPS[group].label };
  return element("span", attributes, isPredicted ? `${verdict}?` : verdict);
}

const placeText = (place) => `${place.file}:${place.line}`;
const quotation = (place) => place?.code && element("code", {}, place.code);
const paragraph = (...children) => element("p", {}, ...children);
const titled = (title, body) => (body.length ? [element("h3", {}, title), ...body] : []);
const link = (href, text) => element("a", { href }, text);

function factList(facts) {
  const entries = Object.entries(facts).filter(([, value]) => value);
  const fact = ([name, value]) => [element("dt", {}, name), element("dd", {}, value)];
  return element("dl", {}, entries.flatMap(fact));
}

/** `from` is the row that is shown, which needs no link to itself. */
function stepItem(step, from, report, links, remark) {
  const found = report.withId(step.id).filter(({ place }) => place.file === step.place?.file);
  const target = found.find(({ project }) => project === from?.project) ?? found[0];
  const name = target && target !== from ? link(links.method(target), step.name) : element("b", {}, step.name);
  const library = step.pack ? `says the pack ${step.pack}` : "in a library";
  const place = [step.place ? placeText(step.place) : library, remark].filter(Boolean).join(" · ");
  return element(
    "li",
    {},
    paragraph(span("deed", name, ` ${step.action}`), span("place", place)),
    quotation(step.place),
  );
}

function chainOf({ section, label, detail, steps }, from, report, links) {
  return element(
    "details",
    { class: `chain ${section}`, ...(section === "allowed" ? {} : { open: "" }) },
    element("summary", {}, element("b", {}, label), ` ${detail}`),
    element("ol", {}, steps.map((step) => stepItem(step, from, report, links))),
  );
}

function levelText({ level, level_effects: effects }) {
  const cause = `. CsPurity counts ${effects.join(", ")}, which a pure method may have here`;
  return effects.length ? level + cause : level;
}

function memberDetails(member, report, links) {
  const { outcome } = member;
  const chains = report.chainsOf(member);
  const chainsIn = (name) =>
    chains.filter(({ section }) => section === name).map((chain) => chainOf(chain, member, report, links));
  const isPredicted = outcome.basis === "predicted";
  return [
    element("h2", {}, badge(outcome), element("span", {}, breakable(member.route ?? member.name))),
    quotation(member.place),
    outcome.grounds && paragraph(outcome.grounds),
    ...SECTIONS.flatMap(([section, title]) => titled(title, chainsIn(section))),
    ...titled("Assumptions", outcome.assumptions.map((text) => paragraph(text))),
    factList({
      Handler: member.route && member.name,
      Source: `${placeText(member.place)}, in ${member.project}`,
      ID: member.id,
      Basis: isPredicted ? `predicted, with confidence ${outcome.confidence_text}` : outcome.basis,
      Level: levelText(outcome),
    }),
  ];
}

/** The last lines of scanned code on the members' ways to an effect, the most reached first. */
function origins(members, effect, report) {
  const last = members.map((member) => report.stepsTo(member, effect).findLast((step) => step.place));
  const alike = Map.groupBy(last.filter(Boolean), (step) => `${placeText(step.place)} ${step.action}`);
  return [...alike.values()].sort((a, b) => b.length - a.length);
}

function firstOf(items, draw) {
  const rest = items.length - MOST_DETAILED;
  const drawn = items.slice(0, MOST_DETAILED).map(draw);
  const list = element("ul", {}, drawn, rest > 0 && element("li", {}, `and ${figure(rest)} more`));
  return items.length ? [list] : [];
}

function kindDetails({ name, meaning, methods, endpoints }, report, links) {
  const listed = (members, noun) =>
    members.length > 0 && link(links.having(name, `${noun}s`), `List ${counted(members.length, noun)}`);
  const route = (endpoint) =>
    element("li", {}, link(links.endpoint(endpoint), endpoint.route), " ", span("place", endpoint.project));
  const origin = (steps) =>
    stepItem(steps[0], null, report, links, `from ${counted(steps.length, "method")}`);
  return [
    element("h2", {}, element("span", {}, name)),
    paragraph(`Code that ${meaning}, itself or through what it calls.`),
    element("p", { class: "actions" }, listed(methods, "method"), listed(endpoints, "endpoint")),
    ...titled("Endpoints", firstOf(endpoints, route)),
    ...titled("Where it happens", firstOf(origins(methods, name, report), origin)),
  ];
}

/** Worst first. */
const CONTRACT_STATES = {
  invalid: { paint: "impure", meaning: "It cannot be checked as it is written." },
  broken: { paint: "impure", meaning: "Some of its code does what it forbids." },
  unproven: { paint: "unknown", meaning: "It has only notes, such as on code that cannot be seen." },
  kept: { paint: "pure", meaning: "Nothing was found against it." },
};

function stateOf({ error, breaches }) {
  if (error) return "invalid";
  if (breaches.some((breach) => !breach.isNote)) return "broken";
  return breaches.length ? "unproven" : "kept";
}

const stateBadge = (contract) =>
  span(`badge ${CONTRACT_STATES[stateOf(contract)].paint}`, stateOf(contract));

function contractDetails(contract, report, links) {
  const chain = ({ message, advice, isNote, place, steps }) => {
    const section = isNote ? "unseen" : "forbidden";
    const detail = `${message}. Fix: ${advice}.`;
    const label = placeText(place).split("/").at(-1);
    return chainOf({ section, label, detail, steps }, null, report, links);
  };
  const chains = (areNotes) => contract.breaches.filter(({ isNote }) => isNote === areNotes).map(chain);
  return [
    element("h2", {}, stateBadge(contract), element("span", {}, contract.name)),
    paragraph(CONTRACT_STATES[stateOf(contract)].meaning),
    contract.error && paragraph(contract.error),
    ...titled("Findings", chains(false)),
    ...titled("Notes", chains(true)),
    factList({ Selects: counted(contract.members, "member"), Forbids: contract.terms, In: contract.file }),
  ];
}

/** `like` are the rows that may have been meant, each with a text and an address. */
function absenceDetails(noun, name, like, isAmbiguous) {
  const reason = isAmbiguous
    ? `This report has more than one such ${noun}, and the link does not say which.`
    : `This report has no such ${noun}. It may have been renamed, moved or removed since the link was made.`;
  return [
    element("h2", {}, element("span", {}, isAmbiguous ? "Which one?" : "Not found")),
    element("code", {}, name),
    paragraph(reason),
    ...titled("Of the same name", firstOf(like, ({ text, href }) => element("li", {}, link(href, text)))),
  ];
}
