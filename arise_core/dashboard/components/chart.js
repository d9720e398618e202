const CONFIG = { displayModeBar: false, showTips: false, doubleClick: "reset" };
const REST_FACTOR = 2;
const LONGEST_REST_MS = 1000;
const waiting = new Set();
let restUntil = 0;

function loadPlotly(address) {
  window.arisePlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: address });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      delete window.arisePlotly;
      reject(new Error("The chart library did not load. Reload the page."));
    };
    document.head.append(script);
  });
  return window.arisePlotly;
}

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

class Chart {
  constructor(parent) {
    this.frame = add(parent, "div", { className: "arise-plot" });
    this.plot = add(this.frame, "div", {});
    const tools = add(this.frame, "div", { className: "arise-plot-tools" });
    this.reset = add(tools, "button", { textContent: "Reset zoom", hidden: true });
    this.reset.onclick = () => this.unzoom();
    for (const format of ["svg", "png"]) {
      const name = format.toUpperCase();
      const button = add(tools, "button", { textContent: name, title: `Save this figure as ${name}` });
      button.onclick = () => this.save(format);
    }
    this.resizing = new ResizeObserver(() => this.draw());
    this.resizing.observe(this.frame);
  }

  figure() {
    const { data, layout = {} } = JSON.parse(this.input.figure);
    const size = { width: this.frame.clientWidth, height: this.input.height };
    // A finger that drags means to scroll the page.
    if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false;
    return { data, layout: { uirevision: "kept", ...layout, ...size }, config: CONFIG };
  }

  async draw() {
    const width = this.frame.clientWidth;
    const wanted = `${width} ${this.input.height} ${this.input.figure}`;
    if (!window.Plotly || !width || wanted === this.drawn) return;
    const first = !this.drawn;
    this.drawn = wanted;
    await window.Plotly.react(this.plot, this.figure());
    if (first) this.listen();
  }

  listen() {
    const link = (event) => event.points.find((point) => point.customdata != null)?.customdata;
    const send = (value) => value != null && this.send("clicked", value);
    this.plot.on("plotly_click", (event) => send(link(event)));
    this.plot.on("plotly_clickannotation", (event) => send(event.annotation.name));
    this.plot.on("plotly_hover", (event) => this.frame.classList.toggle("on-link", link(event) != null));
    this.plot.on("plotly_unhover", () => this.frame.classList.remove("on-link"));
    this.plot.on("plotly_relayout", (change) => {
      this.reset.hidden = !Object.keys(change).some((name) => name.endsWith("range[0]"));
    });
  }

  async unzoom() {
    const figure = this.figure();
    figure.layout.uirevision = Math.random();
    await window.Plotly.react(this.plot, figure);
    await window.Plotly.react(this.plot, this.figure());
    this.reset.hidden = true;
  }

  // A saved figure gets the page's background, or light text would be lost on white paper.
  save(format) {
    const background = getComputedStyle(this.frame).getPropertyValue("--st-background-color").trim();
    const layout = { ...this.plot.layout, paper_bgcolor: background || "white" };
    const { width, height } = layout;
    const options = { format, width, height, scale: format === "png" ? 3 : 1, filename: this.input.filename };
    window.Plotly.downloadImage({ data: this.plot.data, layout }, options);
  }

  close() {
    this.resizing.disconnect();
    window.Plotly?.purge(this.plot);
  }
}

// Updates that pile up are drawn once. Drawing then rests, so that a slow machine still answers clicks.
function drawSoon(chart) {
  const idle = !waiting.size;
  waiting.add(chart);
  if (idle) setTimeout(() => requestAnimationFrame(drawWaiting), restUntil - performance.now());
}

function drawWaiting() {
  const began = performance.now();
  for (const chart of waiting) chart.draw();
  waiting.clear();
  restUntil = performance.now() + Math.min(REST_FACTOR * (performance.now() - began), LONGEST_REST_MS);
}

async function showChart(host, input, send) {
  const chart = (host.ariseChart ??= new Chart(host));
  Object.assign(chart, { input, send });
  chart.frame.classList.toggle("tight", input.tight);
  chart.frame.style.height = `${input.height}px`;
  await loadPlotly(input.library);
  drawSoon(chart);
  return () => chart.frame.isConnected || chart.close();
}
