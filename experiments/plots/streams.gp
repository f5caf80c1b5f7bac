# Accuracy against batch without labels, and the paths of keystroke's atoms.  Each of the eight parts
# has a cell for each method without labels, and then with them.  The last method is `update`.
# $rounds_N: batch, mean, deviation.  $atoms_N: batch, class, the atom's columns.
array inks[6] = [0x888888, 0xe69f00, 0xcc79a7, 0x009e73, 0x000000, 0x0072b2]
array shapes[6] = [11, 9, 13, 5, 6, 7]
methods = |inks|
if (|method| != 16 * methods) { exit error "streams.gp needs an ink and a shape for each method" }
place(left, top, wide, high) = sprintf('set lmargin at screen %f; set rmargin at screen %f; ' \
  . 'set tmargin at screen %f; set bmargin at screen %f', \
  sx(left), sx(left + wide), sy(top), sy(top + high))
set multiplot; set key reverse Left samplen 3
set yrange [0:100]; set ytics 20; set xtics 1; set offsets 0.3, 0.3, 0, 0; set autoscale xfix
do for [p = 0:7] {
  eval place(60 + 212 * (p % 4), 58 + 212 * (p / 4), 180, 150)
  set label 1 part[2 * methods * p + 1] at graph 0.5, 1.09 center font bold
  set xlabel (p > 3 ? x_name('batch') : '') offset 0, 0.6
  set ylabel (p % 4 ? '' : y_name('accuracy (%)')) offset 1.5, 0
  plot for [m = 1:methods] '$rounds_' . (2 * methods * p + m) using 1:($2 - $3):($2 + $3) with filledcurves \
      fillcolor rgb inks[m] fillstyle transparent solid 0.1 noborder notitle, \
    for [m = 1:methods] '$rounds_' . (2 * methods * p + m) using 1:2 with linespoints linecolor rgb inks[m] \
      linewidth (m == 5 ? 0.7 : 1.5) pointtype shapes[m] pointsize (m == 5 ? 0.9 : 0.5) \
      title (p ? '' : method[m]) at screen 0.13 * m, screen sy(16)
}
set autoscale xy; set xtics autofreq; set ytics autofreq; unset key
set offsets graph 0.08, graph 0.08, graph 0.08, graph 0.08
set label 1 "keystroke: each typist's atom, numbered by batch, in one trial" \
  at screen 0.5, sy(490) center font bold
do for [p = 0:2] {
  eval place(75 + 285 * p, 508, 215, 160)
  across = 3 * p + 1
  set xlabel 'timing ' . across; set ylabel 'timing ' . (across + 1) offset 1, 0
  set xtics 0.05 + 0.05 * (p == 1)
  plot for [c = 0:3] $atoms_6 every 4::c using (column(across + 2)):(column(across + 3)) \
      with linespoints linecolor rgb colour(c + 1) pointtype 7 pointsize 0.3, \
    for [c = 0:3] $atoms_6 every 24::c using (column(across + 2)):(column(across + 3)):1 \
      with labels offset 0.6, 0.5 textcolor rgb colour(c + 1)
  unset label 1
}
unset multiplot; set key reverse Left samplen 3
