export default function ({ data, parentElement, setTriggerValue }) {
  const panel = (parentElement.arisePanel ??= parentElement.appendChild(
    Object.assign(document.createElement("div"), { className: "arise-panel" }),
  ));
  if (panel.markup !== data.markup) panel.innerHTML = panel.markup = data.markup;

  // On the press and not the click: in a playing run, the link may be replaced before the release.
  const follow = (event) => {
    const link = event.target.closest("[data-link]");
    if (link) setTriggerValue("clicked", link.dataset.link);
  };
  panel.onmousedown = (event) => event.button === 0 && follow(event);
  panel.onkeydown = (event) => event.key === "Enter" && follow(event);
}
