// What stays in view: the title, where the song stands, solo, pause, and a save that failed.
import {send} from './commands.js';
import {byId, counted, html, nameOf, rounded, setText} from './dom.js';
import {solos} from './model.js';

/** @param {string} meter such as "6/8" */
function showBeats(meter) {
  const [count, unit] = meter.split('/').map(Number);
  const beats = Math.ceil(4 * count / unit);
  if (byId('beats').children.length !== beats) {
    byId('beats').replaceChildren(...Array.from({length: beats}, () => html('i')));
  }
}

/**
 * @param {string} id
 * @param {string} name
 */
function showName(id, name) {
  if (byId(id).textContent !== name) {
    byId(id).replaceChildren(nameOf(name));
  }
}

/**
 * @param {import('./model.js').Song} song
 * @returns {import('./model.js').Panel}
 */
export function headerPanel(song) {
  const title = song.title || song.file;
  showName('title', title);
  document.title = `${title} · Wend`;
  byId('section-readout').hidden = song.sections.length === 0;
  byId('beats').replaceChildren();
  byId('unsolo').onclick = () => send('unsolo');
  return {
    show(state) {
      setText(byId('facts'), ` · ${state.scale} · ${rounded(state.tempo)} BPM · ${state.meter}`);
      byId('chord-readout').hidden = !state.chord;
      setText(byId('chord'), state.chord || '');
      showName('section', state.section || '');
      setText(byId('bar'), String(state.bar));
      showBeats(state.meter);
      byId('mix-readout').hidden = state.mix_bars_left === null;
      setText(byId('mix'), counted(state.mix_bars_left || 0, 'bar'));
      byId('unsolo').hidden = solos(state).length === 0;
      showName('soloed', solos(state).join(', '));
      setText(byId('pause'), state.paused ? 'Resume' : 'Pause');
      byId('pause').classList.toggle('primary', state.paused);
      byId('pause').onclick = () => send(state.paused ? 'resume' : 'pause');
      byId('watch').hidden = !state.watch_error;
      setText(byId('watch-error'), state.watch_error || '');
    },
    hear(event) {
      if (event.type === 'beat' || event.type === 'end') {
        [...byId('beats').children].forEach((dot, index) =>
          dot.classList.toggle('lit', index + 1 === event.beat_in_bar));
      }
    },
  };
}
