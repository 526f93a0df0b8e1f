# What a step that is an R file gets: it prints what a prompt would, and goes on after an error.

not_loaded <- character() # The packages for which `require` returned FALSE.
has_asked <- FALSE # Whether the code has asked for typed input since its last error.

# Record an error, with its likely cause where R's own message leaves that out.
record_error <- function(place, text) {
  if (grepl("cannot open the connection$", text)) text <- paste(text, "to", last_missing)
  if (grepl("External command failed", text) && nzchar(last_missing)) { # `fread` ran it as one.
    text <- paste0(text, " (", last_missing, " does not exist)")
  }
  absent <- setdiff(not_loaded, loadedNamespaces())
  if (grepl("could not find function", text) && length(absent)) {
    causes <- paste0("there is no package called '", absent, "'", collapse = "; ")
    text <- paste0(text, " (", causes, ")")
  }
  if (has_asked) text <- paste(text, "(the code had asked for typed input)")
  assign("has_asked", FALSE, envir = environment(record_error))
  record("error", paste0(place, ": ", text))
}

report <- function(error, place) {
  call <- conditionCall(error)
  is_own <- !is.null(call) && !identical(call[[1]], quote(eval))
  start <- if (is_own) paste0("Error in ", deparse(call, nlines = 1), " : ") else "Error: "
  message(start, conditionMessage(error))
  record_error(place, paste0(start, conditionMessage(error)))
}

# Stands in for `source`, which prints nothing and stops at the first error.
source_as_prompt <- function(file, local = FALSE, ..., chdir = FALSE, encoding = "unknown") {
  caller <- parent.frame()
  envir <- if (is.environment(local)) local else if (isTRUE(local)) caller else globalenv()
  if (missing(file) || !is.character(file)) return(base::source(file, local = envir, ...))
  ofile <- serve(file, "read") # Scripts find their own path under this name.
  lines <- readLines(ofile, warn = FALSE)
  if (!encoding[1] %in% c("unknown", "native.enc")) lines <- iconv(lines, encoding[1], "UTF-8")
  expressions <- parse(text = sub("^\ufeff", "", lines, useBytes = TRUE), keep.source = FALSE)
  if (chdir) {
    before <- base::setwd(dirname(ofile))
    on.exit(base::setwd(before))
  }
  last <- NULL
  for (expression in expressions) {
    tryCatch({
      last <- withVisible(eval(expression, envir))
      if (last$visible) print(last$value)
    }, error = function(error) report(error, basename(file)))
  }
  invisible(last)
}

is_lost <- FALSE # Whether the code has tried to enter a folder that only its author knows.

# Stands in for `setwd`, whose argument often works only in the author's own session.
enter_folder <- function(dir) {
  asked <- deparse(substitute(dir), nlines = 1)
  folder <- tryCatch(dir, error = function(error) {
    is_own <- grepl("rstudioapi|getActiveDocument|getSourceEditor|ofile", asked)
    stays <- if (is_own) "the script's own folder was used" else "the folder stayed as it was"
    record("note", paste0("setwd(", asked, ") cannot be worked out here, so ", stays, "."))
    assign("is_lost", !is_own, envir = environment(enter_folder))
    if (is_own) dirname(script) else "."
  })
  if (is_lost && !dir.exists(serve(folder, "enter"))) { # As in `setwd(projects); setwd("study")`.
    record("note", paste0("There is no folder ", folder, ", so the folder stayed as it was."))
    folder <- "."
  }
  base::setwd(folder)
}

# Note the calls that fail in silence, since the errors that follow do not name them.
watch_causes <- function() {
  here <- environment(watch_causes)
  loaded <- function(package, value) {
    if (identical(value, FALSE)) here$not_loaded <- union(here$not_loaded, package)
  }
  asked <- function() here$has_asked <- TRUE
  run_first("require", "base", bquote(on.exit(.(loaded)(package, returnValue()))))
  run_first("file", "base", bquote(if (identical(description, "stdin")) .(asked)()))
  run_first("file.choose", "base", quote(stop("the code asked for typed input, a file's name")))
}

skip_installing <- function(...) {
  record("note", "The code's own calls to install R packages were skipped.")
  invisible()
}

# The functions that install packages or keep their list, by the package that has them.
installers <- c(
  utils = "^update\\.packages$", remotes = "^(install_|update_packages)",
  devtools = "^(install|update_packages)", BiocManager = "^install$", pak = "^pak$|_install",
  renv = "^(activate|hydrate|init|install|load|restore|snapshot)$", checkpoint = "^checkpoint$"
)

skip_installers <- function(package, ...) {
  for (name in grep(installers[[package]], getNamespaceExports(package), value = TRUE)) {
    replace(name, package, skip_installing)
  }
}

