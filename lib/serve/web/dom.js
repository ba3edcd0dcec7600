// Making and finding elements. Strings only ever become text nodes and attributes' values.
import {Refusal} from './model.js';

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
 * The same, for text with a song's names in it. It may wrap after the marks that join their words.
 * @param {Element} element
 * @param {string} text
 */
export function setWords(element, text) {
  if (element.textContent !== text) {
    const words = (text.match(/[^_/・、]*[_/・、]*/g) || []).filter(Boolean);
    element.replaceChildren(...words.flatMap((each) => [html('wbr'), each]).slice(1));
  }
}

/**
 * A name from the song. It wraps only between its words, and a word that is too long ends in an
 * ellipsis. A name in Arabic or Hebrew leaves the text around it in order.
 * @param {string} name
 */
export function nameOf(name) {
  const element = html('bdi', {class: 'name', title: name});
  setWords(element, name);
  return element;
}

/**
 * Marks a field whose text was refused, and selects the word that is wrong.
 * @param {HTMLInputElement} input
 * @param {string} sent its text then; if that has been edited since, the place is lost
 * @param {unknown} error
 */
export function markMistake(input, sent, error) {
  if (!(error instanceof Refusal) || error.column === 0 || input.value !== sent) {
    return;
  }
  // A column counts characters, and a selection counts UTF-16 units.
  const start = [...sent].slice(0, error.column - 1).join('').length;
  const [wrong] = /^([()]|[^\s()]*)/.exec(sent.slice(start)) || [''];
  input.setAttribute('aria-invalid', 'true');
  input.focus();
  input.setSelectionRange(start, start + wrong.length);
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

const DIGITS = new Intl.NumberFormat('en', {useGrouping: false, maximumSignificantDigits: 12});

/**
 * A number as a command takes it: with no exponent, and none of the noise of binary fractions.
 * @param {number} number
 */
export function decimal(number) {
  return DIGITS.format(number + 0); // which makes -0 into 0
}

/** @param {number} number */
export function rounded(number) {
  return decimal(Math.abs(number) < 1 ? Number(number.toPrecision(3)) : Number(number.toFixed(3)));
}

let toastTimer = 0;

/** @param {string} message */
export function toast(message) {
  setText(byId('toast'), message);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => setText(byId('toast'), ''), 6000);
}
