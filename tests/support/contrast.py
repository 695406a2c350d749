"""WCAG contrast of the text that a browser really shows."""

from base64 import b64encode

# Each run of visible text: its colour, the first solid colour behind it, and where it lies.
_TEXTS = """(selector) => {
  const rgb = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const behind = (element) => {
    const colour = rgb(getComputedStyle(element).backgroundColor);
    return colour[3] === 0 ? behind(element.parentElement) : colour;
  };
  const found = [];
  const walker = document.createTreeWalker(document.querySelector(selector), NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    const element = node.parentElement;
    if (!node.data.trim() || !element.checkVisibility()) continue;
    const range = new Range();
    range.selectNode(node);
    const style = getComputedStyle(element);
    found.push({
      text: node.data.slice(0, 40),
      ink: rgb(style.color),
      ground: behind(element),
      large: parseFloat(style.fontSize) >= 24,
      boxes: [...range.getClientRects()].map((box) => [box.x, box.y, box.width, box.height]),
    });
  }
  return found;
}"""

_BRIGHTEST = """async ([picture, texts]) => {
  const image = Object.assign(new Image(), { src: picture });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
  canvas.drawImage(image, 0, 0);
  const light = ([r, g, b]) => 0.2126 * r ** 2.2 + 0.7152 * g ** 2.2 + 0.0722 * b ** 2.2;
  return texts.map(({ boxes }) => {
    let best = [0, 0, 0];
    for (const box of boxes.filter(([, , width]) => width >= 1)) {
      const { data } = canvas.getImageData(...box);
      for (let i = 0; i < data.length; i += 28) {
        const pixel = [data[i], data[i + 1], data[i + 2]];
        if (light(pixel) > light(best)) best = pixel;
      }
    }
    return best;
  });
}"""


def _luminance(colour):
    shares = (channel / 255 for channel in colour[:3])
    r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in shares)
    return 0.2126 * r + 0.7152 * g + 0.0722 * b


def _below_aa(texts):
    assert texts, "there is no text to measure"
    faint = {}
    for text in texts:
        dark, light = sorted([_luminance(text["ink"]), _luminance(text["ground"])])
        if (ratio := (light + 0.05) / (dark + 0.05)) < (3 if text["large"] else 4.5):
            faint[text["text"]] = round(ratio, 2)
    return faint


async def faint_text(page, selector="body"):
    """The text below AA against its background colour, with its ratio."""
    return _below_aa(await page.evaluate(_TEXTS, selector))


async def faint_text_on_gradient(page, selector):
    """The same for light text in view, against the brightest pixel that is painted behind it."""
    texts = await page.evaluate(_TEXTS, selector)
    fill = "(element, colour) => element.style.webkitTextFillColor = colour"
    await page.locator(selector).evaluate(fill, "transparent")
    picture = f"data:image/png;base64,{b64encode(await page.screenshot()).decode()}"
    await page.locator(selector).evaluate(fill, "")
    grounds = await page.evaluate(_BRIGHTEST, [picture, texts])
    return _below_aa([t | {"ground": ground} for t, ground in zip(texts, grounds, strict=True)])
