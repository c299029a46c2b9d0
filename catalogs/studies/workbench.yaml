format: 1
title: From data to a tour
adaptive: true
steps:
  data: {do: load, using: dis-world}
  theory: {do: theory}
  shape: {do: shape}
  fit: {do: fit, input: data, theory: {step: theory}, shape: {step: shape}}
  responses: {do: responses, input: fit}
  chosen: {do: cut, input: responses}
  preparation: {do: reduce, input: chosen, using: none}
  reducer: {do: reduce, input: preparation, using: pca}
  tour_path: {do: tour, input: reducer, using: grand, pdfs: {step: fit}}
  tour: {do: view, input: reducer, using: tour, path: {step: tour_path}, pdfs: {step: fit}}

  overlay: {do: load, using: none}
  pdfs: {do: view, input: fit, using: pdfs, others: {step: overlay}}
  chi2: {do: view, input: fit, using: chi2}
  ratios: {do: view, input: fit, using: pdf-ratios, others: {step: overlay}}
  parameters: {do: view, input: fit, using: parameters}

  kinematics: {do: view, input: fit, using: kinematics}
  pulls: {do: view, input: fit, using: pulls}
  data_and_theory: {do: view, input: fit, using: data-theory}
  points: {do: view, input: fit, using: points}

  scree: {do: view, input: reducer, using: scree}
  loadings: {do: view, input: reducer, using: loadings}
  map_of_the_points: {do: reduce, input: preparation, using: tsne}
  scatter: {do: view, input: map_of_the_points, using: scatter}
  distances: {do: analyse, input: chosen, using: reciprocated-distance}
  reciprocated: {do: view, input: distances, using: reciprocated}

  PDFs_behind_the_responses: {do: load, using: none}
  sensitivity:
    do: analyse
    input: fit
    using: sensitivity
    observable: g
    pdfs: {step: PDFs_behind_the_responses}
  sensitivity_map: {do: view, input: sensitivity, using: sensitivity-map}
  ranking: {do: view, input: sensitivity, using: ranking}
  l2_sensitivity: {do: analyse, input: fit, using: l2, observable: g, q: 10}
  l2: {do: view, input: l2_sensitivity, using: l2}
  planned_experiment:
    do: analyse
    input: fit
    using: pseudo-data
    sqrt_s: 140.7
    uncorrelated: 0.5
    x_bins: 30
    q2_bins: 20
    noise: false
  profiling: {do: analyse, input: fit, using: profile, measurements: {step: planned_experiment}}
  before_and_after: {do: view, input: profiling, using: profile}

  lagrange_scan: {do: analyse, input: fit, using: lagrange, observable: g, x: 0.01, q: 10}
  parabola: {do: view, input: lagrange_scan, using: lagrange}
  mellin_moments: {do: analyse, input: fit, using: moments}
  moments: {do: view, input: mellin_moments, using: moments}
outputs:
  fit.nc: fit
  tour.html: tour
