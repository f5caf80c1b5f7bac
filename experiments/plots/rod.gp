# Accuracy against rank of domain.  The cells come in pairs: gfk, which measures it, then sddl.
set lmargin at screen sx(170); set rmargin at screen sx(730)
set tmargin at screen sy(30); set bmargin at screen sy(canvas_height - 55)
set xlabel 'rank of domain'; set ylabel 'accuracy (%)'
set logscale x; set offsets 0, 0, graph 0.04, graph 0.1
set key top right
low(k) = accuracy[k] < accuracy[k + 1] ? accuracy[k] : accuracy[k + 1]
do for [k = 1:cells:2] {
  set arrow from rod[k], accuracy[k] to rod[k], accuracy[k + 1] nohead linecolor rgb '#bbbbbb' back
  set label task[k] at rod[k], low(k) center offset 0, -0.9
}
plot for [m = 0:1] accuracy every 2::m using (rod[$1 - m]):2 with points linetype m + 1 title method[m + 1]
