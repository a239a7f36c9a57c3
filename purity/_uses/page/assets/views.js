// The four lists: of methods, endpoints, kinds and contracts. Each has
//   sieve     what the charts count, unless the filters do not apply to it
//   all       every row, and `rows`, which gives those that pass the filters
//   columns   the table's, and `fields`, the CSV's
//   key       the fields of the address that always name a row; `tieBreakers` are added as needed
//   details   what is shown of the chosen row

/** A row's value for each field in `CHOICE`. */
const choiceOf = (row) => ({
  name: row.name,
  route: row.route,
  in: row.project,
  id: row.id,
  file: row.place?.file ?? row.file,
  line: String(row.place?.line),
});

/** The fields of an address that name the row, and no other. */
function fieldsFor(view, row) {
  const values = choiceOf(row);
  const fields = { ...NO_CHOICE };
  let rivals = view.named(values[view.key[0]]);
  for (const field of [...view.key, ...view.tieBreakers]) {
    if (rivals.length < 2 && !view.key.includes(field)) break;
    fields[field] = values[field];
    rivals = rivals.filter((rival) => choiceOf(rival)[field] === values[field]);
  }
  return fields;
}

/** The rows that the address may mean, or `null` if it names none. */
function addressedRows(view, address) {
  const name = address.get(view.key[0]);
  const given = [...view.key, ...view.tieBreakers].filter((field) => address.get(field));
  const fits = (row) => given.every((field) => choiceOf(row)[field] === address.get(field));
  return name && view.named(name).filter(fits);
}

const isKind = (word) => word.includes(":");

function memberColumns(nameTitle, nameCell, address) {
  const why = ({ outcome }) => {
    // Allowed effects are many, so only kinds and those that a filter turns on are shown.
    const asked = [address.get("effect"), ...(address.get("level") ? outcome.level_effects : [])];
    const allowed = outcome.allowed.filter((word) => isKind(word) || asked.includes(word)).join(", ");
    return [outcome.note, allowed && `(allowed: ${allowed})`].filter(Boolean).join(" ");
  };
  return [
    {
      key: "verdict",
      title: "Verdict",
      cell: ({ outcome }) => badge(outcome),
      order: ({ outcome }) => outcome.group,
    },
    {
      key: "confidence",
      title: "Confidence",
      cell: ({ outcome }) => outcome.confidence_text,
      order: ({ outcome }) => outcome.confidence,
    },
    {
      key: "name",
      title: nameTitle,
      cell: nameCell,
      order: ({ route, name }) => (route?.replace(/(\S+) (.*)/, "$2 $1") ?? name).toLowerCase(),
    },
    { key: "why", title: "Why", cell: why, order: (member) => why(member) || null },
  ];
}

const MEMBER_FIELDS = {
  name: (member) => member.name,
  id: (member) => member.id,
  project: (member) => member.project,
  file: ({ place }) => place.file,
  line: ({ place }) => place.line,
  verdict: ({ outcome }) => outcome.verdict,
  basis: ({ outcome }) => outcome.basis,
  confidence: ({ outcome }) => outcome.confidence,
  pure_probability: ({ outcome }) => outcome.probability,
  level: ({ outcome }) => outcome.level,
  effects: ({ outcome }) => outcome.effects.filter((word) => !isKind(word)).join(" "),
  kinds: ({ outcome }) => outcome.effects.filter(isKind).join(" "),
  why: ({ outcome }) => outcome.note,
};

const nameCell = (name, aside) => [span("name", breakable(name)), aside && span("note", breakable(aside))];
const countColumn = (key, title, count) => ({ key, title, cell: (row) => figure(count(row)), order: count });

function methodsView(report, sieve, address) {
  // Projects that share a file would otherwise have rows that look the same.
  const cell = ({ id, name, project }) => nameCell(name, report.withId(id).length > 1 && project);
  return {
    noun: "method",
    sieve,
    all: report.methods,
    rows: () => sieve.passing(),
    columns: memberColumns("Method", cell, address),
    fields: MEMBER_FIELDS,
    key: ["id", "in"],
    tieBreakers: ["file"],
    named: report.withId,
    details: memberDetails,
  };
}

function endpointsView(report, sieve, address) {
  const cell = ({ route, name, project }) => nameCell(route, `${name.replace(/(?<=.)\(.*/, "")}, in ${project}`);
  return {
    noun: "endpoint",
    sieve,
    all: report.endpoints,
    rows: () => sieve.passing(),
    columns: memberColumns("Route", cell, address),
    fields: { route: (endpoint) => endpoint.route, ...MEMBER_FIELDS },
    key: ["route", "in"],
    tieBreakers: ["id", "file", "line"],
    details: memberDetails,
  };
}

/** An effect that has kinds is shown as those, and they come first. */
function kindsView(report, sieves) {
  const words = Object.keys(report.effects);
  const others = words.filter((word) => !words.some((kind) => kind.startsWith(`${word}:`)) && !isKind(word));
  const all = [...words.filter(isKind), ...others].map((name) => ({ name, meaning: report.effects[name] }));

  function rows() {
    for (const [list, sieve] of Object.entries(sieves)) {
      const having = new Map(all.map((row) => [row.name, (row[list] = [])]));
      for (const member of sieve.passing()) {
        for (const word of member.outcome.effects) having.get(word)?.push(member);
      }
    }
    return all.filter((row) => row.methods.length || row.endpoints.length);
  }

  const counts = { methods: (row) => row.methods.length, endpoints: (row) => row.endpoints.length };
  return {
    noun: "kind",
    sieve: sieves.methods,
    all,
    rows,
    columns: [
      { key: "name", title: "Kind", cell: (row) => nameCell(row.name, row.meaning), order: (row) => row.name },
      countColumn("methods", "Methods", counts.methods),
      ...(report.endpoints.length ? [countColumn("endpoints", "Endpoints", counts.endpoints)] : []),
    ],
    fields: { kind: (row) => row.name, ...counts },
    key: ["name"],
    details: kindDetails,
  };
}

function contractsView(report) {
  const counts = {
    members: (contract) => contract.members,
    findings: ({ breaches }) => breaches.filter(({ isNote }) => !isNote).length,
    notes: ({ breaches }) => breaches.filter(({ isNote }) => isNote).length,
  };
  const rank = (contract) => Object.keys(CONTRACT_STATES).indexOf(stateOf(contract));
  return {
    noun: "contract",
    all: report.contracts,
    rows: () => report.contracts,
    columns: [
      { key: "verdict", title: "State", cell: stateBadge, order: rank },
      { key: "name", title: "Contract", cell: (row) => nameCell(row.name), order: (row) => row.name.toLowerCase() },
      countColumn("members", "Members", counts.members),
      countColumn("findings", "Findings", counts.findings),
      countColumn("notes", "Notes", counts.notes),
    ],
    fields: { contract: (row) => row.name, state: stateOf, forbids: (row) => row.terms, ...counts },
    key: ["name"],
    tieBreakers: ["file"],
    details: contractDetails,
  };
}

/** By name, which is the noun's plural. */
function viewsOf(report, filters, address) {
  const methods = new Sieve(report.methods, filters, address);
  const endpoints = new Sieve(report.endpoints, filters, address);
  const views = [
    methodsView(report, methods, address),
    endpointsView(report, endpoints, address),
    kindsView(report, { methods, endpoints }),
    contractsView(report),
  ];
  for (const view of views) {
    view.name = `${view.noun}s`;
    view.tieBreakers ??= [];
    view.named ??= (name) => view.all.filter((row) => choiceOf(row)[view.key[0]] === name);
  }
  return new Map(views.map((view) => [view.name, view]));
}
