# reports/regression.summary.csv as the first table of docs/regression.md.
NR == 1 { for (j = 1; j <= NF; j++) at[$j] = j }
$at["method"] == "ridge" { ridge = ridge sprintf(" %.3f |", $at["error"]) }
$at["method"] == "bridge" {
  header = header " " $at["part"] " |"
  rule = rule "--:|"
  error = error sprintf(" %.3f |", $at["error"])
  ratio = ratio sprintf(" %.3f (%s) |", $at["ratio"], $at["best_peer"])
  harmed = harmed sprintf(" %.0f |", $at["harmed"])
  coverage = coverage sprintf(" %.0f |", $at["coverage"])
}
END {
  print "| |" header "\n|---|" rule "\n| Ridge's error |" ridge "\n| Bridge's error |" error
  print "| Over the best peer's |" ratio "\n| Tasks over 1.25 times ridge's (%) |" harmed
  print "| Coverage (%) |" coverage
}
