# The README's picture.  From the top folder: gnuplot examples/picture.gp > examples/picture.svg
set terminal svg size 840, 260 dynamic noenhanced font 'DejaVu Sans,12' background 'white'
corrected = 'build/dadl correct -s examples/lab.csv -t examples/field.csv --save build/picture.mat' \
  . ' >/dev/null 2>&1 && build/dadl correct build/picture.mat examples/field-test.csv'
array rows[3] = ['cat examples/lab.csv', 'cat examples/field-test.csv', corrected]
array titles[3] = ['Source: the lab', 'Target: a field sensor', 'The target, corrected by dadl']
array fruits[3] = ['apple', 'fig', 'lemon']
array inks[3] = ['#0072b2', '#d55e00', '#009e73']

# Each band's mean, over one fruit's rows.
mean(panel, fruit) = sprintf("< %s | awk -F, '$1 == \"%s\" { n++; for (i = 2; i <= NF; i++) s[i] += $i }" \
  . " END { for (i = 2; i <= NF; i++) print i - 1, s[i] / n }'", rows[panel], fruit)

set border 3 linecolor '#888888'
set tics nomirror out scale 0.5 textcolor '#444444'
set xrange [1:36]
set xtics 10
set xlabel 'band of the spectrum'
set multiplot layout 1, 3
do for [panel = 1:3] {
  set title titles[panel] font 'DejaVu Sans Bold,12'
  if (panel == 2) { set autoscale y; set ytics 20 } else { set yrange [0:3]; set ytics 1 }
  if (panel == 1) { set key top center horizontal samplen 1 } else { unset key }
  plot for [k = 1:3] mean(panel, fruits[k]) with lines linewidth 2 linecolor rgb inks[k] title fruits[k]
}
unset multiplot
