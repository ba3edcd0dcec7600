// Captures what a page sends to its speakers, for test_browsers.py. It is run before the page's own
// sound begins, and puts an AudioWorklet beside each context's destination.

window.heard = {
  samples: [],
  firstFrame: 0,
  rate: 0,

  /** The level, and the frequency by crossings of zero, of the last quarter of a second. */
  last() {
    const part = this.samples.slice(-this.rate / 4);
    const crossings = part.filter((value, i) => value > 0 && part[i - 1] <= 0).length;
    const level = Math.sqrt(part.reduce((sum, value) => sum + value * value, 0) / part.length);
    return {level: level || 0, hz: 4 * crossings};
  },

  /** The context's times at which sound follows at least `seconds` of silence. */
  onsets(seconds) {
    const found = [];
    let latest = -Infinity;
    this.samples.forEach((value, i) => {
      if (Math.abs(value) > 1e-3) {
        found.push(...i - latest > seconds * this.rate ? [(this.firstFrame + i) / this.rate] : []);
        latest = i;
      }
    });
    return found;
  },
};

const recorders = new Map();
const {connect} = AudioNode.prototype;
const {addModule} = Worklet.prototype;

AudioWorklet.prototype.addModule = async function(url) {
  await addModule.call(this, '/recorder.js');
  return addModule.call(this, url);
};

function recorderOf(context) {
  if (!recorders.has(context)) {
    const recorder = new AudioWorkletNode(context, 'recorder');
    Object.assign(window.heard, {samples: [], rate: context.sampleRate});
    recorder.port.onmessage = ({data}) => {
      window.heard.firstFrame = data.frame - window.heard.samples.length;
      window.heard.samples.push(...data.samples);
    };
    connect.call(recorder, context.destination);
    recorders.set(context, recorder);
  }
  return recorders.get(context);
}

AudioNode.prototype.connect = function(to) {
  if (to === this.context.destination && this instanceof AudioWorkletNode) {
    connect.call(this, recorderOf(this.context));
  }
  return connect.call(this, to);
};
