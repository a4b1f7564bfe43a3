/* cc port.c -o port -lgsl -lgslcblas -lcjson -lm && predcheck verify -- ./port */
#include <cjson/cJSON.h>
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define FIELD(name) cJSON_GetObjectItem(request, name)
#define EACH_POINT for (cJSON *x = xs->child, *y = ys->child; x; x = x->next, y = y->next)

static void answer(const cJSON *request) {
    const cJSON *xs = FIELD("x"), *ys = FIELD("y");
    int n = cJSON_GetArraySize(xs), varies = 0;
    double x_mean = 0, y_mean = 0, sxx = 0, sxy = 0, sse = 0;
    EACH_POINT varies |= x->valuedouble != xs->child->valuedouble;
    printf("{\"id\": %d, ", FIELD("id")->valueint);
    if (n < 3 || !varies) {
        puts("\"error\": \"needs 3 points, and an x that varies\"}");
        return;
    }
    EACH_POINT x_mean += x->valuedouble, y_mean += y->valuedouble;
    x_mean /= n, y_mean /= n;
    EACH_POINT sxx += pow(x->valuedouble - x_mean, 2);
    EACH_POINT sxy += (x->valuedouble - x_mean) * (y->valuedouble - y_mean);
    double slope = sxy / sxx, from_mean = FIELD("at")->valuedouble - x_mean;
    EACH_POINT sse += pow(y->valuedouble - y_mean - slope * (x->valuedouble - x_mean), 2);
    double fit = y_mean + slope * from_mean, mse = sse / (n - 2);
    double leverage = 1.0 / n + from_mean * from_mean / sxx;
    double t = gsl_cdf_tdist_Qinv((1 - FIELD("level")->valuedouble) / 2, n - 2);
    double ci = t * sqrt(mse * leverage);
    double pi = t * sqrt(mse * (1 / FIELD("mean_of")->valuedouble + leverage));
    printf("\"fit\": %.17g, \"ci_lower\": %.17g, \"ci_upper\": %.17g, ", fit, fit - ci, fit + ci);
    printf("\"pi_lower\": %.17g, \"pi_upper\": %.17g}\n", fit - pi, fit + pi);
}

int main(void) {
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, stdin) > 0) {
        cJSON *request = cJSON_Parse(line);
        answer(request);
        fflush(stdout); /* Without it, the reply waits in a buffer. */
        cJSON_Delete(request);
    }
    free(line);
}
