# The table of docs/advice.md, from reports/advice-*.summary.csv.
FNR == 1 {
    for (i = 1; i <= NF; i++) {
        name[i] = $i
        at[$i] = i
    }
    spec = FILENAME
    gsub(/.*advice-|\.summary\.csv/, "", spec)
    next
}

{
    for (i = 1; i <= NF; i++) {
        value[spec, $at["part"], name[i]] = $i
    }
}

function figure(spec, part, measure, per,    top, bottom) {
    top = value[spec, part, measure]
    bottom = per ? value[spec, part, per] / 100 : 1
    return top == "" || !bottom ? "" : sprintf("%.1f", top / bottom)
}

function row(text, target, spec, part, measure, per) {
    printf "| %s | %s | %s |\n", text, target, figure(spec, part, measure, per)
}

END {
    print "| Figure | Target | Measured |"
    print "|---|---|--:|"
    count = split("three-a-class twenty-drawn hundred-drawn", parts, " ")
    for (k = 1; k <= count; k++) {
        row("**Following `compare`** over the default, `" parts[k] "`",
            k < count ? "-0.5 or more" : "above 0", "compare", parts[k], "followed")
        row("Following the top score", "", "compare", parts[k], "top_scorer")
        row("Intervals that hold the recommended method's accuracy", "90 or more", "compare",
            parts[k], "covered")
    }
    split("no-labels skewed", parts, " ")
    for (k = 1; k <= 2; k++) {
        row("**Choosing without labels** over the default, `" parts[k] "`: reverse validation", "",
            "unlabelled", parts[k], "reverse")
        row("Importance-weighted validation", "", "unlabelled", parts[k], "weighted")
        row("Agreement", "", "unlabelled", parts[k], "agreement")
        row("Neighbourhood density", "", "unlabelled", parts[k], "density")
    }
    for (k = 1; k <= 2; k++) {
        row("**Error of the shares**, `" parts[k] "`", k == 2 ? "half the source's" : "", "shares",
            parts[k], "share_error")
        row("Of assuming the source's", "", "shares", parts[k], "source_share_error")
        row("True shares within their intervals", "", "shares", parts[k], "share_coverage")
        row("Width of the intervals", "", "shares", parts[k], "share_width")
    }
    row("**Novelty's AUC**, one class removed", "above the next two", "novelty", "one-removed", "novelty")
    row("Logistic regression's top probability", "", "novelty", "one-removed", "probability")
    row("Distance to the nearest source row", "", "novelty", "one-removed", "distance")
    row("Rows of the new class above 0.5", "", "novelty", "one-removed", "new_marked")
    row("Rows above 0.5 when no class is removed", "", "novelty", "none-removed", "old_marked")
    row("**Drift warnings** on fresh target rows", "5 or less", "drift", "", "fresh")
    row("On files of 30 fresh rows", "5 or less", "drift", "", "fresh_30")
    row("On other domains where accuracy fell by 10", "above 50", "drift", "", "fell_warned", "fell")
    row("**Twenty suggested labels** over twenty drawn", "1.5 or more", "suggest", "", "advantage")
}
