export default async function ({ data, parentElement, setTriggerValue }) {
  const board = (parentElement.ariseBoard ??= add(parentElement, "div", {
    className: "arise-board",
    innerHTML: data.frame,
  }));
  for (const [name, markup] of Object.entries(data.panels)) {
    const panel = board.querySelector(`[data-panel="${name}"]`);
    if (panel.markup !== markup) panel.innerHTML = panel.markup = markup;
  }

  // On the press and not the click: in a playing run, the link may be replaced before the release.
  const follow = (event) => {
    const link = event.target.closest("[data-link]");
    if (link) setTriggerValue("clicked", link.dataset.link);
  };
  board.onmousedown = (event) => event.button === 0 && follow(event);
  board.onkeydown = (event) => event.key === "Enter" && follow(event);

  const closers = await Promise.all(
    Object.entries(data.charts).map(([name, chart]) =>
      showChart(board.querySelector(`[data-chart="${name}"]`), chart, setTriggerValue),
    ),
  );
  return () => closers.forEach((close) => close());
}
