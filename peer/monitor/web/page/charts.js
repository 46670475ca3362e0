// The three drawings. Each takes a canvas and paints it whole.

const dim = "#8d99ab", line = "#2b3442";

export const colour = (handle, alpha = 1) => `hsl(${(handle * 137.5 + 60) % 360} 70% 62% / ${alpha})`;
export const brief = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;

function begin(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas, scale = devicePixelRatio;
  canvas.width = width * scale;
  canvas.height = height * scale;
  const pen = canvas.getContext("2d");
  pen.scale(scale, scale);
  Object.assign(pen, { font: "11px system-ui, sans-serif", textBaseline: "middle", fillStyle: dim, strokeStyle: line });
  return { pen, width, height };
}

// history maps each federate's handle to its [clock, logical time] pairs.
export function drawTimeline(canvas, history, now) {
  const { pen, width, height } = begin(canvas), left = 56, bottom = height - 22;
  let low = Infinity, high = -Infinity, first = now - 5000;
  for (const points of history.values()) {
    for (const [at, time] of points) {
      [low, high, first] = [Math.min(low, time), Math.max(high, time), Math.min(first, at)];
    }
  }
  if (low > high) return;
  const span = high - low || 1;
  const x = at => left + (width - left - 4) * (at - first) / (now - first), y = time => bottom - (bottom - 8) * ((time - low) / span);
  pen.textAlign = "right";
  for (let i = 0; i <= 4; i++) {
    const time = low + span / 4 * i;
    pen.fillText(Number(time.toPrecision(6)), left - 6, y(time), left - 8);
    pen.strokeRect(left, y(time), width - left, 0);
  }
  pen.fillText("now", width, height - 8);
  pen.textAlign = "left";
  pen.fillText(`${Math.round((now - first) / 1000)} s ago`, left, height - 8);
  pen.lineWidth = 1.5;
  for (const [handle, points] of history) {
    pen.beginPath();
    pen.strokeStyle = colour(handle);
    for (const [at, time] of points) pen.lineTo(x(at), y(time));
    pen.stroke();
  }
}

// It returns a function that describes the cell at a point.
export function drawMatrix(canvas, federates) {
  const { pen, width, height } = begin(canvas), left = 76, top = 10, count = federates.length;
  const across = (width - left) / count, down = (height - top) / count, gap = count > 24 ? 0 : 2;
  const rates = federates.map(from => {
    const byHandle = new Map(from.links.map(link => [link.to, link.bytes_per_second]));
    return federates.map(to => byHandle.get(to.handle) ?? 0);
  });
  const most = Math.max(1, ...rates.map(row => Math.max(...row)));
  federates.forEach((from, i) => {
    const y = top + i * down;
    pen.fillStyle = colour(from.handle);
    pen.fillRect(left + i * across, 0, across - gap, 5);
    pen.textAlign = "right";
    if (down >= 11) pen.fillText(from.name.slice(0, 16), left - 6, y + down / 2, left - 8);
    else pen.fillRect(left - 10, y, 5, down);
    pen.textAlign = "center";
    rates[i].forEach((rate, j) => {
      pen.fillStyle = `rgb(64 140 230 / ${0.06 + 0.8 * rate / most})`;
      pen.fillRect(left + j * across, y, across - gap, down - gap);
      pen.fillStyle = "#fff";
      if (across >= 36 && i !== j) pen.fillText(brief(rate), left + (j + 0.5) * across, y + down / 2);
    });
  });
  return (x, y) => {
    const i = Math.floor((y - top) / down), j = Math.floor((x - left) / across), rate = rates[i]?.[j];
    return rate === undefined ? undefined : `${federates[i].name} → ${federates[j].name}: ${brief(rate)} bytes/s`;
  };
}

export function drawMap(canvas, boxes) {
  const { pen, width, height } = begin(canvas), least = boxes.length > 1000 ? 2 : 5;
  pen.strokeRect(0, 0, width, height);
  const faint = Math.min(0.09, 0.8 / boxes.filter(box => box[1]).length);
  let inked;
  for (const [handle, subscribed, left, right, bottom, top] of boxes) {
    const box = [left * width, (1 - top) * height, Math.max((right - left) * width, least), Math.max((top - bottom) * height, least)];
    const alpha = subscribed ? faint : box[2] * box[3] > 100 ? 0.3 : 1, ink = colour(handle, alpha);
    if (ink !== inked) [pen.fillStyle, pen.strokeStyle, inked] = [ink, colour(handle), ink];
    pen.fillRect(...box);
    if (subscribed) pen.strokeRect(...box);
  }
}
