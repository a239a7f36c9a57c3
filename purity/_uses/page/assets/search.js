// What the search box finds.

/** Returns a function from a query to a test of a method or an endpoint. Case does not matter. */
function searchIn(owners) {
  const typesByName = Map.groupBy(
    owners.flatMap((owner) => typeNames(owner).map((name) => ({ name, owner }))),
    ({ name }) => name,
  );
  const typesNamed = (query) => typesByName.get(bare(query.toLowerCase())) ?? [];

  function search(query) {
    const types = new Set(typesNamed(query).map(({ owner }) => owner));
    if (types.size) return (member) => types.has(member.owner);
    const tests = query.toLowerCase().split(/\s+/).map(wordTest);
    return (member) => tests.every((test) => test(member));
  }
  return Object.assign(search, { namesType: (query) => typesNamed(query).length > 0 });
}

/** Types are listed without their type parameters, which C# and IDs write differently. */
function bare(name) {
  return name.replace(/(?<=[\p{L}\p{N}_])(<[^<>]*>|`+\d+)(?=\.|$)/gu, "");
}

/** `Line`, `Cart.Line` and `Shop.Cart.Line` all name one type. */
function typeNames({ namespace, name }) {
  const parts = `${namespace}.${name}`.toLowerCase().split(".").filter(Boolean);
  return parts.map((_, first) => parts.slice(first).join("."));
}

/** A word is sought in parameters and files only if it looks like a signature or a path. */
function wordTest(word) {
  const isSignature = /^m:|[(),]/.test(word);
  const isPath = /\/|\.(cs|razor|cshtml)$/.test(word);
  const pieces = (isSignature || isPath ? word : bare(word)).split("*");
  return (member) => {
    if (isSignature) return occursIn(`${member.id}\n${member.name}`.toLowerCase(), pieces);
    member.searched ??= searchedName(member);
    const text = isPath ? `${member.searched}\n${member.place.file.toLowerCase()}` : member.searched;
    return occursIn(text, pieces);
  };
}

function searchedName({ owner, name, route = "" }) {
  const own = name.slice(name.indexOf(".") + 1).split("(")[0];
  return `${owner.namespace}.${owner.name}.${own}\n${route}`.toLowerCase();
}

function occursIn(text, pieces) {
  let from = 0;
  return pieces.every((piece) => {
    const at = text.indexOf(piece, from);
    from = at + piece.length;
    return at >= 0;
  });
}
