// The audition panel. The service renders the steps, so they sound here as they would anywhere.
import {explain, get, request} from './api.js';
import {byId, html, inputById, setText} from './dom.js';

/** @typedef {import('./api.js').SongEvent} SongEvent */

const MOST_NOTES_SHOWN = 256;
const form = /** @type {HTMLFormElement} */ (byId('audition'));

/** @type {AudioContext | undefined} */
let speakers;
/** @type {?{source?: AudioBufferSourceNode}} what is being fetched or played */
let take = null;

/** @param {string} format */
function render(format) {
  const fields = [...new FormData(form)].filter(([, value]) => String(value).trim() !== '');
  const body = JSON.stringify({steps: '', ...Object.fromEntries(fields), format});
  return request('render', {method: 'POST', body});
}

/** @param {() => Promise<void>} action */
async function showingErrors(action) {
  setText(byId('audition-error'), '');
  try {
    await action();
  } catch (error) {
    setText(byId('audition-error'), explain(error));
  }
}

function stop() {
  if (take && take.source) {
    take.source.stop();
  }
  take = null;
  setText(byId('hear'), 'Play');
}

/**
 * Lists the notes, and returns a function that lights those that sound at a time.
 * @param {string} lines of JSON
 */
function showNotes(lines) {
  /** @type {SongEvent[]} */
  const events = lines.trim().split('\n').map((line) => JSON.parse(line));
  const end = events[events.length - 1];
  const notes = events.filter((event) => event.type === 'note').slice(0, MOST_NOTES_SHOWN);
  const items = notes.map((note) => html('li', {}, note.name));
  byId('heard').replaceChildren(...items);
  return (/** @type {number} */ seconds) => notes.forEach((note, index) => {
    const beats = (seconds - note.seconds) * end.beat / end.seconds;
    items[index].classList.toggle('lit', beats >= 0 && beats < note.beats);
  });
}

async function play() {
  // A browser allows sound only from within a click or a key press, so this cannot wait.
  const context = speakers = speakers || new AudioContext();
  context.resume();
  /** @type {{source?: AudioBufferSourceNode}} */
  const mine = take = {};
  setText(byId('hear'), 'Stop');
  byId('heard').replaceChildren();
  try {
    const light = showNotes(await (await render('json')).text());
    const buffer = await context.decodeAudioData(await (await render('wav')).arrayBuffer());
    if (take === mine) {
      mine.source = new AudioBufferSourceNode(context, {buffer});
      mine.source.connect(context.destination);
      mine.source.start();
    }
    const began = context.currentTime;
    while (take === mine && context.currentTime - began < buffer.duration) {
      light(context.currentTime - began);
      await new Promise(requestAnimationFrame);
    }
    light(-1);
  } finally {
    if (take === mine) {
      stop();
    }
  }
}

async function download() {
  const href = URL.createObjectURL(await (await render('mid')).blob());
  html('a', {href, download: 'melody.mid'}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

async function offerNames() {
  /** @type {{scales: string[], instruments: string[]}} */
  const {scales, instruments} = await get('page/names.json');
  byId('instruments').replaceChildren(...instruments.map((name) => html('option', {}, name)));
  let offered = '';
  const offerScales = () => {
    const [root] = /^[A-G][#b♯♭]?(?=\s|$)/.exec(inputById('scale').value) || ['C'];
    if (root !== offered) {
      offered = root;
      byId('scales').replaceChildren(...scales.map((name) => new Option(`${root} ${name}`)));
    }
  };
  byId('scale').oninput = offerScales;
  offerScales();
}

export function startAudition() {
  form.onsubmit = (event) => {
    event.preventDefault();
    // Enter in a field plays the new steps at once. Only the button itself means stop.
    const again = !take || form.querySelector('input:focus, select:focus');
    stop();
    if (again) {
      showingErrors(play);
    }
  };
  byId('download').onclick = () => showingErrors(download);
  showingErrors(offerNames);
}
