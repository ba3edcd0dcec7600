// Runs the library for a page, off its main thread: one player or one render at a time.
import {Wend} from './engine.js';
import {WendError} from './model.js';
import {Playout} from './playout.js';

/** @type {Promise<Wend>} */
let started;
/** @type {any} the Playout, while there is one */
let target;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
/** @type {Promise<unknown>} */
let loads = Promise.resolve();

const post = /** @type {(message: unknown, transfer?: Transferable[]) => void} */ (postMessage);

/**
 * @param {string} method
 * @param {any[]} values
 */
async function run(method, values) {
  const wend = await started;
  if (method !== 'play') {
    const callee = target || wend;
    target = method === 'free' ? null : target;
    return callee[method](...values);
  }
  const [source, settings, worklet] = values;
  target = await Playout.start(wend, source, settings, worklet, (report) => post({report}));
  return target.warnings;
}

/** @param {{id: number, method: string, values: any[]}} request */
async function answer({id, method, values}) {
  try {
    const result = await run(method, values);
    post({id, result}, result && result.bytes ? [result.bytes.buffer] : []);
  } catch (error) {
    post(error instanceof WendError ?
      {id, diagnostic: {...error, message: error.reason, text: error.message}} :
      {id, failure: String(error)});
  }
}

// A load takes as long as its files do, and must not hold up a tap or a question. So loads
// keep their order in a queue of their own.
onmessage = ({data}) => {
  if (data.module) {
    started = Wend.start(data.module);
  } else if (data.method === 'load') {
    loads = Promise.all([queue, loads]).then(() => answer(data));
  } else {
    queue = queue.then(() => answer(data));
  }
};
