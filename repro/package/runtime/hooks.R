# What every R of a step gets: served paths, saved plots and recorded versions.

open_file <- base::file

# Append a line to the step's journal. See repro_journal.py.
record <- function(kind, text) {
  journal <- open_file(Sys.getenv("REPRO_JOURNAL"), "a")
  on.exit(close(journal))
  text <- gsub("\n", "\x1f", text, fixed = TRUE, useBytes = TRUE)
  writeLines(paste0(kind, "\t", text), journal, useBytes = TRUE)
}

record_versions <- function(...) {
  for (name in loadedNamespaces()) {
    version <- getNamespaceVersion(name)
    if (version != getRversion()) record("version", paste(name, version))
  }
}

last_missing <- "" # R's own error leaves out the name of a file that it cannot open.

# Return the path to use in place of `path`. repro_paths.py decides, unless all is plainly well.
serve <- function(path, purpose) {
  if (!is.character(path) || length(path) != 1 || is.na(path) || !validEnc(path)) return(path)
  if (path %in% c("", "stdin", "clipboard") || nchar(path, "bytes") > 1000) return(path)
  if (grepl("\n|://", path)) return(path)
  is_declared <- any(startsWith(sub("^(\\./)+", "", path.expand(path)), declared))
  is_there <- file.exists(path) || purpose == "write" && !dirname(path) %in% c(home, "/") &&
    dir.exists(dirname(path))
  if (is_there && !is_declared && !grepl("\\", path, fixed = TRUE)) return(path)
  arguments <- c("-S", "-E", "-B", shQuote(resolver), purpose, shQuote(path))
  place <- system2(Sys.getenv("REPRO_PYTHON"), arguments, stdout = TRUE)
  if (length(place) != 1) place <- path
  if (!file.exists(place)) assign("last_missing", path, envir = environment(serve))
  place
}

replace <- function(name, package, value) {
  space <- asNamespace(package)
  is_locked <- bindingIsLocked(name, space)
  unlockBinding(name, space)
  assign(name, value, envir = space)
  if (is_locked) lockBinding(name, space)
}

# Make a function of a package run some code before its own.
run_first <- function(name, package, code) {
  original <- get(name, asNamespace(package))
  body(original) <- call("{", code, body(original))
  replace(name, package, original)
}

# Make a function serve its path argument before it does anything else.
serve_argument <- function(name, package, purpose) {
  known <- c("description", "file", "path", "filename", "input", "xlsxFile", "dsn", "dir")
  found <- intersect(names(formals(get(name, asNamespace(package)))), known)
  # The first is the path. `fread` takes one as `file` too, but `ggsave`'s `path` is a folder.
  for (argument in lapply(found[seq_along(found) == 1 | found == "file"], as.name)) {
    run_first(name, package, bquote({
      if (!missing(.(argument))) .(argument) <- .(serve)(.(argument), .(purpose))
    }))
  }
}

# These packages open files in compiled code, or test for them first, so `file` is not enough.
serve_package <- function(package, ...) {
  for (name in getNamespaceExports(package)) {
    if (!is.function(get0(name, asNamespace(package), inherits = FALSE))) next
    if (grepl("^(f?read|import$|excel_sheets|loadWorkbook|st_read)", name)) {
      serve_argument(name, package, "read")
    } else if (grepl("^(f?write|export$|save|ggsave)", name)) {
      serve_argument(name, package, "write")
    }
  }
}

# `file(path)` peeks at an existing file in case it is compressed, even if it is then only written.
# That would count as reading a shipped table, and so the new table would count as a copy.
skip_peeking <- function() {
  run_first("file", "base", quote({
    is_text <- grepl("\\.(csv|tsv|txt|tex|md|html?|log|rtf|json|out)$", description, TRUE)
    if (identical(open, "") && isTRUE(is_text)) raw <- TRUE
  }))
}

plot_device <- function(...) {
  stem <- Sys.getenv("REPRO_PLOTS")
  dir.create(dirname(stem), showWarnings = FALSE, recursive = TRUE)
  number <- 1
  while (file.exists(sprintf("%s-%d-1.png", stem, number))) number <- number + 1
  name <- paste0(gsub("%", "%%", stem, fixed = TRUE), "-", number, "-%d.png")
  grDevices::png(name, width = 7, height = 7, units = "in", res = 100)
}

adapt_graphics <- function(...) {
  for (name in c("pdf", "png", "jpeg", "tiff", "bmp", "svg", "postscript", "cairo_pdf")) {
    serve_argument(name, "grDevices", "write")
  }
  for (name in c("x11", "X11", "quartz", "windows", "win.graph")) {
    if (exists(name, asNamespace("grDevices"), inherits = FALSE)) {
      replace(name, "grDevices", plot_device)
    } else {
      assign(name, plot_device, envir = .AutoloadEnv)
    }
  }
}

install_hooks <- function(runtime) {
  here <- environment(install_hooks)
  here$resolver <- file.path(runtime, "repro_paths.py")
  here$home <- path.expand("~")
  here$declared <- path.expand(strsplit(Sys.getenv("REPRO_DECLARED"), "\n")[[1]])
  record("version", paste("R", getRversion()))
  reg.finalizer(here, record_versions, onexit = TRUE)

  skip_peeking()
  by_mode <- quote(if (any(grepl("[wa]", open))) "write" else "read")
  for (name in c("file", "gzfile", "bzfile", "xzfile")) serve_argument(name, "base", by_mode)
  for (name in c("list.files", "dir")) serve_argument(name, "base", "list")
  serve_argument("setwd", "base", "enter")
  readers <- c(
    "readr", "haven", "readxl", "writexl", "openxlsx", "data.table", "foreign", "readstata13",
    "rio", "arrow", "sf", "ggplot2"
  )
  for (package in readers) setHook(packageEvent(package, "onLoad"), serve_package)
  setHook(packageEvent("grDevices", "onLoad"), adapt_graphics)
  options(device = plot_device)
}
