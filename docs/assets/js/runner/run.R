# Give a function that runs code as R's console would, and collects its plots.
# It calls `begin` just before the code.

refuse <- function(message) function(...) stop(message, call. = FALSE)
base_only <- "This page has only R's base packages."
attach(name = "page", warn.conflicts = FALSE, list(
  install.packages = refuse(base_only),
  readline = refuse("readline() cannot ask in this page. Put the value in the code."),
  quit = function(...) invokeRestart("quit"),
  q = function(...) invokeRestart("quit")
))
at_start <- list(options = options(), search = search())

# The build runs every example in one R, which this returns to how it began.
start_clean <- function() {
  for (name in setdiff(search(), at_start$search)) detach(name, character.only = TRUE)
  added <- setdiff(names(options()), names(at_start$options))
  options(c(at_start$options, sapply(added, function(name) NULL)))
  RNGkind("default", "default", "default")
  grDevices::palette("default")
  rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
  dir.create(folder <- tempfile())
  setwd(folder)
}

describe <- function(condition, kind, line) {
  call <- conditionCall(condition)
  is_own <- is.null(call) || identical(call[[1]], quote(eval))
  paste0(
    kind,
    if (line) paste(" on line", line),
    if (line && !is_own) paste(", in", deparse(call)[1]),
    ": ", conditionMessage(condition),
    if (inherits(condition, "packageNotFoundError")) paste0("\n", base_only)
  )
}

function(code, begin) {
  start_clean()
  begin()
  sink(stdout(), type = "message") # so that messages and output keep their order
  dir.create(plots <- tempfile())
  options(device = function(...) {
    pages <- sprintf("%s/%04d-%%04d.svg", plots, length(dir(plots)))
    grDevices::svg(pages, width = 5.3, height = 4.2, pointsize = 11, bg = "transparent")
  })
  made <- list(error = character())
  line <- 0

  run <- function() {
    steps <- parse(text = code, keep.source = TRUE, srcfile = srcfilecopy("example", code))
    for (i in seq_along(steps)) {
      line <<- attr(steps, "srcref")[[i]][1]
      result <- withVisible(eval(steps[[i]], globalenv()))
      if (result$visible) print(result$value)
    }
  }
  warn <- function(warning) {
    if (getOption("warn") >= 2) return() # R goes on to make it an error
    if (getOption("warn") >= 0) message(describe(warning, "Warning", line))
    tryInvokeRestart("muffleWarning")
  }
  tryCatch(
    withRestarts(withCallingHandlers(run(), warning = warn), quit = function() NULL),
    error = function(error) made$error <<- describe(error, "Error", line)
  )

  while (sink.number()) sink()
  grDevices::graphics.off()
  cat("\n")
  webr::eval_js("Module.webr.channel.write({ type: 'finished' }); 0")
  read <- function(path) readChar(path, file.size(path), useBytes = TRUE)
  c(made, list(plots = vapply(dir(plots, full.names = TRUE), read, "")))
}
