# Each cell's strip of pictures, two strips a row.  See src/lab/probe_pictures.c.
set multiplot
unset key; unset tics; unset grid; set border 15 linecolor rgb '#cccccc'
set autoscale xfix; set autoscale yfix; set yrange [*:*] reverse
do for [k = 1:cells] {
  left = 10 + (k - 1) % 2 * 448; top = 30 + (k - 1) / 2 * 140
  set lmargin at screen sx(left); set rmargin at screen sx(left + 432)
  set tmargin at screen sy(top); set bmargin at screen sy(top + 108)
  set label 1 task[k][1:strstrt(task[k], '→') - 1] at graph 0.5, screen sy(top - 11) center
  plot sprintf('$pixels_%d', k) using 1:2:3:4:5 with rgbimage
}
unset multiplot
