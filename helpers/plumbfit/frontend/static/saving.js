// Saving a figure. Python sends an SVG, and the browser can make a PNG of it with no matplotlib.

async function asPng(svg) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: 2 * image.width, height: 2 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((done) => canvas.toBlob(done));
}

export async function save({ name, kind, svg }, parent) {
  const file = kind === "png" ? await asPng(svg) : new Blob([svg]);
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: `${name}.${kind}` });
  parent.append(link); // VS Code hears only links that are in the page
  link.click();
  link.remove();
  setTimeout(URL.revokeObjectURL, 60000, link.href);
}
