studies:
  alphas-by-order: studies/alphas.yaml
  global-tour: studies/global-tour.yaml
  global-beside-nnpdf: studies/global-beside-nnpdf.yaml
