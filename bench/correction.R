# correction.R PEER SOURCE TARGET OUT: another program's correction of two CSV files of numbers.
# Writes the rows of both to OUT, and prints the processor seconds of the correction alone.
arguments <- commandArgs(TRUE)
sides <- lapply(arguments[2:3], function(path) as.matrix(read.csv(path)))
x <- do.call(rbind, sides)
batch <- rep(1:2, sapply(sides, nrow))
suppressMessages(library(arguments[1], character.only = TRUE))
set.seed(1)
time <- system.time(capture.output(suppressMessages(
  y <- if (arguments[1] == "sva") t(ComBat(t(x), batch, ref.batch = 1))
       else RunHarmony(x, factor(batch), verbose = FALSE))))
write.csv(y, arguments[4], row.names = FALSE)
cat(time[["user.self"]] + time[["sys.self"]])
