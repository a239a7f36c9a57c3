// Unpacks the tables that `records.py` describes.

/** What the page colours by, best first. A guess never looks like a traced verdict. */
const GROUPS = [
  { verdict: "pure", predicted: false },
  { verdict: "pure", predicted: true },
  { verdict: "conditional", predicted: false },
  { verdict: "unknown", predicted: false },
  { verdict: "impure", predicted: true },
  { verdict: "impure", predicted: false },
].map(({ verdict, predicted }) => ({
  verdict,
  predicted,
  label: predicted ? `predicted ${verdict}` : verdict,
  paint: predicted ? `${verdict} predicted` : verdict,
}));

const BINS = 20;

async function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

async function loadReport() {
  const dataset = await unpack(byId("data").textContent);
  const { texts, places, links, topics, owners, outcomes } = dataset;

  for (const outcome of outcomes) {
    const predicted = outcome.basis === "predicted";
    outcome.group = GROUPS.findIndex(
      (group) => group.verdict === outcome.verdict && group.predicted === predicted,
    );
    outcome.bin =
      outcome.probability === null ? null : Math.min(Math.floor(outcome.probability * BINS), BINS - 1);
    outcome.blockers = outcome.blockers.map((row) => texts[row]);
    outcome.assumptions = outcome.assumptions.map((row) => texts[row]);
  }

  function placeAt(row) {
    const [file, line, code] = places[row];
    return { file: texts[file], line, code: texts[code] };
  }

  function stepsFrom(first) {
    const steps = [];
    for (let row = first; row !== null; ) {
      const [id, name, action, place, pack, next] = links[row];
      steps.push({
        id: texts[id],
        name: texts[name],
        action: texts[action],
        place: place === null ? null : placeAt(place),
        pack: texts[pack],
      });
      row = next;
    }
    return steps;
  }

  /** A method, or an endpoint's code. */
  const member = ([id, name, owner, project, place, outcome, chains], index) => ({
    index,
    id: texts[id],
    name: texts[name],
    owner: owners[owner],
    project: texts[project],
    place: placeAt(place),
    outcome: outcomes[outcome],
    chains,
  });
  const breach = ({ message, advice, is_note, place, link }) => ({
    message,
    advice,
    isNote: is_note,
    place: placeAt(place),
    steps: stepsFrom(link),
  });

  const methods = dataset.methods.map(member);
  const named = Map.groupBy(methods, (method) => method.id);
  return {
    notices: dataset.notices,
    causes: dataset.causes,
    effects: dataset.effects,
    owners,
    methods,
    endpoints: dataset.endpoints.map(([route, row], index) => ({ ...member(row, index), route })),
    contracts: dataset.contracts.map((contract) => ({
      ...contract,
      breaches: contract.breaches.map(breach),
    })),
    withId: (id) => named.get(id) ?? [],
    chainsOf: ({ chains }) =>
      chains.map(([topic, link]) => ({ ...topics[topic], steps: stepsFrom(link) })),
    stepsTo({ chains }, effect) {
      const [, link = null] = chains.find(([topic]) => topics[topic].label === effect) ?? [];
      return stepsFrom(link);
    },
  };
}
