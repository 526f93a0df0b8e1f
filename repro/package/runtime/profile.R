# R reads this file when it starts, since a step's R_PROFILE names it. It adapts R to this
# computer: it serves paths, saves plots, records versions, and knits without LaTeX.
local({
  runtime <- dirname(Sys.getenv("R_PROFILE"))
  own <- Sys.getenv("REPRO_R_PROFILE", file.path(R.home("etc"), "Rprofile.site"))
  if (file.exists(own)) sys.source(own, envir = globalenv())

  helpers <- new.env(parent = baseenv())
  for (name in c("hooks.R", "prompt.R")) sys.source(file.path(runtime, name), envir = helpers)
  options(repro.helpers = helpers)
  helpers$install_hooks(runtime)

  # Only a step that is an R file runs as at a prompt, and not an R that it starts.
  script <- Sys.getenv("REPRO_R_FILE")
  Sys.unsetenv("REPRO_R_FILE")
  if (nzchar(script)) helpers$act_as_prompt(script)
})
