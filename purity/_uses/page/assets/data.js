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
  const { texts, places, links, topics, owners, outcomes, methods, notices, causes } =
    await unpack(byId("data").textContent);

  for (const outcome of outcomes) {
    const predicted = outcome.basis === "predicted";
    outcome.group = GROUPS.findIndex(
      (each) => each.verdict === outcome.verdict && each.predicted === predicted,
    );
    outcome.bin =
      outcome.probability === null ? null : Math.min(Math.floor(outcome.probability * BINS), BINS - 1);
    outcome.blockers = outcome.blockers.map((each) => texts[each]);
    outcome.assumptions = outcome.assumptions.map((each) => texts[each]);
  }

  function placeAt(row) {
    const [file, line, code] = places[row];
    return { file: texts[file], line, code: texts[code] };
  }

  function stepsFrom(first) {
    const steps = [];
    for (let row = first; row !== null; ) {
      const [id, name, action, place, next] = links[row];
      steps.push({
        id: texts[id],
        name: texts[name],
        action: texts[action],
        place: place === null ? null : placeAt(place),
      });
      row = next;
    }
    return steps;
  }

  const unpacked = methods.map(([id, name, owner, project, place, outcome, chains], index) => ({
    index,
    id: texts[id],
    name: texts[name],
    owner: owners[owner],
    project: texts[project],
    place: placeAt(place),
    outcome: outcomes[outcome],
    chains,
  }));
  const named = Map.groupBy(unpacked, (method) => method.id);
  for (const method of unpacked) method.namesakes = named.get(method.id);

  return {
    notices,
    causes,
    owners,
    methods: unpacked,
    withId: (id) => named.get(id) ?? [],
    chainsOf: (method) =>
      method.chains.map(([topic, link]) => ({ ...topics[topic], steps: stepsFrom(link) })),
  };
}
