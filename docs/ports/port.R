# predcheck verify -- Rscript port.R        (needs the jsonlite package)
intervals <- function(x, y, at, level, m) {
  n <- length(x)
  if (n < 3) return(list(error = "fewer than 3 points"))
  if (all(x == x[1])) return(list(error = "x is constant"))
  dx <- x - mean(x)
  dy <- y - mean(y)
  sxx <- sum(dx^2)
  slope <- sum(dx * dy) / sxx
  mse <- sum((dy - slope * dx)^2) / (n - 2)
  fit <- mean(y) + slope * (at - mean(x))
  leverage <- 1 / n + (at - mean(x))^2 / sxx
  t <- qt((1 - level) / 2, n - 2, lower.tail = FALSE)
  ci <- t * sqrt(mse * leverage)
  pi <- t * sqrt(mse * (1 / m + leverage))
  list(fit = fit, ci_lower = fit - ci, ci_upper = fit + ci, pi_lower = fit - pi, pi_upper = fit + pi)
}

input <- file("stdin", "r") # Under Rscript, stdin() reads nothing.
while (length(line <- readLines(input, n = 1)) > 0) {
  request <- jsonlite::parse_json(line, simplifyVector = TRUE)
  reply <- with(request, intervals(x, y, at, level, mean_of))
  # digits = NA writes 15 digits; the default is 4 decimals.
  cat(jsonlite::toJSON(c(list(id = request$id), reply), auto_unbox = TRUE, digits = NA), "\n")
  flush(stdout())
}
