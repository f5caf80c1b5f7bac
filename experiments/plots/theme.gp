# What every figure shares.  Writes SVG to standard output, or PDF with -e 'as_pdf = 1'.
#
# A spec's own script runs after this one, on a canvas of canvas_width by canvas_height.  For each
# cell k (a task, method and setting) from 1 to `cells`, it finds:
#
#   part[k], task[k], method[k], setting[k]   texts
#   accuracy[k], accuracy_sd[k]   over the trials, and so for each of the spec's measures; of a
#                                 series, its last round
#   $NAME_k                       each matrix of the first trial's result, as a data block
#   ink[k]                        the method's colour
#
# `caveat` is "Stand-in data" or "quick look" where that applies, and is drawn at the top right.
set encoding utf8
if (exists('as_pdf') && as_pdf) {
  set terminal pdfcairo noenhanced size canvas_width / 90., canvas_height / 90. \
    font 'DejaVu Sans,9' fontscale 0.72 linewidth 0.8
} else {
  set terminal svg noenhanced size canvas_width, canvas_height dynamic \
    font 'DejaVu Sans,11' background 'white'
}

# Pixels from the top left, as screen coordinates.  A figure is stretched to the canvas's height.
sx(x) = 1. * x / canvas_width
sy(y) = 1 - 1. * y / natural_height
bold = 'DejaVu Sans Bold'

# The name of an axis, unless the spec gives one.
x_name(usual) = own_xlabel eq '' ? usual : own_xlabel
y_name(usual) = own_ylabel eq '' ? usual : own_ylabel

# For scripts of one spec; src/lab/lua/styles.lua colours the usual figure.
# Okabe and Ito's colours, which stay apart under colour blindness; the marks differ too.
array colours[8] = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000, 0x888888]
array marks[5] = [7, 5, 9, 13, 11]
colour(i) = colours[(int(i) - 1) % 8 + 1]
mark(i) = marks[(int(i) - 1) % 5 + 1]
do for [i = 1:40] { set linetype i linecolor rgb colour(i) linewidth 1.5 pointtype mark(i) }

set border 3 linecolor rgb '#666666'
set tics nomirror out scale 0.4 textcolor rgb '#333333'
set style line 100 linecolor rgb '#e2e2e2' linewidth 1
set grid linestyle 100
set label 1000 caveat at screen sx(canvas_width - 8), screen sy(10) right textcolor rgb '#b34700'
