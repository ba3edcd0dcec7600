// Keeps what the user has typed. A song that is opened becomes a draft of its own at its first
// edit, so nothing that is opened can replace one. Each tab also remembers what it has open.

/** @typedef {{id: ?string, text: string}} OpenSong `id` is its draft's, once it has one */

const PREFIX = 'wend.draft.';
const OPEN = 'wend.open';

/**
 * A browser may refuse storage altogether, and another page of the site may have written to it.
 * @param {() => ?string} read
 * @returns {?{text: string, id?: ?string, time?: number}}
 */
function parse(read) {
  try {
    const value = JSON.parse(read() || 'null');
    return typeof value?.text === 'string' ? value : null;
  } catch (error) {
    return null;
  }
}

/** @param {string} id */
const stored = (id) => parse(() => localStorage.getItem(PREFIX + id));

/** @returns {{id: string, text: string, time: number}[]} the newest first */
export function listDrafts() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))
      .map((key) => key.slice(PREFIX.length))
      .flatMap((id) => [stored(id)].flatMap((draft) =>
        draft ? [{id, text: draft.text, time: Number(draft.time)}] : []))
      .sort((a, b) => b.time - a.time);
  } catch (error) {
    return [];
  }
}

/** @returns {?OpenSong} what this tab had open, or else the newest draft */
export function lastOpen() {
  const song = parse(() => sessionStorage.getItem(OPEN)) || listDrafts()[0];
  return song ? {id: song.id || null, text: song.text} : null;
}

/**
 * It throws if there is no room.
 * @param {OpenSong} song
 */
export function rememberOpen(song) {
  sessionStorage.setItem(OPEN, JSON.stringify(song));
}

/**
 * If another tab has changed the draft meanwhile, this makes a second. It throws if there is no
 * room.
 * @param {OpenSong} song
 * @param {string} text
 * @returns {OpenSong}
 */
export function saveEdit(song, text) {
  const ours = song.id !== null && stored(song.id)?.text === song.text;
  const id = ours ? song.id : crypto.randomUUID();
  localStorage.setItem(PREFIX + id, JSON.stringify({text, time: Date.now()}));
  rememberOpen({id, text});
  return {id, text};
}

/** @param {string} id */
export function deleteDraft(id) {
  localStorage.removeItem(PREFIX + id);
}
