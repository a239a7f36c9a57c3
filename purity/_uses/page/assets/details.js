// One method's verdict, and the chain of calls to each thing that it does.

const SECTIONS = [
  ["forbidden", "Forbidden effects"],
  ["unseen", "What the analysis could not see"],
  ["allowed", "Allowed effects"],
];

/** The address names the chosen method, so that Back works and a link can be shared. */
function addressOf(method) {
  const place = method.namesakes.indexOf(method);
  return `#${new URLSearchParams({ id: method.id, ...(place && { n: place }) })}`;
}

function addressedMethod(report) {
  const fields = new URLSearchParams(location.hash.slice(1));
  return report.withId(fields.get("id"))[Number(fields.get("n"))];
}

function badge({ group, verdict, basis, confidence }) {
  const text = basis === "predicted" ? `${verdict}? ${confidence}` : verdict;
  const label = basis === "predicted" ? `predicted ${verdict}, confidence ${confidence}` : verdict;
  return element("span", { class: `badge ${GROUPS[group].paint}`, title: label }, text);
}

const placeText = (place) => (place ? `${place.file}:${place.line}` : "in a library");
const quotation = (place) => place?.code && element("code", {}, place.code);

function chainOf({ section, label, detail, steps }, method, report) {
  const item = (step) => {
    const found = report.withId(step.id).filter((each) => each.place.file === step.place?.file);
    const target = found.find((each) => each.project === method.project) ?? found[0];
    const href = target && target !== method && addressOf(target);
    const name = href ? element("a", { href }, step.name) : element("b", {}, step.name);
    return element(
      "li",
      {},
      element("p", {}, span("deed", name, ` ${step.action}`), span("place", placeText(step.place))),
      quotation(step.place),
    );
  };
  return element(
    "details",
    { class: `chain ${section}`, ...(section === "allowed" ? {} : { open: "" }) },
    element("summary", {}, element("b", {}, label), ` ${detail}`),
    element("ol", {}, steps.map(item)),
  );
}

function showDetails(method, report) {
  const pane = byId("details");
  pane.scrollTop = 0;
  if (!method) return pane.replaceChildren();
  const { outcome } = method;
  const chains = report.chainsOf(method);
  const titled = (title, body) => (body.length ? [element("h3", {}, title), ...body] : []);
  const facts = {
    Source: `${placeText(method.place)}, in ${method.project}`,
    ID: method.id,
    Basis: outcome.basis,
    Level: outcome.level,
  };
  const parts = [
    element("h2", {}, badge(outcome), element("span", {}, method.name)),
    quotation(method.place),
    outcome.grounds && element("p", {}, outcome.grounds),
    ...SECTIONS.flatMap(([section, title]) =>
      titled(
        title,
        chains.filter((each) => each.section === section).map((each) => chainOf(each, method, report)),
      ),
    ),
    ...titled("Assumptions", outcome.assumptions.map((each) => element("p", {}, each))),
    element(
      "dl",
      {},
      Object.entries(facts).flatMap(([name, value]) => [
        element("dt", {}, name),
        element("dd", {}, value),
      ]),
    ),
  ];
  pane.replaceChildren(...parts.filter(Boolean));
}
