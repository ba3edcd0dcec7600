// Making and finding elements. Strings only ever become text nodes and attributes' values.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * Leaves text that is already right alone, so that a selection or a screen reader is undisturbed.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) {
    element.textContent = text;
  }
}

/**
 * @param {Element} button
 * @param {boolean} pressed
 */
export function setPressed(button, pressed) {
  button.setAttribute('aria-pressed', String(pressed));
}

/**
 * Does not wait for the service, so that a quick second click undoes the first.
 * @param {Element} button
 * @returns whether it is now pressed
 */
export function toggle(button) {
  const pressed = button.getAttribute('aria-pressed') !== 'true';
  setPressed(button, pressed);
  return pressed;
}

/** @param {Element} element */
export function flash(element) {
  element.classList.add('lit');
  setTimeout(() => element.classList.remove('lit'), 160);
}

/** @param {number} index of a track, whose colour is this CSS variable */
export function trackColour(index) {
  return `--track-${index % 8}`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {number} number */
export function rounded(number) {
  return String(Number(number.toFixed(3)));
}

let toastTimer = 0;

/** @param {string} message */
export function toast(message) {
  setText(byId('toast'), message);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => setText(byId('toast'), ''), 6000);
}

/**
 * A range input and its reading. While it is being moved, the service's older values are ignored.
 * @param {Attributes} attributes
 * @param {(value: number) => string} format
 * @param {(value: number) => void} onMove
 */
export function slider(attributes, format, onMove) {
  const input = html('input', {type: 'range', ...attributes});
  const output = html('output', {'aria-hidden': 'true'});
  let movedAt = -Infinity;
  /** @param {number} value */
  const paint = (value) => {
    const share = (value - Number(input.min)) / (Number(input.max) - Number(input.min));
    input.style.setProperty('--fill', `${100 * (share || 0)}%`);
    setText(output, format(value));
  };
  input.oninput = () => {
    movedAt = performance.now();
    paint(input.valueAsNumber);
    onMove(input.valueAsNumber);
  };
  /** @param {number} value */
  const show = (value) => {
    if (performance.now() - movedAt > 400) {
      input.valueAsNumber = value;
      paint(value);
    }
  };
  return {input, output, show};
}
