// The service's routes, and the shapes of their answers. openapi.json describes them in full.
import {toast} from './dom.js';

/**
 * @typedef {boolean | number | string} Value
 * @typedef {{name: string, kind: string, start: Value, hold: boolean, choices?: string[],
 *            range?: number[]}} Param
 * @typedef {{name: string, when: ?string}} Conditional
 * @typedef {Conditional & {instrument: ?string, drums: boolean, clips: Conditional[]}} Track
 * @typedef {{name: string, trigger: ?string, drums: boolean}} Cue
 * @typedef {{name: string, from: string, to: string, slots: number}} Path
 * @typedef {{title: string, file: string, params: Param[], tracks: Track[], cues: Cue[],
 *            sections: (Conditional & {bars: ?number})[], places: string[], paths: Path[],
 *            moves_on_tap: boolean, lanes: number}} Song
 * @typedef {{clip: ?string, muted: boolean, volume: number, holds: boolean, eligible: string[],
 *            why: ?string}} TrackState
 * @typedef {{place: ?string, path: ?string, offset: ?number}} Walker
 * @typedef {{beat: number, bar: number, section: ?string, mix_bars_left: ?number, paused: boolean,
 *            streak: number, level: number, score: number, solo: ?string, volume: number,
 *            loads: number, tempo: number, scale: string, meter: string, auto: boolean,
 *            params: Record<string, Value>, tracks: Record<string, TrackState>, walker: ?Walker,
 *            watch_error: ?string}} State
 * @typedef {{type: string, beat: number, seconds: number, [field: string]: any}} SongEvent
 */

/**
 * A part of the page, built for one song.
 * @typedef {object} Panel
 * @property {(state: State) => void} [show]
 * @property {(event: SongEvent) => void} [hear]
 */

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {string} token */
export function useToken(token) {
  sessionStorage.setItem('token', token);
}

/**
 * Paths are relative, so that a proxy may put the service in a folder.
 * @param {string} path
 * @param {RequestInit} options
 */
export async function request(path, options = {}) {
  const token = (sessionStorage.getItem('token') || '').replace(/[^!-~]/g, '');
  const response = await fetch(path, {...options,
    headers: token ? {Authorization: `Bearer ${token}`} : {}});
  if (!response.ok) {
    const {error} = await response.json().catch(() => ({error: response.statusText}));
    throw new Refusal(response.status, error);
  }
  return response;
}

/** @param {string} path */
export async function get(path) {
  return (await request(path)).json();
}

/** @param {unknown} error */
export function explain(error) {
  return error instanceof Refusal ? error.message.replace(/^<\w+>[\d:]* /, '')
    : 'The service does not answer.';
}

/**
 * A name as one word of a command. Names have no double quotes.
 * @param {string} name
 */
export function word(name) {
  return /[\s#]/.test(name) ? `"${name}"` : name;
}

/**
 * Resolves to whether it was taken. If not, the page says why.
 * @param {string} command
 */
export async function send(command) {
  try {
    await (await request('command', {method: 'POST', body: command})).json();
    return true;
  } catch (error) {
    toast(explain(error));
    return false;
  }
}

/** For a fader: sends one command at a time, and of those that come meanwhile only the last. */
export function latestSender() {
  /** @type {string[]} */
  const queue = [];
  return async (/** @type {string} */ command) => {
    const idle = queue.length === 0;
    queue[idle ? 0 : 1] = command;
    while (idle && queue.length > 0) {
      await send(queue[0]);
      queue.shift();
    }
  };
}

/**
 * Reads /events until it ends, or fails. EventSource would not do: it cannot send a token in a
 * header, and does not notice a stream that has merely gone quiet.
 * @param {() => Promise<void>} onOpen
 * @param {(event: SongEvent) => void} onEvent
 */
export async function listen(onOpen, onEvent) {
  const line = new AbortController();
  const hangUpSoon = () => setTimeout(() => line.abort(), 8000);
  let timer = hangUpSoon();
  try {
    const {body} = await request('events', {signal: line.signal});
    const reader = /** @type {ReadableStream<Uint8Array>} */ (body).getReader();
    const decoder = new TextDecoder();
    await onOpen();
    for (let rest = '', piece; !(piece = await reader.read()).done;) {
      clearTimeout(timer);
      timer = hangUpSoon();
      const lines = (rest + decoder.decode(piece.value, {stream: true})).split('\n');
      rest = lines.pop() || '';
      lines.filter((text) => text.startsWith('data:'))
        .forEach((text) => onEvent(JSON.parse(text.slice('data:'.length))));
    }
  } finally {
    clearTimeout(timer);
    line.abort();
  }
}
