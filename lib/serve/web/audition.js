// The audition panel. The engine renders the steps or the tune, which sound as they would anywhere.
import {getNames, render} from './api.js';
import {byId, html, inputById, markMistake, setText} from './dom.js';
import {Refusal, explain} from './model.js';

/** @typedef {Record<string, string>} Fields */

const MOST_NOTES_SHOWN = 256;
const form = /** @type {HTMLFormElement} */ (byId('audition'));

/** @type {AudioContext | undefined} */
let speakers;
/** @type {?AbortController} stops what is being rendered or played */
let playback = null;

/** @returns {Fields} */
function readFields() {
  const filled = [...new FormData(form)].filter(([, value]) => String(value).trim() !== '');
  return {...(inputById('styles').value ? {} : {steps: ''}), ...Object.fromEntries(filled)};
}

// A tune's style has its own instruments, tempo and rhythm. A disabled field is not sent.
function showFields() {
  const kind = inputById('styles').value ? 'tune' : 'steps';
  for (const part of form.querySelectorAll('[data-for]')) {
    const unused = part.toggleAttribute('hidden', part.getAttribute('data-for') !== kind);
    part.querySelectorAll('[name]').forEach((field) => field.toggleAttribute('disabled', unused));
  }
}

/** @param {string[]} warnings */
function showWarnings(warnings) {
  byId('audition-warnings').replaceChildren(...warnings.map((text) => html('li', {}, text)));
}

function clearMessages() {
  setText(byId('audition-error'), '');
  showWarnings([]);
  form.querySelectorAll('[aria-invalid]').forEach((field) => field.removeAttribute('aria-invalid'));
}

/**
 * @param {unknown} error
 * @param {Fields} fields that were sent
 */
function showError(error, fields) {
  const field = error instanceof Refusal && form.elements.namedItem(error.source);
  setText(byId('audition-error'), explain(error));
  if (field instanceof HTMLInputElement) {
    markMistake(field, fields[field.name], error);
  }
}

/**
 * @param {string} id of a button
 * @param {boolean} waiting
 */
function showWaiting(id, waiting) {
  byId(id).setAttribute('aria-busy', String(waiting));
  setText(byId('audition-status'), form.querySelector('[aria-busy=true]') ? 'Rendering…' : '');
}

function stop() {
  if (playback) {
    playback.abort();
  }
  playback = null;
  setText(byId('hear'), 'Play');
  showWaiting('hear', false);
}

/**
 * Lists the melody's notes, and returns a function that lights those that sound at a time.
 * @param {string} lines of JSON
 */
function showNotes(lines) {
  /** @type {import('./model.js').SongEvent[]} */
  const events = lines.trim().split('\n').map((line) => JSON.parse(line));
  const end = events[events.length - 1];
  const notes = events.filter((event) => event.type === 'note' && event.track === 'melody')
    .slice(0, MOST_NOTES_SHOWN);
  const items = notes.map((note) => html('li', {}, note.name));
  byId('heard').replaceChildren(...items);
  return (/** @type {number} */ seconds) => notes.forEach((note, index) => {
    const beats = (seconds - note.seconds) * end.beat / end.seconds;
    items[index].classList.toggle('lit', beats >= 0 && beats < note.beats);
  });
}

/**
 * The notes and the sound are of the same fields, and are shown together or not at all.
 * @param {Fields} fields
 * @param {AbortSignal} signal
 */
async function play(fields, signal) {
  // A browser allows sound only from within a click or a key press, so this cannot wait.
  const context = speakers = speakers || new AudioContext();
  context.resume();
  const [events, sound] = await Promise.all(
    ['json', 'wav'].map((format) => render({...fields, format}, signal)));
  const lines = await events.file.text();
  const buffer = await context.decodeAudioData(await sound.file.arrayBuffer());
  if (signal.aborted) {
    return;
  }
  showWaiting('hear', false);
  showWarnings(sound.warnings);
  const light = showNotes(lines);
  const source = new AudioBufferSourceNode(context, {buffer});
  source.connect(context.destination);
  source.start();
  signal.onabort = () => source.stop();
  const began = context.currentTime;
  while (!signal.aborted && context.currentTime - began < buffer.duration) {
    light(context.currentTime - began);
    await new Promise(requestAnimationFrame);
  }
  light(-1);
}

async function startPlaying() {
  const fields = readFields();
  const {signal} = playback = new AbortController();
  clearMessages();
  byId('heard').replaceChildren();
  setText(byId('hear'), 'Stop');
  showWaiting('hear', true);
  await play(fields, signal).catch((error) => signal.aborted || showError(error, fields));
  if (!signal.aborted) {
    stop();
  }
}

async function download() {
  const fields = readFields();
  clearMessages();
  showWaiting('download', true);
  try {
    const {file, warnings} = await render({...fields, format: 'mid'});
    const href = URL.createObjectURL(file);
    html('a', {href, download: 'melody.mid'}).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
    showWarnings(warnings);
  } catch (error) {
    showError(error, fields);
  }
  showWaiting('download', false);
}

// Any scale may be typed. The menu beside the field lists them all, and keeps the typed root.
async function offerNames() {
  const {scales, instruments, styles} = await getNames();
  byId('styles').append(...styles.map((name) => new Option(`Tune: ${name}`, name)));
  const menu = /** @type {HTMLSelectElement} */ (byId('scales'));
  byId('instruments').replaceChildren(...instruments.map((name) => new Option(name)));
  menu.replaceChildren(...scales.map((name) => new Option(name)));
  const parts = () => /^\s*([A-G][#b♯♭]?(?=\s|$))?\s*(.*)/i.exec(inputById('scale').value) || [];
  const showTyped = () => { menu.value = parts()[2].trim(); };
  byId('scale').oninput = showTyped;
  menu.onchange = () => {
    inputById('scale').value = `${parts()[1] || 'C'} ${menu.value}`;
    inputById('scale').removeAttribute('aria-invalid');
  };
  showTyped();
}

export function startAudition() {
  form.onsubmit = (event) => {
    event.preventDefault();
    // Enter in a field plays the new steps at once. Only the button itself means stop.
    const again = !playback || form.querySelector('input:focus, select:focus');
    stop();
    if (again) {
      startPlaying();
    }
  };
  form.oninput = ({target}) => /** @type {Element} */ (target).removeAttribute('aria-invalid');
  byId('download').onclick = download;
  byId('styles').onchange = showFields;
  byId('another').onclick = () => {
    inputById('seed').value = String((parseInt(inputById('seed').value, 10) || 0) + 1);
    stop();
    startPlaying();
  };
  showFields();
  offerNames().catch((error) => showError(error, {}));
}
