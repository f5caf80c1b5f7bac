# One task: a line for each method, with our mean and deviation and the printed value.
# $dots: the method's number, mean, deviation, printed value, verdict.
set lmargin at screen sx(left); set rmargin at screen sx(right)
set tmargin at screen sy(top); set bmargin at screen sy(bottom)
set autoscale
stats $dots using (valid(2) ? $2 - $3 : $4) nooutput; low = STATS_min
stats $dots using (valid(2) ? $2 + $3 : $4) nooutput; high = STATS_max
stats $dots using (valid(4) ? $4 : $2) nooutput
low = (STATS_min < low ? STATS_min : low) - 1; high = (STATS_max > high ? STATS_max : high) + 1
step = (high - low) * 40. / (right - left)
step = step <= 1 ? 1 : step <= 2 ? 2 : step <= 5 ? 5 : step <= 10 ? 10 : step <= 20 ? 20 : 25
set xrange [low - (high - low) / 20.:high + (high - low) / 20.]; set yrange [|names| + 0.75:0.25]
set xtics step offset 0, 0.4; set ytics 1 format '' scale 0
set border 1; unset key; unset xlabel; unset ylabel
set label heading at graph 0.5, screen sy(top - 9) center
do for [i = 1:named * |names|] { set label names[i] at screen sx(left - 8), first i right }
verdict(v) = v == 0 ? 0x444444 : colour(v == 1 ? 1 : v == 2 ? 3 : 2)
shape(v) = v == 2 ? 9 : v == 3 ? 11 : 7
if (last) {
  set label caption at screen sx(8), screen sy(legend_top) left
  array words[3] = ['reproduced', 'higher', 'lower']
  do for [v = 1:3 * judged] {
    x = 580 + (v > 1) * 30 + 70 * v
    set label '' at screen sx(x), screen sy(legend_top) point pointtype shape(v) pointsize 0.7 linecolor rgb verdict(v)
    set label words[v] at screen sx(x + 9), screen sy(legend_top)
  }
  if (printed) {
    x = judged ? 575 : 820
    set label '' at screen sx(x), screen sy(legend_top) point pointtype 12 pointsize 1 linecolor rgb 'black'
    set label 'printed' at screen sx(x + 10), screen sy(legend_top)
  }
}
plot $dots using ($2 - $3):1:(2 * $3):(0):(verdict($5)) with vectors nohead linewidth 1.5 linecolor rgb variable, \
  $dots using 2:1:(shape($5)):(verdict($5)) with points pointtype variable pointsize 0.7 linecolor rgb variable, \
  $dots using 4:1 with points pointtype 12 pointsize 1 linewidth 1 linecolor rgb 'black'
unset label
