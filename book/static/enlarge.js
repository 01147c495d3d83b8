// A click on a figure, or Enter, shows it at full size. Another click, or Escape, closes it.
addEventListener("DOMContentLoaded", () => {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.className = "enlarged";
  dialog.onclick = () => dialog.close();
  dialog.onkeydown = (event) => event.stopPropagation(); // Sphinx would swallow Escape
  for (const image of document.querySelectorAll("article img")) {
    image.tabIndex = 0;
    image.onclick = () => {
      dialog.replaceChildren(Object.assign(new Image(), { src: image.src, alt: image.alt }));
      dialog.showModal();
    };
    image.onkeydown = (event) => event.key === "Enter" && image.click();
  }
});
