# Curves with bands of one standard deviation.  A ring marks the round that a stopping rule keeps.
# $lines: x, mean, deviation, whether to ring the point; an index for each curve.
set lmargin at screen sx(left); set rmargin at screen sx(right)
set tmargin at screen sy(top); set bmargin at screen sy(bottom)
pad = most > least ? (most - least) / 25. : 1
set xrange [least - pad:most + pad]; set autoscale y
set xtics offset 0, 0.3; set ytics autofreq format '%g' scale 0.4 offset 0.4, 0
set border 3; unset key
set label xname at graph 0.5, screen sy(bottom + 32) center
set label yname at screen sx(left - 52), graph 0.5 center rotate by 90
set label caption at graph 0.45, screen sy(top - 27) center
set label heading at graph 0.45, screen sy(top - 11) center textcolor rgb '#555555'
do for [i = 1:|names|] {
  x = left - 30 + (i - 1) % key_columns * key_step; y = bottom + 52 + (i - 1) / key_columns * 15
  set label '' at screen sx(x), screen sy(y) point linetype i pointsize 0.7
  set label names[i] at screen sx(x + 9), screen sy(y)
}
plot for [i = 1:|names|] $lines index i - 1 using 1:($2 - $3):($2 + $3) with filledcurves \
    linetype i fillstyle transparent solid 0.12 noborder, \
  for [i = 1:|names|] $lines index i - 1 using 1:2 with linespoints linetype i pointsize 0.55, \
  $lines using 1:($4 > 0 ? $2 : NaN) with points pointtype 6 pointsize 1.4 linewidth 1 linecolor rgb 'black'
unset label
