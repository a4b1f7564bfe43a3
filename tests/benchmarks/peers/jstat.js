// jStat's models.ols as a port. It gives no interval at a point, so that comes from its sums.
const { jStat } = require("jstat");

function intervals({ x, y, at, level, mean_of }) {
  if (x.length < 3 || x.every((value) => value === x[0])) return { error: "no interval" };
  const { coef, SSR, df_resid } = jStat.models.ols(y, x.map((value) => [1, value]));
  const mse = SSR / df_resid; // jStat's SSR is the residuals' sum of squares.
  const fit = coef[0] + coef[1] * at;
  const leverage = 1 / x.length + (at - jStat.mean(x)) ** 2 / jStat.sumsqerr(x);
  const t = -jStat.studentt.inv((1 - level) / 2, df_resid);
  const [ci, pi] = [0, 1 / mean_of].map((share) => t * Math.sqrt(mse * (share + leverage)));
  return { fit, ci_lower: fit - ci, ci_upper: fit + ci, pi_lower: fit - pi, pi_upper: fit + pi };
}

require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  console.log(JSON.stringify({ id: request.id, ...intervals(request) }));
});
