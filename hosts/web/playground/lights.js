// Lights each step in the text for as long as its note sounds.
import {transport} from './transport.js';

/** @typedef {import('./editor.js').Light} Light */

const SHORTEST_MS = 90; // so that a drum's hit can be seen

/** @param {import('./editor.js').Editor} editor */
export function lightSteps(editor) {
  /** @type {Map<string, {lights: Light[], since: number}>} by track and key */
  const sounding = new Map();
  let frame = 0;
  const redraw = () => {
    frame = frame || requestAnimationFrame(() => {
      frame = 0;
      editor.light([...sounding.values()].flatMap(({lights}) => lights));
    });
  };
  transport.listeners.push(({type, track, key, deck = 0, written, hit}) => {
    const id = `${key} ${track}`;
    const note = sounding.get(id);
    const version = /** @type {Light['version'] | undefined} */ (transport.decks.get(deck));
    if (type === 'note' && version) {
      const lights = [written, hit].flatMap((span) => span ? [{version, span}] : []);
      sounding.set(id, {lights, since: performance.now()});
      redraw();
    } else if (type === 'note_off' && note) {
      setTimeout(() => sounding.get(id) === note && sounding.delete(id) && redraw(),
        note.since + SHORTEST_MS - performance.now());
    } else if (type === 'restart') {
      sounding.clear();
      redraw();
    }
  });
}
