// The mixer page's api.js, for an engine that runs in the page itself. See lib/serve/web/api.js for
// what each function promises.
import {Refusal} from './model.js';
import {transport} from './transport.js';
import * as wend from './wend/index.js';

export const NO_SONG = 'The mixer appears when the song loads.';

/**
 * @param {unknown} error
 * @returns {never}
 */
function refuse(error) {
  if (!(error instanceof wend.WendError)) {
    throw new Refusal(error instanceof Error ? error.message : String(error));
  }
  const {reason, file, line, column} = error;
  throw new Refusal(reason, {source: file.replace(/^<(.*)>$/, '$1'), line, column});
}

/** @type {(text: string) => void} there is nothing to guard */
export const useToken = () => {};

/** @returns {Promise<?import('./model.js').Song>} */
export async function getSong() {
  return /** @type {any} */ (await transport.song());
}

/** @returns {Promise<import('./model.js').State>} */
export async function getState() {
  return /** @type {any} */ (await transport.state());
}

export async function getNames() {
  const {scales, instruments, styles} = await wend.names();
  return {scales, instruments, styles: styles.map(({name}) => name)};
}

/**
 * @param {(events: import('./model.js').SongEvent[]) => void} onEvents
 * @returns {Promise<void>} which never resolves, as there is no connection to lose
 */
export function listen(onEvents) {
  transport.listeners.push((event) => onEvents([event]));
  onEvents([]);
  return new Promise(() => {});
}

/** @param {string} commands */
export async function sendCommands(commands) {
  const warnings = await transport.send(commands).catch(refuse);
  return warnings.map(({message}) => message);
}

/** The player stamps each command with what was being heard. */
export function commandDelay() {
  return 0;
}

/**
 * @param {Record<string, string>} fields
 * @param {AbortSignal} [signal]
 */
export async function render({format, ...source}, signal) {
  const {bytes, type, warnings} =
    await wend.render(source, {format: /** @type {any} */ (format), signal}).catch(refuse);
  return {file: new Blob([bytes], {type}), warnings: warnings.map(({message}) => message)};
}
