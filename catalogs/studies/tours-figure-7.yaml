format: 1
title: "Tour paper, figure 7: the jet cluster in its own four components"
steps:
  # The CT14HERA2 table lacks the CMS 8 TeV jets.
  delta: {do: load, using: pdfsense-ct14}
  jets:
    do: reduce
    input: delta
    using: select
    by: experiment_id
    keep_others: false
    groups:
      Tevatron: [504, 514]
      ATLAS7old: [535]
      CMS7old: [538]
      CMS7new: [542]
      ATLAS7new: [544]
      CMS8: [545]
      ttbar energy: [565, 567]
      ttbar rapidity: [566, 568]
  components: {do: reduce, input: jets, using: pca, n_components: 4}
  path: {do: tour, input: components, using: grand}
  tour:
    do: view
    input: components
    using: tour
    by: selection
    facet: selection
    frame: 3193
    path: {step: path}
    legend_names:
      mark 1: "|y| > 2.5, μ > 950 GeV"
      mark 2: "others with |y| > 2, μ > 1 TeV"
      mark 3: "CMS8, |y| < 1, μ < 200 GeV"
      ttbar energy: tt̄ energy
      ttbar rapidity: tt̄ rapidity
    marked:
      - ["544:258", "545:328", "545:329"]
      - ["535:150", "538:239", "538:240", "538:241", "538:242", "538:243", "538:244", "542:281",
         "542:282", "542:283", "544:243", "544:244", "544:245", "544:246", "545:303", "545:304",
         "545:305", "545:306", "545:307", "545:308", "545:309", "545:310", "545:311"]
      - ["545:1", "545:2", "545:38", "545:39"]
  loadings: {do: view, input: components, using: loadings}
outputs:
  figure-7.html: tour
  figure-7.png: tour
  table-7.png: loadings
