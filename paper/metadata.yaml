title: "Domain-adaptive dictionary learning, reproduced"
subtitle: "SDDL, IDL, their baselines, and a method that joins them"
lang: en-GB
document-css: false
geometry: a4paper, margin=2cm
fontsize: 10pt
colorlinks: true
