# Accuracy against rank of domain.  The cells come in pairs: gfk, which measures it, then sddl.
set lmargin at screen sx(70); set rmargin at screen sx(880)
set tmargin at screen sy(24); set bmargin at screen sy(canvas_height - 55)
set xlabel 'rank of domain'; set ylabel 'accuracy (%)'
stats rod using 2 nooutput
set logscale x; set xrange [STATS_min / 1.4:STATS_max * 1.4]
set xtics (0.01, 0.02, 0.05, 0.1, 0.2, 0.5)
set key top left
do for [k = 1:cells:2] {
  set arrow from rod[k], accuracy[k] to rod[k], accuracy[k + 1] nohead linecolor rgb '#bbbbbb' back
  set label task[k] at rod[k], accuracy[k] left offset 1.2, 0
}
plot for [m = 0:1] accuracy every 2::m using (rod[$1 - m]):2 with points linetype m + 1 title method[m + 1]
