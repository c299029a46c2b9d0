studies:
  alphas-by-order: studies/alphas.yaml
