const NARROW = matchMedia("(max-width: 540px)");

// Streamlit tells the server of a new theme only with the next rerun, and never of the window's width.
function followScreen(host, drawn, send) {
  const app = document.querySelector(".stApp");
  const look = () => {
    const screen = { dark: getComputedStyle(app).colorScheme === "dark", narrow: NARROW.matches };
    const isNews = JSON.stringify(screen) !== host.ariseTold;
    host.ariseTold = JSON.stringify(screen);
    if (isNews && (screen.dark !== drawn.dark || screen.narrow !== drawn.narrow)) send("screen", screen);
  };
  host.ariseTheme?.disconnect();
  host.ariseTheme = new MutationObserver(look);
  host.ariseTheme.observe(app, { attributeFilter: ["class"] });
  NARROW.onchange = look;
  look();
  return () => host.isConnected || host.ariseTheme.disconnect();
}

export default function ({ data, parentElement, setTriggerValue }) {
  if (data.figure) return showChart(parentElement, data, setTriggerValue);
  loadPlotly(data.library);
  return followScreen(parentElement, data, setTriggerValue);
}
