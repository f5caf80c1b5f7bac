return {
  title = "The quality of red and white wines, from their chemistry",
  fetch = "wine",
  response = "quality",
  distinct = true,
  domains = {
    red = { file = "winequality-red.csv" },
    white = { file = "winequality-white.csv" },
  },
}
