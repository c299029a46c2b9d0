format: 1
title: "The tour paper's question on our own global fit: DIS, vector bosons and jets"
steps:
  data: {do: load, using: global}
  theory: {do: theory, using: hoppet, order: nnlo, mc: 1.51, mb: 4.92}
  fit: {do: fit, input: data, theory: {step: theory}}
  delta: {do: responses, input: fit}
  kinds:
    do: reduce
    input: delta
    using: select
    by: group
    groups:
      DIS: [DIS]
      vector bosons: [Drell-Yan, W and Z]
      jets and top: [jets, top]
  components: {do: reduce, input: kinds, using: pca, n_components: 6}
  sphered: {do: reduce, input: kinds, using: sphere}
  sphered_components: {do: reduce, input: sphered, using: pca, n_components: 6}
  path: {do: tour, input: components, using: grand}
  tour: {do: view, input: components, using: tour, by: selection, path: {step: path}, pdfs: {step: fit}}
  sphered_tour: {do: view, input: sphered_components, using: tour, by: selection, facet: selection}
  distances: {do: analyse, input: delta, using: reciprocated-distance}
  reciprocated: {do: view, input: distances, using: reciprocated}
outputs:
  tour.html: tour
  tour.png: tour
  sphered.html: sphered_tour
  sphered.png: sphered_tour
  reciprocated.png: reciprocated
