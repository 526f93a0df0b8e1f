setwd("~/Dropbox/compost")

plots <- read.csv("Data/plots.csv")
plots <- plots[!is.na(plots$harvest), ]
write.csv(plots, "output/sample.csv", row.names = FALSE)
