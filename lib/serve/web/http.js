// Requests to the service, for api.js and its worker.
import {Refusal} from './model.js';

export const QUIET_MS = 8000; // the service sends something every two seconds

/**
 * @param {string} path relative to the page, so that a proxy may put the service in a folder
 * @param {string} token
 * @param {RequestInit} options
 */
export async function request(path, token, options = {}) {
  const response = await fetch(new URL(`../${path}`, import.meta.url),
    {...options, headers: token ? {Authorization: `Bearer ${token}`} : {}});
  if (response.ok) {
    return response;
  }
  const {error, line, column} = await response.json().catch(() => ({error: response.statusText}));
  const [prefix, source] = /^<(\w+)>[\d:]* /.exec(error) || [''];
  throw new Refusal(error.slice(prefix.length),
    {locked: response.status === 401, source, line, column});
}

/**
 * Reads /events until it ends or fails. EventSource would not do: it cannot send a token in a
 * header, and does not notice a stream that has merely gone quiet.
 * @param {string} token
 * @param {(events: import('./model.js').SongEvent[]) => void} onEvents first called with none
 */
export async function readEvents(token, onEvents) {
  const connection = new AbortController();
  const abortSoon = () => setTimeout(() => connection.abort(), QUIET_MS);
  let timer = abortSoon();
  try {
    const {body} = await request('events', token, {signal: connection.signal});
    const reader = /** @type {ReadableStream<Uint8Array>} */ (body).getReader();
    const decoder = new TextDecoder();
    onEvents([]);
    for (let rest = '', piece; !(piece = await reader.read()).done;) {
      clearTimeout(timer);
      timer = abortSoon();
      const lines = (rest + decoder.decode(piece.value, {stream: true})).split('\n');
      rest = lines.pop() || '';
      onEvents(lines.filter((text) => text.startsWith('data:'))
        .map((text) => JSON.parse(text.slice('data:'.length))));
    }
  } finally {
    clearTimeout(timer);
    connection.abort();
  }
}
