# R's lm and predict as a port.
input <- file("stdin", "r")
while (length(line <- readLines(input, n = 1)) > 0) {
  r <- jsonlite::parse_json(line, simplifyVector = TRUE)
  reply <- tryCatch(suppressWarnings({
    stopifnot(length(r$x) >= 3, any(r$x != r$x[1]))
    model <- lm(y ~ x, data.frame(x = r$x, y = r$y))
    new <- data.frame(x = r$at)
    ci <- predict(model, new, interval = "confidence", level = r$level)
    pi <- predict(model, new, interval = "prediction", level = r$level, weights = r$mean_of)
    list(fit = ci[1], ci_lower = ci[2], ci_upper = ci[3], pi_lower = pi[2], pi_upper = pi[3])
  }), error = function(e) list(error = conditionMessage(e)))
  cat(jsonlite::toJSON(c(list(id = r$id), reply), auto_unbox = TRUE, digits = NA), "\n")
  flush(stdout())
}
