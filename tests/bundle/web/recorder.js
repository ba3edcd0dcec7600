// The AudioWorklet of listener.js.
registerProcessor('recorder', class extends AudioWorkletProcessor {
  process([[left]]) {
    this.port.postMessage({frame: currentFrame, samples: left || new Float32Array(128)});
    return true;
  }
});
