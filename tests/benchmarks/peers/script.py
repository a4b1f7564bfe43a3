"""Both intervals at x = 60 for each table, as a statsmodels user would get them."""

import sys

import pandas as pd
import statsmodels.api as sm

for path in sys.argv[1:]:
    table = pd.read_csv(path)
    results = sm.OLS(table.y.to_numpy(), sm.add_constant(table.x.to_numpy())).fit()
    prediction = results.get_prediction([[1, 60]])
    print(*prediction.conf_int()[0], *prediction.conf_int(obs=True)[0])
