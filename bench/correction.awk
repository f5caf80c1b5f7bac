# The plots of a page of `dadl correct --report`, side by side, as one SVG file.
BEGIN {
    print "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 800 309' font-family='sans-serif'>"
    print "<rect width='800' height='309' fill='#fff'/>"
}
/^<svg/ { inside = sub(/<svg/, "<svg x='" 400 * plots++ "' width='400' height='309'") }
inside { print }
/<\/svg>/ { inside = 0 }
END { print "</svg>" }
