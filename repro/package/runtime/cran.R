# Install packages from a CRAN repository: `Rscript cran.R URL NAME...`. Names are in lower case.
arguments <- commandArgs(TRUE)
offered <- rownames(available.packages(repos = arguments[1]))
wanted <- offered[tolower(offered) %in% arguments[-1]]
if (length(wanted)) install.packages(wanted, lib = .Library, repos = arguments[1], quiet = TRUE)
writeLines(paste("installed", tolower(.packages(all.available = TRUE))))
