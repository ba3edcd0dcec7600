// A control for each param, of the kind that suits it.
import {latestSender, send, word} from './api.js';
import {byId, html, rounded, slider} from './dom.js';

/**
 * @typedef {import('./api.js').Param} Param
 * @typedef {import('./api.js').Value} Value
 * @typedef {(value: Value) => void} Setter
 * @typedef {(param: Param, id: string, set: Setter) => {parts: Node[], show: Setter}} Control
 */

const MOST_SEGMENTS = 6;

/** @type {Control} */
function flag(param, id, set) {
  const input = html('input', {id, type: 'checkbox', role: 'switch'});
  // One with a hold reads true for a while after it is cleared, which the switch then shows.
  input.onchange = () => set(input.checked);
  const pulse = html('button',
    {id: `pulse:${id}`, class: 'small', 'aria-label': `Pulse ${param.name}`}, 'Pulse');
  pulse.onclick = () => send(`pulse ${word(param.name)}`);
  return {
    parts: [html('label', {for: id, class: 'switch'}, param.name), pulse, input],
    show: (value) => { input.checked = Boolean(value); },
  };
}

/** @type {Control} */
function segments(param, id, set) {
  const radios = (param.choices || []).map((value) =>
    html('input', {id: `${id}:${value}`, type: 'radio', name: id, value}));
  radios.forEach((radio) => { radio.onchange = () => set(radio.value); });
  const group = html('div', {class: 'segments', role: 'radiogroup', 'aria-label': param.name},
    ...radios.map((radio) => html('label', {}, radio, html('span', {}, radio.value))));
  return {
    parts: [html('span', {}, param.name), group],
    show: (value) => radios.forEach((radio) => { radio.checked = radio.value === value; }),
  };
}

/** @type {Control} */
function menu(param, id, set) {
  const select = html('select', {id},
    ...(param.choices || []).map((value) => html('option', {value}, value)));
  select.onchange = () => set(select.value);
  let shown = '';
  return {
    parts: [html('label', {for: id}, param.name), select],
    show(value) {
      if (value !== shown) { // setting it would move the highlight of a menu that is open
        select.value = shown = String(value);
      }
    },
  };
}

/** @type {Control} */
function fader(param, id, set) {
  const [min, max] = param.range || [];
  const whole = [min, max, param.start].every(Number.isInteger) && max - min >= 3;
  const step = whole ? 1 : 10 ** Math.floor(Math.log10((max - min || 1) / 100));
  const {input, output, show} = slider({id, min, max, step}, rounded, set);
  return {
    parts: [html('label', {for: id}, param.name), output, input],
    show: (value) => show(Number(value)),
  };
}

/** @type {Control} */
function number(param, id, set) {
  const input = html('input', {id, type: 'number', step: 'any'});
  input.onchange = () => input.value !== '' && set(input.valueAsNumber);
  return {
    parts: [html('label', {for: id}, param.name), input],
    show(value) {
      if (document.activeElement !== input) {
        input.value = String(value);
      }
    },
  };
}

/** @param {Param} param */
function controlFor(param) {
  if (param.choices) {
    return param.choices.length > MOST_SEGMENTS ? menu : segments;
  }
  if (param.kind === 'flag') {
    return flag;
  }
  return param.range ? fader : number;
}

/**
 * @param {import('./api.js').Song} song
 * @returns {import('./api.js').Panel}
 */
export function paramsPanel(song) {
  const controls = song.params.map((param) => {
    const sendLatest = latestSender();
    return controlFor(param)(param, `param:${param.name}`,
      (value) => sendLatest(`set ${word(param.name)} ${word(String(value))}`));
  });
  byId('params-panel').hidden = controls.length === 0;
  byId('params').replaceChildren(
    ...controls.map(({parts}) => html('div', {class: 'param'}, ...parts)));
  return {
    show: (state) => song.params.forEach(({name}, index) =>
      name in state.params && controls[index].show(state.params[name])),
  };
}
