# reports/scaling.csv: time and peak memory against the number of samples.
set datafile separator comma
set datafile missing NaN
set key autotitle columnhead top left reverse Left
file = 'reports/scaling.csv'
of(method, y) = strcol(1) eq method ? y : NaN
methods = 'idl bridge sddl'
titles = 'IDL Bridge "linear SDDL"'

set multiplot layout 1, 2
set xlabel 'source samples (the target has a sixth as many)'
set xrange [0:*]
set yrange [0:*]
set xtics 20000
set offsets 0, graph 0.03, 0, 0
do for [panel = 1:2] {
  set ylabel word('"fit and prediction (s)" "peak memory, data included (MB)"', panel)
  plot for [i = 1:3] file using 2:(of(word(methods, i), column(panel == 1 ? 5 : 7))) \
    with linespoints linetype i title word(titles, i)
}
unset multiplot
