// Keeps the page connected, and its panels in step with the song.
import {Refusal, get, listen, send, useToken} from './api.js';
import {startAudition} from './audition.js';
import {cuesPanel, sectionsPanel} from './cues.js';
import {byId, inputById, setText, toast} from './dom.js';
import {headerPanel} from './header.js';
import {mapPanel} from './map.js';
import {paramsPanel} from './params.js';
import {rollPanel} from './roll.js';
import {tapPanel} from './tap.js';
import {tracksPanel} from './tracks.js';

/** @typedef {import('./api.js').State} State */

const RETRY_MS = 1000;
const REFRESH_MS = 80;
const BUILDERS = [headerPanel, rollPanel, paramsPanel, sectionsPanel, cuesPanel, tapPanel,
  tracksPanel, mapPanel];
const LEAVES_STATE_ALONE = new Set(['note', 'note_off', 'gain', 'control', 'audio', 'audio_off']);

/** @type {import('./api.js').Panel[]} */
let panels = [];
let shownSong = '';
let shownLoads = -1;
let stale = false;
let refreshing = false;

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @param {import('./api.js').Song} song */
function build(song) {
  const text = JSON.stringify(song);
  if (text === shownSong) {
    return;
  }
  shownSong = text;
  const focused = document.activeElement && document.activeElement.id;
  document.body.classList.add('playing');
  panels = BUILDERS.map((builder) => builder(song));
  const successor = focused && document.getElementById(focused);
  if (successor) {
    successor.focus({preventScroll: true});
  }
}

async function update() {
  /** @type {State} */
  const state = await get('state');
  if (state.loads !== shownLoads) {
    shownLoads = state.loads;
    build(await get('song'));
  }
  panels.forEach((panel) => panel.show && panel.show(state));
}

// However many events ask for it, one request is under way at a time.
async function refresh() {
  stale = true;
  if (refreshing) {
    return;
  }
  for (refreshing = true; stale; await sleep(REFRESH_MS)) {
    stale = false;
    await update().catch(() => { shownLoads = -1; });
  }
  refreshing = false;
}

/** @param {import('./api.js').SongEvent} event */
function hear(event) {
  panels.forEach((panel) => panel.hear && panel.hear(event));
  if (event.type === 'warning') {
    toast(event.text);
  } else if (event.type === 'watch' && !event.error) {
    toast('Saved. The new version comes in at the next bar.');
  }
  if (!LEAVES_STATE_ALONE.has(event.type)) {
    refresh();
  }
}

/**
 * @param {string} text
 * @param {boolean} online
 */
function showLink(text, online) {
  setText(byId('link'), text);
  document.body.classList.toggle('offline', !online);
  if (online) {
    byId('login').hidden = true;
  }
}

async function connect() {
  if ((await get('health')).song) {
    shownLoads = -1;
    await listen(() => update().then(() => showLink('Live', true)), hear);
    showLink('Reconnecting', false);
    return;
  }
  // With no song this is a 404, unless the token is wanted first.
  await get('song').catch((error) => error.status === 404 || Promise.reject(error));
  shownSong = '';
  document.body.classList.remove('playing');
  setText(byId('title'), document.title = 'Wend');
  setText(byId('facts'), ' · Serve a song to get its mixer here.');
  showLink('Ready', true);
  await sleep(2 * RETRY_MS);
}

async function stayConnected() {
  for (;; await sleep(RETRY_MS)) {
    await connect().catch((error) => {
      const locked = error instanceof Refusal && error.status === 401;
      byId('login').hidden = !locked;
      showLink(locked ? 'Locked' : 'Reconnecting', false);
    });
  }
}

// A fragment never reaches a server's log, and is taken out of the address bar at once.
function takeTokenFromAddress() {
  if (location.hash.startsWith('#token=')) {
    // A token may have a plus, an ampersand or a stray percent sign, which stand for themselves.
    const fields = new URLSearchParams(location.hash.slice(1).replace(/[+&]/g, encodeURIComponent));
    useToken(fields.get('token') || '');
    history.replaceState(null, '', location.pathname);
  }
}

takeTokenFromAddress();
window.onhashchange = takeTokenFromAddress;
byId('login').onsubmit = (event) => {
  event.preventDefault();
  useToken(inputById('token').value);
  get('song').catch((error) => error.status === 401 && toast('That is not the token.'));
};
byId('console').onsubmit = async (event) => {
  event.preventDefault();
  const input = inputById('command');
  if (await send(input.value)) {
    input.value = '';
  }
};
// A paused song has no beats to prompt a look at it.
setInterval(() => document.body.matches('.playing:not(.offline)') && refresh(), RETRY_MS);
startAudition();
stayConnected();
