format: 1
title: "SOMPDF: figures 1 to 12, and tables 1 and 2"
steps:
  data: {do: load, using: sompdf}
  cj15: {do: load, using: CJ15nlo_mod}
  mstw: {do: load, using: myMSTW2008nlo90cl}

  # Floating normalisations, as in the paper's eq. 16.
  fit: {do: fit, input: data, using: som-ga, shape: envelope, covariance: normalisations, seed: 1}
  ga_only: {do: fit, input: data, using: som-ga, shape: envelope, covariance: normalisations, seed: 1, size: 1}
  # The paper's own input scale, Q0² = 0.58 GeV², and its range of α_s.
  low_scale: {do: theory, using: dglap, q0: 0.76158}
  low_fit:
    do: fit
    input: data
    using: som-ga
    shape: envelope
    theory: {step: low_scale}
    covariance: normalisations
    free_alphas: true
    alphas_range: [0.1135, 0.1195]
    seed: 1

  envelope:
    do: view
    input: fit
    using: som-envelope
    others: {CJ15: {step: cj15}, MSTW: {step: mstw}}
  kinematics: {do: view, input: fit, using: kinematics}
  scan: {do: analyse, input: fit, using: lagrange, observable: F2p, x: 0.1, q: 1.4142}
  parabola: {do: view, input: scan, using: lagrange}
  spread: {do: view, input: fit, using: som-envelope, spread: true}
  first_map: {do: view, input: fit, using: som-map, iteration: 1}
  last_map: {do: view, input: fit, using: som-map}

  # These two use the paper's own rule of mutation, whose runs stall above the minimum.
  # The map of 6 × 6 and the GA alone (size 1) judge equally many candidates an iteration.
  race:
    do: analyse
    input: data
    using: seeds
    vary: size
    values: [1, 6]
    seeds: 3
    shape: envelope
    fitter_options: {mutation: paper, flat_window: 40, flat_slope: 0.002}
    settings: {covariance: normalisations}
  histories: {do: view, input: race, using: seed-histories}
  sizes:
    do: analyse
    input: data
    using: seeds
    vary: size
    values: [1, 4, 5, 6, 7, 8]
    seeds: 5
    shape: envelope
    fitter_options: {mutation: paper, flat_window: 40, flat_slope: 0.002}
    settings: {covariance: normalisations}
  scatter: {do: view, input: sizes, using: seeds}

  moments:
    do: analyse
    input: fit
    using: moments
    flavours: [valence, sea, g, total]
    orders: [2]
    q: [1.5811, 12.247]
  shares: {do: view, input: moments, using: moments}

  # Q² = 2.5 GeV² is "low", and 150 GeV² is "high".
  valence_low: {do: view, input: fit, using: pdfs, flavours: [uv+dv], q: 1.5811,
    others: {1 × 1: {step: ga_only}, low Q₀: {step: low_fit}, CJ15: {step: cj15}, MSTW: {step: mstw}}}
  valence_high: {do: view, input: fit, using: pdfs, flavours: [uv+dv], q: 12.247,
    others: {1 × 1: {step: ga_only}, low Q₀: {step: low_fit}, CJ15: {step: cj15}, MSTW: {step: mstw}}}
  ubar_low: {do: view, input: fit, using: pdfs, flavours: [ubar], q: 1.5811,
    others: {1 × 1: {step: ga_only}, low Q₀: {step: low_fit}, CJ15: {step: cj15}, MSTW: {step: mstw}}}
  ubar_high: {do: view, input: fit, using: pdfs, flavours: [ubar], q: 12.247,
    others: {1 × 1: {step: ga_only}, low Q₀: {step: low_fit}, CJ15: {step: cj15}, MSTW: {step: mstw}}}
  asymmetry_low: {do: view, input: fit, using: pdfs, flavours: [dbar-ubar], q: 1.5811,
    others: {1 × 1: {step: ga_only}, low Q₀: {step: low_fit}, CJ15: {step: cj15}, MSTW: {step: mstw}}}
  asymmetry_high: {do: view, input: fit, using: pdfs, flavours: [dbar-ubar], q: 12.247,
    others: {1 × 1: {step: ga_only}, low Q₀: {step: low_fit}, CJ15: {step: cj15}, MSTW: {step: mstw}}}
  strange_low: {do: view, input: fit, using: pdfs, flavours: [s], q: 1.5811,
    others: {1 × 1: {step: ga_only}, low Q₀: {step: low_fit}, CJ15: {step: cj15}, MSTW: {step: mstw}}}
  strange_high: {do: view, input: fit, using: pdfs, flavours: [s], q: 12.247,
    others: {1 × 1: {step: ga_only}, low Q₀: {step: low_fit}, CJ15: {step: cj15}, MSTW: {step: mstw}}}
  gluon_low: {do: view, input: fit, using: pdfs, flavours: [g], q: 1.5811,
    others: {1 × 1: {step: ga_only}, low Q₀: {step: low_fit}, CJ15: {step: cj15}, MSTW: {step: mstw}}}
  gluon_high: {do: view, input: fit, using: pdfs, flavours: [g], q: 12.247,
    others: {1 × 1: {step: ga_only}, low Q₀: {step: low_fit}, CJ15: {step: cj15}, MSTW: {step: mstw}}}

  scans_low: {do: analyse, input: fit, using: lagrange-band, q: 1.5811,
    flavours: [uv+dv, ubar, s, g], x_range: [0.001, 0.4], points: 5}
  bands_low: {do: view, input: scans_low, using: lagrange-band}
  scans_high: {do: analyse, input: fit, using: lagrange-band, q: 12.247,
    flavours: [uv+dv, ubar, s, g], x_range: [0.001, 0.4], points: 5}
  bands_high: {do: view, input: scans_high, using: lagrange-band}

  hera: {do: view, input: fit, using: data-theory}
  bcdms: {do: view, input: fit, using: data-theory, dataset: BCDMS_NC_NOTFIXED_P_EM-F2}
outputs:
  figure-1.png: envelope
  figure-2.png: kinematics
  figure-3.png: parabola
  figure-4.png: spread
  figure-5-first.png: first_map
  figure-5-last.png: last_map
  figure-6.png: histories
  figure-7-low.png: valence_low
  figure-7-high.png: valence_high
  figure-8-low.png: ubar_low
  figure-8-high.png: ubar_high
  figure-9-low.png: asymmetry_low
  figure-9-high.png: asymmetry_high
  figure-10-low.png: strange_low
  figure-10-high.png: strange_high
  figure-11-low.png: gluon_low
  figure-11-high.png: gluon_high
  figures-7-to-11-lagrange-low.png: bands_low
  figures-7-to-11-lagrange-high.png: bands_high
  figure-12-hera.png: hera
  figure-12-bcdms.png: bcdms
  table-1.png: shares
  table-1.nc: moments
  table-2.png: scatter
  table-2.nc: sizes
