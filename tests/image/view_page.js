// Usage: node view_page.js MODULES CHROMIUM PAGE FOLDER [X,Y,WIDTH,HEIGHT]...
// Photographs a Deep Zoom page as it opens (0.png) and zoomed to each rectangle (1.png, ...). Prints its title.
const [modules, executablePath, file, folder, ...rectangles] = process.argv.slice(2);
const pinned = `https://cdn.jsdelivr.net/npm/openseadragon@${require(`${modules}/openseadragon/package.json`).version}/`;

(async () => {
  const browser = await require(`${modules}/playwright-core`).chromium.launch({ executablePath });
  const page = await browser.newPage({ viewport: { width: 600, height: 400 } });
  const fail = (why) => { console.error(why); process.exitCode = 1; };
  page.on("pageerror", fail);
  page.on("requestfailed", (request) => fail(`cannot load ${request.url()}`));
  await page.route(/^https?:/, (route) => {
    const url = route.request().url();
    if (!url.startsWith(pinned)) return route.abort();
    const path = `${modules}/openseadragon/${url.slice(pinned.length)}`;
    return route.fulfill({ path, headers: { "Access-Control-Allow-Origin": "*" } });
  });

  const twoFrames = () => page.evaluate(() => new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go))));
  const photograph = async (number) => {
    await twoFrames();
    await page.waitForFunction(() => window.viewer?.world.getItemAt(0)?.getFullyLoaded());
    await twoFrames();
    await page.screenshot({ path: `${folder}/${number}.png` });
  };
  await page.goto(require("url").pathToFileURL(file).href);
  await photograph(0);
  for (const [index, rectangle] of rectangles.entries()) {
    await page.evaluate((sides) => {
      viewer.viewport.fitBounds(viewer.viewport.imageToViewportRectangle(...sides), true);
    }, rectangle.split(",").map(Number));
    await photograph(index + 1);
  }
  process.stdout.write(await page.title());
  await browser.close();
})();
