// The title, where the song stands, pause, and what --watch has to say.
import {send} from './api.js';
import {byId, counted, html, rounded, setText} from './dom.js';

/** @param {string} meter such as "6/8" */
function showBeats(meter) {
  const [count, unit] = meter.split('/').map(Number);
  const beats = Math.ceil(4 * count / unit);
  if (byId('beats').children.length !== beats) {
    byId('beats').replaceChildren(...Array.from({length: beats}, () => html('i')));
  }
}

/**
 * @param {import('./api.js').Song} song
 * @returns {import('./api.js').Panel}
 */
export function headerPanel(song) {
  const title = song.title || song.file;
  setText(byId('title'), title);
  document.title = `${title} · Wend`;
  byId('section-readout').hidden = song.sections.length === 0;
  return {
    show(state) {
      setText(byId('facts'), ` · ${state.scale} · ${rounded(state.tempo)} BPM · ${state.meter}`);
      setText(byId('section'), state.section || '');
      setText(byId('bar'), String(state.bar));
      showBeats(state.meter);
      byId('mix-readout').hidden = state.mix_bars_left === null;
      setText(byId('mix'), counted(state.mix_bars_left || 0, 'bar'));
      setText(byId('pause'), state.paused ? 'Resume' : 'Pause');
      byId('pause').classList.toggle('primary', state.paused);
      byId('pause').onclick = () => send(state.paused ? 'resume' : 'pause');
      byId('watch').hidden = !state.watch_error;
      setText(byId('watch-error'), state.watch_error || '');
    },
    hear(event) {
      if (event.type === 'beat') {
        [...byId('beats').children].forEach((dot, index) =>
          dot.classList.toggle('lit', index + 1 === event.beat_in_bar));
      }
    },
  };
}
