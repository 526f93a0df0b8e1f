library(sandwich)
setwd("~/Dropbox/compost")
plots <- read.csv("output/sample.csv")

# Table 1
describe <- function(x) c(Mean = mean(x), SD = sd(x), Min = min(x), Max = max(x))
variables <- c("harvest", "compost", "rainfall", "slope")
write.csv(t(sapply(plots[variables], describe)), "output/table1.csv")

# Table 2
models <- c("compost", "compost + rainfall", "compost + rainfall + slope")
rows <- c("compost", "", "rainfall", "", "slope", "", "Constant", "", "Observations")
column <- function(model) {
  fit <- lm(paste("harvest ~", model), plots)
  terms <- c("compost", "rainfall", "slope", "(Intercept)")
  errors <- sqrt(diag(vcovHC(fit, type = "HC1")))
  cells <- rbind(sprintf("%.4f", coef(fit)[terms]), sprintf("(%.4f)", errors[terms]))
  c(ifelse(grepl("NA", cells), "", cells), nobs(fit))
}
table2 <- sapply(models, column)
dimnames(table2) <- list(rows, c("(1)", "(2)", "(3)"))
write.csv(table2, "output/table2.csv")

plot(harvest ~ rainfall, plots, pch = ifelse(compost == 1, 19, 1))
