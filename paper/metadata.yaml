title: "Domain-adaptive dictionary learning, reproduced"
subtitle: "SDDL, IDL, their baselines, and a method that joins them"
lang: en-GB
document-css: false
geometry: a4paper, margin=2cm
fontsize: 10pt
mainfont: DejaVu Serif
mainfontoptions: Scale=0.92
monofont: DejaVu Sans Mono
monofontoptions: Scale=0.88
colorlinks: true
