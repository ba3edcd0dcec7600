// Wend for the web. A page needs only play(); Wend and its engines run on the calling thread.
import {Wend} from './src/engine.js';
import {Player} from './src/player.js';
import {Remote, portable} from './src/remote.js';

export {Engine, Song, Wend} from './src/engine.js';
export {WendError} from './src/model.js';
export {Player};

/**
 * @typedef {import('./src/model.js').Diagnostic} Diagnostic
 * @typedef {import('./src/model.js').Rendering} Rendering
 * @typedef {import('./src/model.js').RenderOptions} RenderOptions
 * @typedef {import('./src/model.js').SongInfo} SongInfo
 * @typedef {import('./src/model.js').Source} Source
 * @typedef {import('./src/model.js').State} State
 * @typedef {import('./src/model.js').WendEvent} WendEvent
 * @typedef {import('./src/player.js').PlayOptions} PlayOptions
 */

/** @type {Promise<Wend> | undefined} */
let shared;

function sharedWend() {
  shared = shared || Wend.start();
  shared.catch(() => { shared = undefined; });
  return shared;
}

/**
 * Plays a song in a page. It resolves as the song begins, and listeners added at once miss nothing.
 * @param {Source} source
 * @param {PlayOptions} [options]
 */
export function play(source, options) {
  return Player.start(source, options);
}

/**
 * Performs a song into a file's bytes: see Wend's render(). In a page it runs in a worker, so that
 * neither the screen nor a player waits for it, and `signal` can cancel it.
 * @param {Source} source
 * @param {RenderOptions & {signal?: AbortSignal}} options
 * @returns {Promise<Rendering>}
 */
export async function render(source, options) {
  const {signal, ...settings} = Object(options);
  signal?.throwIfAborted();
  if (typeof document === 'undefined') {
    return (await sharedWend()).render(source, settings);
  }
  const remote = Remote.take();
  const cancel = () => remote.close(signal.reason);
  signal?.addEventListener('abort', cancel);
  try {
    return await remote.call('render', await portable(source), settings);
  } finally {
    signal?.removeEventListener('abort', cancel);
    remote.putAway();
  }
}

/** Starts a worker and makes the built-in font, so that the next play() or render() need not. */
export async function prepare() {
  await render({steps: '0', tempo: 2000}, {format: 'wav'});
}

/**
 * Writes a tune as a song's text, to edit.
 * @param {Source & {tune: string}} source
 */
export async function compose(source) {
  return (await sharedWend()).compose(source);
}

/**
 * Loads a song without playing it. It gives the warnings, or rejects with the error.
 * @param {Source} source
 * @returns {Promise<Diagnostic[]>}
 */
export async function check(source) {
  const song = await (await sharedWend()).loadSong(source);
  try {
    return [...song.warnings, ...song.check()];
  } finally {
    song.free();
  }
}

/** The scales, instruments, drums and styles that Wend knows. */
export async function names() {
  return (await sharedWend()).names();
}
