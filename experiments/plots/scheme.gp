# IDL's scheme: a panel for each cell, at the last round of its run.  See src/lab/probe_scheme.c.
array solid[3] = [7, 5, 9]
shape(class) = solid[int(class) % 3 + 1]
source_colour = colour(1); target_colour = colour(2); shadow = 0xbbbbbb
reach = 4.3 # of an atom's line
set multiplot
unset key; unset tics; unset grid; set border 15 linecolor rgb '#cccccc'
set xrange [-4.5:4.5]; set yrange [-0.6:4.5]

do for [k = 1:cells] {
  left = 12 + (k - 1) % 2 * 444; top = 34 + (k - 1) / 2 * 278
  set lmargin at screen sx(left); set rmargin at screen sx(left + 432)
  set tmargin at screen sy(top); set bmargin at screen sy(top + 245)
  source = sprintf('$source_%d', k); target = sprintf('$target_%d', k)
  atoms = sprintf('$atoms_%d', k)
  eval sprintf('round = |$rho_%d| - 1', k)
  set label 1 sprintf('Round %d: accuracy %.0f %%', round, accuracy[k]) at graph 0.5, screen sy(top - 11) center
  if (k == cells) {
    y = sy(canvas_height - 28)
    set label 2 'source' at screen sx(30), y point pointtype 7 linecolor rgb source_colour offset 1, 0
    set label 3 'target' at screen sx(125), y point pointtype 7 linecolor rgb target_colour offset 1, 0
    set label 4 'selected in this round' at screen sx(220), y point pointtype 6 pointsize 1.2 linewidth 2 linecolor rgb 'black' offset 1, 0
    set label 5 'selected earlier' at screen sx(410), y point pointtype 7 pointsize 1.6 linecolor rgb shadow offset 1.2, 0
    set label 6 'Lines are atoms; shapes are true classes.' at screen sx(canvas_width - 12), y right
  }
  plot atoms using (0):(0):(reach * $1 * sgn($2)):(reach * abs($2)) with vectors nohead linewidth 1.2 linecolor rgb '#444444', \
    target using 1:($4 > 0 && $4 < round ? $2 : NaN):(shape($3)) with points pointtype variable pointsize 1.6 linecolor rgb shadow, \
    source using 1:2:(shape($3)) with points pointtype variable pointsize 0.8 linecolor rgb source_colour, \
    target using 1:($4 > 0 && $4 == round ? $2 : NaN):(shape($3)) with points pointtype variable pointsize 1.35 linecolor rgb 'black', \
    target using 1:2:(shape($3)) with points pointtype variable pointsize 0.8 linecolor rgb target_colour
}
unset multiplot
