// Builds elements. Strings only ever become text nodes and attribute values, never markup.

const byId = (id) => document.getElementById(id);
const figure = new Intl.NumberFormat("en").format;
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Only none is 0%, and only all is 100%. */
function percentage(count, total) {
  const whole = total ? Math.round((100 * count) / total) : 0;
  if (whole === 0 && count > 0) return "<1%";
  return whole === 100 && count < total ? ">99%" : `${whole}%`;
}

/** An absent or empty child is left out, so that one can be written as `condition && child`. */
function element(tag, { style, onclick, ...attributes } = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  Object.assign(node.style, style);
  if (onclick) node.addEventListener("click", onclick);
  node.append(...children.flat().filter(Boolean));
  return node;
}

const span = (name, ...children) => element("span", { class: name }, ...children);
const button = (attributes, ...children) =>
  element("button", { type: "button", ...attributes }, ...children);

/** Cuts a name after each dot and the like, where a line may well end. */
const segments = (name) => name.split(/(?<=[./(])(?=[^)*])/);
const breakable = (name) => segments(name).flatMap((part) => [part, element("wbr")]);

/** Replaces a group's buttons, and keeps the focus on the same key or else within the group. */
function refill(group, children) {
  const focused = group.contains(document.activeElement) ? document.activeElement : null;
  group.replaceChildren(...children);
  const buttons = [...group.querySelectorAll("button")];
  const stop = buttons.find(({ dataset }) => dataset.key === focused?.dataset.key) ?? buttons[0];
  for (const node of buttons) node.tabIndex = node === stop ? 0 : -1;
  if (focused) stop?.focus({ preventScroll: true });
}

/** Makes a group one stop for Tab, with the arrow keys moving inside it. */
function enableArrows(group) {
  const steps = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
  group.addEventListener("keydown", (event) => {
    if (!(event.key in steps) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const buttons = [...group.querySelectorAll("button")];
    const next = buttons.at((buttons.indexOf(event.target) + steps[event.key]) % buttons.length);
    event.target.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  });
}
