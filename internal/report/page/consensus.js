
// Draws the consensus matrix, inside a band that shows each sample's cluster.

function drawConsensus(canvas, { samples: compared, bands, together: packed, shades }) {
  const together = atob(packed), n = bands.length, cell = Math.ceil(800 / n), band = 20, edge = band + 6;
  const share = (i, j) => together.charCodeAt(i * n + j);
  canvas.width = canvas.height = edge + n * cell;
  const context = canvas.getContext("2d");
  const fill = (color, ...box) => Object.assign(context, { fillStyle: color }).fillRect(...box);
  bands.forEach((color, i) => {
    fill(color, 0, edge + i * cell, band, cell);
    fill(color, edge + i * cell, 0, cell, band);
    for (let j = 0; j < n; j++) fill(shades[share(i, j)], edge + j * cell, edge + i * cell, cell, cell);
  });
  canvas.addEventListener("mousemove", (event) => {
    const [i, j] = [event.offsetY, event.offsetX].map((offset) => Math.floor(((offset * canvas.width) / canvas.clientWidth - edge) / cell));
    if (Math.min(i, j) < 0 || Math.max(i, j) >= n) tip.hidden = true;
    else showTip([`Together in ${share(i, j)}% of the refits`, ...[i, j].map((s) => `${compared.ids[s]}, cluster ${compared.clusters[s]}`)], event);
  });
}

if (atlas.consensus) drawConsensus(document.getElementById("consensus"), atlas.consensus);