# Skip `install.packages`, unless it is given the source of a package that was shipped.
adapt_utils <- function(...) {
  replace("View", "utils", function(x, ...) print(utils::head(x, 100)))
  run_first("install.packages", "utils", bquote({
    is_shipped <- !missing(pkgs) && length(pkgs) &&
      all(file.exists(pkgs) & grepl("\\.tar\\.gz$", pkgs))
    if (!is_shipped) return(.(skip_installing)())
    repos <- NULL
  }))
}

# Scripts ask RStudio which file is open, to find their own folder.
adapt_rstudio <- function(...) {
  for (name in c("getActiveDocumentContext", "getSourceEditorContext")) {
    replace(name, "rstudioapi", function(...) {
      record("note", "The code asked RStudio for the open file, and was given the step's own.")
      list(path = script)
    })
  }
}

# Knit a document to Markdown or LaTeX source, which needs neither pandoc nor LaTeX.
knit <- function(input, output = NULL, params = NULL, envir = globalenv()) {
  input <- normalizePath(serve(input, "read"), mustWork = TRUE)
  stem <- tools::file_path_sans_ext(if (is.null(output)) input else output)
  stem <- sub("\\.knit$", "", stem)
  is_latex <- grepl("\\.rnw$", input, ignore.case = TRUE)
  namesakes <- list.files(dirname(input), "\\.(rmd|qmd)$", full.names = TRUE, ignore.case = TRUE)
  if (sum(tools::file_path_sans_ext(namesakes) == stem) > 1) stem <- input # Or one would be lost.
  if (is.null(output)) output <- paste0(stem, if (is_latex) ".knit.tex" else ".knit.md")
  before <- base::setwd(dirname(output))
  on.exit(base::setwd(before))

  lines <- readLines(input, warn = FALSE, encoding = "UTF-8")
  if (any(grepl("^params:", lines))) {
    defaults <- lapply(knitr::knit_params(lines), function(param) param$value)
    assign("params", utils::modifyList(defaults, as.list(params)), envir = envir)
  }
  # Every chunk really runs, an error stops only its statement, and no code is shown as output.
  knitr::opts_hooks$set(label = function(options) {
    utils::modifyList(options, list(error = TRUE, cache = FALSE, echo = FALSE))
  })
  knitr::opts_chunk$set(fig.path = paste0(basename(stem), "_files/"))
  knitr::opts_knit$set(root.dir = dirname(output))
  if (!is_latex) { # Packages that make tables ask what the document will become.
    is_pdf <- any(grepl("pdf_(document|book)|_pdf\\b|_article\\b|^(format:)? *pdf:?$", lines))
    knitr::opts_knit$set(rmarkdown.pandoc.to = if (is_pdf) "latex" else "html")
  }
  knitr::knit_hooks$set(
    evaluate = function(..., stop_on_error) {
      results <- evaluate::evaluate(..., stop_on_error = 0L)
      place <- paste0(basename(input), ", chunk ", knitr::opts_current$get("label"))
      for (result in results) if (inherits(result, "error")) report(result, place)
      results
    },
    evaluate.inline = function(code, envir) {
      tryCatch({
        value <- withVisible(eval(parse(text = code), envir))
        if (value$visible) knitr::knit_print(value$value, inline = TRUE)
      }, error = function(error) {
        report(error, paste0(basename(input), ", inline code"))
        "??"
      })
    }
  )
  invisible(knitr::knit(input, output, quiet = TRUE, envir = envir))
}

act_as_prompt <- function(file) {
  assign("script", file, envir = environment(act_as_prompt))
  options(
    error = as.call(list(function() {
      text <- trimws(geterrmessage())
      if (endsWith(text, ":") && isNamespaceLoaded("rlang")) { # It keeps the message to itself.
        text <- paste(text, tryCatch(conditionMessage(rlang::last_error()), error = function(e) ""))
      }
      record_error(basename(file), text)
    })),
    showErrorCalls = FALSE, width = 200,
    pillar.sigfig = 7, pillar.print_max = 500, pillar.width = Inf # Or tibbles would lose cells.
  )
  assign("source", source_as_prompt, envir = .AutoloadEnv)
  assign("setwd", enter_folder, envir = .AutoloadEnv)
  watch_causes()
  setHook(packageEvent("utils", "onLoad"), adapt_utils)
  setHook(packageEvent("rstudioapi", "onLoad"), adapt_rstudio)
  for (package in names(installers)) setHook(packageEvent(package, "onLoad"), skip_installers)
  setHook(packageEvent("rmarkdown", "onLoad"), function(...) {
    replace("render", "rmarkdown", function(input, ..., params = NULL, envir = parent.frame()) {
      record("note", paste(basename(input), "was knitted, and not typeset."))
      knit(input, params = params, envir = envir)
    })
  })
}
