// predcheck verify -- node port.js        (needs: npm install jstat)
const { jStat } = require("jstat");
const readline = require("node:readline");

const sum = (values) => values.reduce((total, value) => total + value, 0);

function intervals({ x, y, at, level, mean_of }) {
  const n = x.length;
  if (n < 3) return { error: "fewer than 3 points" };
  if (x.every((value) => value === x[0])) return { error: "x is constant" };
  const xMean = sum(x) / n;
  const yMean = sum(y) / n;
  const dx = x.map((value) => value - xMean);
  const dy = y.map((value) => value - yMean);
  const sxx = sum(dx.map((d) => d * d));
  const slope = sum(dx.map((d, i) => d * dy[i])) / sxx;
  const mse = sum(dx.map((d, i) => (dy[i] - slope * d) ** 2)) / (n - 2);
  const fit = yMean + slope * (at - xMean);
  const leverage = 1 / n + (at - xMean) ** 2 / sxx;
  const t = -jStat.studentt.inv((1 - level) / 2, n - 2);
  const ci = t * Math.sqrt(mse * leverage);
  const pi = t * Math.sqrt(mse * (1 / mean_of + leverage));
  return { fit, ci_lower: fit - ci, ci_upper: fit + ci, pi_lower: fit - pi, pi_upper: fit + pi };
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  console.log(JSON.stringify({ id: request.id, ...intervals(request) }));
});
