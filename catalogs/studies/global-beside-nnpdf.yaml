format: 1
title: The global fit at NNLO, beside NNPDF4.0
steps:
  data: {do: load, using: global}
  theory: {do: theory, using: hoppet, order: nnlo, mc: 1.51, mb: 4.92}
  fit: {do: fit, input: data, theory: {step: theory}}
  nnpdf: {do: load, using: NNPDF40_nnlo_as_01180, members: [0]}
  compared: {do: compare, input: data, pdfs: {step: nnpdf}}
  ratios:
    do: view
    input: fit
    using: pdf-ratios
    others: {step: nnpdf}
    q: 100
    flavours: [g, u, d, ubar, dbar, s, sbar, c, b]
    x_range: [0.0001, 0.5]
    y_range: [0.7, 1.3]
    legend_names: {NNPDF40_nnlo_as_01180: NNPDF4.0}
  chi2: {do: view, input: fit, using: chi2, by: dataset}
  chi2_of_nnpdf: {do: view, input: compared, using: chi2, by: dataset}
outputs:
  ratios.png: ratios
  chi2.png: chi2
  chi2-of-nnpdf.png: chi2_of_nnpdf
