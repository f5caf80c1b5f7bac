# reports/bench.csv: each workload's time beside the peers'.
set datafile separator comma
set datafile missing ''
set key autotitle columnhead outside top center horizontal
set logscale x
set xlabel 'processor time on one thread (ms)'
set yrange [7.6:-0.6]
set offsets graph 0.02, graph 0.15, 0, 0
file = 'reports/bench.csv'
stats [*:*][*:*] file using (valid(3)):(valid(7)) nooutput

# A peer that did not run is left out.
peer = STATS_max_x == 0 ? '' : ", file using 3:0 with points linetype 2 title 'scikit-learn, SciPy (times slower)'" . \
  ", file using 3:0:(strcol(4) . '×') with labels left offset 1, 0 notitle"
spams = STATS_max_y == 0 ? '' : ", file using 7:0 with points linetype 3 title 'SPAMS'"
eval "plot file using 2:0:ytic(1) with points linetype 1 title 'dadl'" . peer . spams
