# Both intervals at x = 60, as an R user would get them.
model <- lm(y ~ x, read.csv(commandArgs(TRUE)[1]))
for (kind in c("confidence", "prediction")) print(predict(model, data.frame(x = 60), interval = kind))
