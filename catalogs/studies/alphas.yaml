format: 1
title: α_s(MZ) from DIS, order by order, with experimental and theory errors
steps:
  data: {do: load, using: dis-world}
  alphas: {do: analyse, input: data, using: alphas, orders: [nlo, nnlo]}
  by_order: {do: view, input: alphas, using: alphas}
outputs:
  alphas.csv: alphas
  alphas.pdf: by_order
