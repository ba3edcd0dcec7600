// A control for each param, of the kind that suits it.
import {latestSender, send, word} from './commands.js';
import {byId, decimal, html, nameOf, setText} from './dom.js';
import {fader, numberField} from './fader.js';

/**
 * @typedef {import('./model.js').Param} Param
 * @typedef {import('./model.js').Value} Value
 * @typedef {import('./model.js').State} State
 * @typedef {(param: Param, id: string, set: (value: Value) => void) =>
 *           {parts: Node[], show: (value: Value, state: State) => void}} Control
 */

const MOST_SEGMENTS = 6;

/**
 * The switch shows what the flag was set to. While a hold or a pulse keeps it true, a note says so.
 * @type {Control}
 */
function flag(param, id, set) {
  const input = html('input', {id, type: 'checkbox', role: 'switch'});
  input.onchange = () => set(input.checked);
  const note = html('small', {id: `held:${param.name}`});
  const pulse = html('button',
    {id: `pulse:${id}`, class: 'small', 'aria-label': `Pulse ${param.name}`}, 'Pulse');
  pulse.onclick = () => send(`pulse ${word(param.name)}`);
  input.setAttribute('aria-describedby', note.id);
  return {
    parts: [html('label', {for: id, class: 'switch'}, nameOf(param.name), note), pulse, input],
    show(value, {clearing, tempo}) {
      const held = Object.keys(clearing).includes(param.name);
      const seconds = Math.max(1, Math.ceil(clearing[param.name] * 60 / tempo));
      input.checked = Boolean(value) && !held;
      input.classList.toggle('held', held);
      setText(note, held ? `still true for ${seconds} s` : param.hold ? 'has a hold' : '');
    },
  };
}

/** @type {Control} */
function segments(param, id, set) {
  const radios = (param.choices || []).map((value) =>
    html('input', {id: `${id}:${value}`, type: 'radio', name: id, value}));
  radios.forEach((radio) => { radio.onchange = () => set(radio.value); });
  const group = html('div', {class: 'segments', role: 'radiogroup', 'aria-label': param.name},
    ...radios.map((radio) => html('label', {}, radio, nameOf(radio.value))));
  return {
    parts: [nameOf(param.name), group],
    show: (value) => radios.forEach((radio) => { radio.checked = radio.value === value; }),
  };
}

/** @type {Control} */
function menu(param, id, set) {
  const select = html('select', {id},
    ...(param.choices || []).map((value) => html('option', {value}, value)));
  let shown = '';
  select.onchange = () => set(shown = select.value);
  return {
    parts: [html('label', {for: id}, nameOf(param.name)), select],
    show(value) {
      if (value !== shown) { // setting it would move the highlight of a menu that is open
        select.value = shown = String(value);
      }
    },
  };
}

/** @type {Control} */
function ranged(param, id, set) {
  const {rail, field, show} = fader(id, param.name, param.range || [], set);
  return {
    parts: [html('label', {for: id}, nameOf(param.name)), field, rail],
    show: (value) => show(Number(value)),
  };
}

/** @type {Control} */
function number(param, id, set) {
  const {input, show} = numberField(id, param.name, [-Infinity, Infinity], set);
  return {
    parts: [html('label', {for: id}, nameOf(param.name)), input],
    show: (value) => show(Number(value)),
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
  return param.range ? ranged : number;
}

/**
 * @param {import('./model.js').Song} song
 * @returns {import('./model.js').Panel}
 */
export function paramsPanel(song) {
  const controls = song.params.map((param) => {
    const sendLatest = latestSender();
    return controlFor(param)(param, `param:${param.name}`, (value) => sendLatest(
      `set ${word(param.name)} ${typeof value === 'number' ? decimal(value) : word(`${value}`)}`));
  });
  byId('params-panel').hidden = controls.length === 0;
  byId('params').replaceChildren(
    ...controls.map(({parts}) => html('div', {class: 'param'}, ...parts)));
  return {
    show: (state) => song.params.forEach(({name}, index) =>
      name in state.params && controls[index].show(state.params[name], state)),
  };
}
