// All that the page asks of an engine. This one is `wend serve`; to run the page on another,
// replace this file with one that has the same exports. Nothing else imports http.js or
// event_worker.js. The shapes are in model.js, and a function that is refused throws its Refusal.
import {QUIET_MS, readEvents, request} from './http.js';

/** @typedef {import('./model.js').SongEvent} SongEvent */

export const NO_SONG = 'Serve a song to get its mixer here.';

const TIMED_REQUESTS = 64;

/** @type {number[]} from each request's leaving to its answer's arrival, in milliseconds */
const roundTrips = [];

// The browser's own timings leave out any time for which the page was too busy to take an answer.
new PerformanceObserver((list) => {
  const timings = /** @type {PerformanceResourceTiming[]} */ (list.getEntries());
  roundTrips.push(...timings.filter((timing) => timing.responseStart > 0)
    .map((timing) => timing.responseStart - timing.requestStart));
  roundTrips.splice(0, roundTrips.length - TIMED_REQUESTS);
}).observe({type: 'resource', buffered: true});

function token() {
  return (sessionStorage.getItem('token') || '').replace(/[^!-~]/g, '');
}

/** @param {string} path */
async function get(path) {
  return (await request(path, token())).json();
}

/**
 * Sets the password for what follows.
 * @param {string} text
 */
export function useToken(text) {
  sessionStorage.setItem('token', text);
}

/** @returns {Promise<?import('./model.js').Song>} the song that is playing, if there is one */
export async function getSong() {
  const {song} = await get('health');
  // Without a song this is refused, but first for want of the token.
  return get('song').catch((error) => song || error.locked ? Promise.reject(error) : null);
}

/** @returns {Promise<import('./model.js').State>} with the effect of every command sent so far */
export function getState() {
  return get('state');
}

/** @returns {Promise<Record<'scales' | 'instruments' | 'styles', string[]>>} Wend's own names */
export function getNames() {
  return get('page/names.json');
}

/**
 * Passes on the song's events as they happen, and resolves when they stop for any reason. An
 * engine that begins another performance without stopping says so with the event `restart`.
 * @param {(events: SongEvent[]) => void} onEvents called with none once it is listening
 * @returns {Promise<void>}
 */
export function listen(onEvents) {
  if (!window.SharedWorker) { // as on many phones
    return readEvents(token(), onEvents).catch(() => {});
  }
  const worker = new SharedWorker(new URL('event_worker.js', import.meta.url), {type: 'module'});
  return new Promise((resolve) => {
    let timer = 0; // for a worker that the browser has ended
    const leave = () => {
      clearTimeout(timer);
      window.removeEventListener('pagehide', leave);
      worker.port.postMessage(null);
      worker.port.close();
      resolve();
    };
    window.addEventListener('pagehide', leave);
    worker.onerror = leave;
    worker.port.onmessage = ({data}) => {
      clearTimeout(timer);
      timer = setTimeout(leave, 2 * QUIET_MS);
      return data ? onEvents(data) : leave();
    };
    worker.port.postMessage(token());
  });
}

/**
 * @param {string} commands one on each line
 * @returns {Promise<string[]>} their warnings
 */
export async function sendCommands(commands) {
  const response = await request('command', token(), {method: 'POST', body: commands});
  return (await response.json()).warnings;
}

/** How many milliseconds a command takes to reach the engine. */
export function commandDelay() {
  return roundTrips.length > 0 ? Math.max(0, Math.min(...roundTrips) / 2) : 0;
}

/**
 * @param {Record<string, string>} fields those of POST /render
 * @param {AbortSignal} [signal] cancels it
 * @returns {Promise<{file: Blob, warnings: string[]}>}
 */
export async function render(fields, signal) {
  const response =
    await request('render', token(), {method: 'POST', body: JSON.stringify(fields), signal});
  const warnings = JSON.parse(response.headers.get('Wend-Warnings') || '[]');
  return {file: await response.blob(), warnings};
}
