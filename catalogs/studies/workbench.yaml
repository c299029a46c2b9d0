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
  influence: {do: analyse, input: fit, using: influence}
  tour:
    do: view
    input: reducer
    using: tour
    path: {step: tour_path}
    pdfs: {step: fit}
    colour_from: {step: influence}

  overlay: {do: load, using: none}
  pdfs: {do: view, input: fit, using: pdfs, others: {step: overlay}}
  chi2: {do: view, input: fit, using: chi2}
  ratios: {do: view, input: fit, using: pdf-ratios, others: {step: overlay}}
  parameters: {do: view, input: fit, using: parameters}
  theory_errors: {do: analyse, input: fit, using: theory-covariance}
  # Its points have passed the first fit's cuts, which may be looser than the defaults.
  fit_with_theory_errors:
    do: fit
    input: theory_errors
    theory: {step: theory}
    shape: {step: shape}
    q2_min: null
    w2_min: null
    hadronic_cuts: false
  with_theory_errors:
    do: view
    input: fit_with_theory_errors
    using: pdf-ratios
    others: {step: fit}
    plot_title: With theory errors

  kinematics: {do: view, input: fit, using: kinematics}
  pulls: {do: view, input: fit, using: pulls}
  data_and_theory: {do: view, input: fit, using: data-theory}
  points: {do: view, input: fit, using: points}

  nuisances: {do: view, input: fit, using: nuisances}
  outliers: {do: view, input: influence, using: outlying-points}
  influential: {do: view, input: influence, using: influential-points}
  tension: {do: analyse, input: fit, using: tension, by: dataset, q: 10}
  tensions: {do: view, input: tension, using: tension}
  shifts: {do: view, input: tension, using: tension-shifts}
  α_s_by_order: {do: analyse, input: fit, using: alphas}
  alphas: {do: view, input: α_s_by_order, using: alphas}

  scree: {do: view, input: reducer, using: scree}
  loadings: {do: view, input: reducer, using: loadings}
  meaning_of_the_components: {do: analyse, input: reducer, using: directions, pdfs: {step: fit}}
  directions: {do: view, input: meaning_of_the_components, using: directions}
  map_of_the_points: {do: reduce, input: preparation, using: tsne}
  scatter: {do: view, input: map_of_the_points, using: scatter, colour_from: {step: influence}}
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
  constraints: {do: analyse, input: fit, using: constraints, pdfs: {step: PDFs_behind_the_responses}}
  shares: {do: view, input: constraints, using: constraints}
  planned_experiment:
    do: analyse
    input: fit
    using: pseudo-data
    luminosity: 100
    uncorrelated: 0.5
    noise: false
  profiling: {do: analyse, input: fit, using: profile, measurements: {step: planned_experiment}}
  before_and_after: {do: view, input: profiling, using: profile}

  lagrange_scan: {do: analyse, input: fit, using: lagrange, observable: g, x: 0.01, q: 10}
  parabola: {do: view, input: lagrange_scan, using: lagrange}
  mellin_moments: {do: analyse, input: fit, using: moments}
  moments: {do: view, input: mellin_moments, using: moments}
  parton_luminosities: {do: analyse, input: fit, using: luminosity}
  luminosities: {do: view, input: parton_luminosities, using: luminosity}
outputs:
  fit.nc: fit
  tour.html: tour
