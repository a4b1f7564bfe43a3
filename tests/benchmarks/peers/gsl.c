/* GSL's gsl_fit_linear and gsl_fit_linear_est as a port. */
#include <cjson/cJSON.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_fit.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define FIELD(name) cJSON_GetObjectItem(request, name)

int main(void) {
  char *line = NULL;
  for (size_t size; getline(&line, &size, stdin) > 0; fflush(stdout)) {
    cJSON *request = cJSON_Parse(line), *item;
    int n = 0, k = 0, varies = 0;
    double x[cJSON_GetArraySize(FIELD("x")) + 1], y[cJSON_GetArraySize(FIELD("y")) + 1];
    cJSON_ArrayForEach(item, FIELD("x")) x[n] = item->valuedouble, varies |= x[n] != x[0], n++;
    cJSON_ArrayForEach(item, FIELD("y")) y[k++] = item->valuedouble;
    printf("{\"id\": %d, ", FIELD("id")->valueint);
    if (n < 3 || !varies) {
      puts("\"error\": \"no interval\"}");
    } else {
      double c0, c1, v00, v01, v11, sse, fit, se;
      gsl_fit_linear(x, 1, y, 1, n, &c0, &c1, &v00, &v01, &v11, &sse);
      gsl_fit_linear_est(FIELD("at")->valuedouble, c0, c1, v00, v01, v11, &fit, &se);
      double t = gsl_cdf_tdist_Qinv((1 - FIELD("level")->valuedouble) / 2, n - 2);
      double ci = t * se, pi = t * sqrt(se * se + sse / (n - 2) / FIELD("mean_of")->valuedouble);
      printf("\"fit\": %.17g, \"ci_lower\": %.17g, \"ci_upper\": %.17g, \"pi_lower\": %.17g, "
             "\"pi_upper\": %.17g}\n", fit, fit - ci, fit + ci, fit - pi, fit + pi);
    }
    cJSON_Delete(request);
  }
}
