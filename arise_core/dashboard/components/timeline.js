const SEEK_EVERY_MS = 150;
const ECHO_MS = 2000;

class Timeline {
  constructor(parent) {
    const frame = Object.assign(document.createElement("div"), { className: "arise-timeline" });
    frame.innerHTML = `<output aria-live="off"></output>
      <div title="Drag to look at an earlier round. Each tick is a round that called a pathway.">
        <input type="range" min="0" step="1" aria-label="Round">
        <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
          <path stroke-width="2" vector-effect="non-scaling-stroke"/>
        </svg>
      </div>`;
    parent.append(frame);
    [this.caption, this.slider, this.ticks] = frame.querySelectorAll("output, input, path");
    this.slider.oninput = () => this.moved();
    this.slider.onpointerdown = () => (this.held = true);
    this.slider.onpointerup = this.slider.onpointercancel = () => {
      this.held = false;
      this.update();
    };
  }

  // Until the server shows the round asked for, its older answers must not pull the thumb back.
  moved() {
    this.awaited = this.slider.value === this.slider.max ? null : Number(this.slider.value);
    this.describe();
    clearTimeout(this.waiting);
    this.waiting = setTimeout(() => this.settle(), ECHO_MS);
    this.seeking ??= setTimeout(() => {
      this.seeking = undefined;
      this.soughtAt = Date.now();
      this.send("seek", { round: this.awaited });
    }, Math.max(0, (this.soughtAt ?? 0) + SEEK_EVERY_MS - Date.now()));
  }

  settle() {
    this.waiting = clearTimeout(this.waiting);
    this.update();
  }

  update() {
    const { shown, last, marks, colour } = this.data;
    if (this.waiting && shown === (this.awaited ?? last)) return this.settle();
    if (this.held || this.waiting) return undefined;
    Object.assign(this.slider, { max: last, value: shown, disabled: !last });
    this.ticks.setAttribute("d", marks.map((round) => `M${round / last} 0v1`).join(""));
    this.ticks.setAttribute("stroke", colour);
    return this.describe();
  }

  describe() {
    const { value, max } = this.slider;
    this.caption.textContent = value === max ? `Round ${value} (latest)` : `Round ${value} of ${max}`;
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const timeline = (parentElement.ariseTimeline ??= new Timeline(parentElement));
  Object.assign(timeline, { data, send: setTriggerValue }).update();
}
