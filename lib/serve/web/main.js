// Keeps the page connected, and its panels in step with the song.
import {NO_SONG, getSong, getState, listen, useToken} from './api.js';
import {startAudition} from './audition.js';
import {resetClock, updateClock} from './clock.js';
import {commandsSent, startCommandBox} from './commands.js';
import {cuesPanel, sectionsPanel} from './cues.js';
import {byId, inputById, setText, toast} from './dom.js';
import {headerPanel} from './header.js';
import {mapPanel} from './map.js';
import {Refusal} from './model.js';
import {paramsPanel} from './params.js';
import {clearRoll, rollPanel} from './roll.js';
import {clearTaps, tapPanel} from './tap.js';
import {tracksPanel} from './tracks.js';

/**
 * @typedef {import('./model.js').State} State
 * @typedef {import('./model.js').SongEvent} SongEvent
 */

const RETRY_MS = 1000;
const REFRESH_MS = 80;
const BUILDERS = [headerPanel, rollPanel, paramsPanel, sectionsPanel, cuesPanel, tapPanel,
  tracksPanel, mapPanel];
const LEAVES_STATE_ALONE = new Set(['note', 'note_off', 'gain', 'control', 'audio', 'audio_off']);

/** @type {import('./model.js').Panel[]} */
let panels = [];
/** @type {?State} */
let shownState = null;
let shownSong = '';
let live = false;
let ended = false;
let stale = false;
let refreshing = false;
let retryNow = () => {};

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @param {?import('./model.js').Song} song */
function build(song) {
  const text = JSON.stringify(song);
  if (text === shownSong) {
    return;
  }
  shownSong = text;
  const focused = document.activeElement && document.activeElement.id;
  document.body.classList.toggle('playing', song !== null);
  panels = song ? BUILDERS.map((builder) => builder(song)) : [];
  const successor = focused && document.getElementById(focused);
  if (successor) {
    successor.focus({preventScroll: true});
  }
}

/** @param {?State} state */
function show(state) {
  shownState = state;
  const final = ended ? {ended, upcoming: [], clearing: {}} : {};
  panels.forEach((panel) => state && panel.show && panel.show({...state, ...final}));
}

async function update() {
  const state = await getState();
  if (!shownState || state.loads !== shownState.loads) {
    build(await getSong());
  }
  show(state);
}

// However many events ask for it, one request is under way at a time.
async function refresh() {
  stale = true;
  if (refreshing) {
    return;
  }
  for (refreshing = true; stale && live && !document.hidden; await sleep(REFRESH_MS)) {
    stale = false;
    await update().catch(() => show(shownState));
  }
  refreshing = false;
}

/** @param {SongEvent} event */
function hear(event) {
  updateClock(event);
  panels.forEach((panel) => panel.hear && panel.hear(event));
  if (event.type === 'warning') {
    toast(event.text);
  } else if (event.type === 'watch' && !event.error) {
    toast('Saved. Any changes come in at the next bar.');
  } else if (event.type === 'end' || event.type === 'load') {
    ended = event.type === 'end';
    showLink(ended ? 'Ended' : 'Live');
    show(shownState);
  }
  if (!LEAVES_STATE_ALONE.has(event.type)) {
    refresh();
  }
}

/** @param {number} time */
function drawFrame(time) {
  requestAnimationFrame(drawFrame);
  panels.forEach((panel) => live && panel.draw && panel.draw(time));
}

/** @param {'Live' | 'Ready' | 'Stopped' | 'Ended' | 'Locked' | 'Reconnecting'} status */
function showLink(status) {
  live = status === 'Live';
  setText(byId('link'), status);
  document.body.dataset.link = status;
  byId('login').hidden = status !== 'Locked';
  if (status !== 'Locked') {
    setText(byId('login-error'), '');
  }
}

// The service may have been started again, so nothing is kept from before.
async function join() {
  const state = await getState();
  const song = await getSong();
  [shownSong, ended] = ['', Boolean(state.stopped)];
  resetClock(state);
  clearRoll();
  clearTaps();
  build(song);
  show(state);
  showLink(state.stopped ? 'Stopped' : 'Live');
  toast('');
}

async function followSong() {
  /** @type {?Promise<void>} events wait for it, so that none is lost */
  let joined = null;
  await listen((events) => {
    const restarts = events.some((event) => event.type === 'restart');
    joined = (joined || Promise.reject()).then(restarts ? join : null, join)
      .then(() => events.forEach(hear));
    joined.catch(() => {}); // the next events try again
  });
  await joined;
}

function showNoSong() {
  build(null);
  ended = false;
  setText(byId('title'), document.title = 'Wend');
  setText(byId('facts'), ` · ${NO_SONG}`);
  byId('watch').hidden = true;
  byId('audition-panel').setAttribute('open', '');
  showLink('Ready');
}

/** @returns {Promise<void>} */
function nextTry() {
  return new Promise((resolve) => setTimeout(retryNow = resolve, RETRY_MS));
}

async function stayConnected() {
  for (;; await nextTry()) {
    let locked = false;
    try {
      if (!await getSong()) {
        showNoSong();
        continue;
      }
      await followSong();
    } catch (error) {
      locked = error instanceof Refusal && error.locked;
    }
    showLink(locked ? 'Locked' : ended ? 'Ended' : 'Reconnecting');
  }
}

// A fragment never reaches a server's log, and is taken out of the address bar at once.
function takeTokenFromAddress() {
  if (location.hash.startsWith('#token=')) {
    // A token may have a plus, an ampersand or a stray percent sign, which stand for themselves.
    const fields = new URLSearchParams(location.hash.slice(1).replace(/[+&]/g, encodeURIComponent));
    useToken(fields.get('token') || '');
    history.replaceState(null, '', location.pathname);
    retryNow();
  }
}

takeTokenFromAddress();
window.onhashchange = takeTokenFromAddress;
byId('login').onsubmit = (event) => {
  event.preventDefault();
  useToken(inputById('token').value);
  setText(byId('login-error'), '');
  getSong().then(() => retryNow(),
    (error) => error.locked && setText(byId('login-error'), 'That is not the token.'));
};
commandsSent.addEventListener('change', () => live ? refresh() : show(shownState));
document.addEventListener('visibilitychange', refresh);
setInterval(refresh, RETRY_MS); // a paused song has no beats to prompt a look at it
requestAnimationFrame(drawFrame);
startCommandBox();
startAudition();
stayConnected();
