/* Times the sparse coders and the intersection kernel on Gong's SURF histograms.
 *
 *     solvers FOLDER FILE.mat...
 *     solvers --turns FILE.mat...
 *
 * FOLDER receives dadl.csv, and each workload's inputs and answer as raw doubles for peers.py.
 *
 * A shared machine changes speed from one second to the next, so times that are to be compared are
 * taken in turns.  With --turns, each line of input names a workload, and is answered with its
 * milliseconds on one thread. */
#include "core/text.h"
#include "features/kernel.h"
#include "features/preprocess.h"
#include "io/file.h"
#include "io/table.h"
#include "program.h"
#include "solvers/lasso.h"
#include "solvers/odl.h"
#include "solvers/omp.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

enum { ALL = 1 << 20, SPARSITY = 20, BATCH = 256, EPOCHS = 5, TURNS = 15 };
static const double LAMBDA = 0.05;

typedef enum { OMP, LASSO, ODL, INTERSECTION } solver;

/* Each size takes the first so many. */
typedef struct {
    const char *name;
    solver solver;
    size_t atoms, signals, features;
} workload;

static const workload workloads[] = {
    {"omp", OMP, 250, ALL, ALL},
    {"omp-small", OMP, 180, 1000, 90},
    {"lasso", LASSO, 250, ALL, ALL},
    {"lasso-small", LASSO, 180, 1000, 90},
    {"odl", ODL, 100, ALL, ALL},
    {"odl-small", ODL, 20, 1024, 400},
    {"intersection", INTERSECTION, 0, ALL, ALL},
    {"intersection-small", INTERSECTION, 0, 600, ALL},
};

typedef struct {
    const gsl_matrix *atoms, *signals;
} inputs;

/* Every tenth row is an atom and the others are signals; the kernel takes all rows. */
static inputs prepare(dadl_context *cx, const workload *w, const gsl_matrix *counts)
{
    const bool kernel = w->solver == INTERSECTION;
    gsl_matrix *x =
        dadl_copy(cx, dadl_columns(cx, counts, 0, DADL_MIN(w->features, counts->size2)));
    dadl_preprocess_fit(cx, kernel ? "sum" : "sum,zscore,unit", x);
    size_t *atoms = DADL_NEW(cx, size_t, x->size1);
    size_t *signals = DADL_NEW(cx, size_t, x->size1);
    size_t atom_count = 0;
    size_t signal_count = 0;
    for (size_t i = 0; i < x->size1; i++) {
        if (kernel || i % 10 != 0) {
            signals[signal_count++] = i;
        } else {
            atoms[atom_count++] = i;
        }
    }
    return (inputs){dadl_pick_rows(cx, x, atoms, DADL_MIN(w->atoms, atom_count)),
                    dadl_pick_rows(cx, x, signals, DADL_MIN(w->signals, signal_count))};
}

static gsl_matrix *solve(dadl_context *cx, solver s, inputs in)
{
    if (s == OMP) {
        return dadl_omp(cx, in.atoms, in.signals, SPARSITY);
    }
    if (s == LASSO) {
        return dadl_lasso(cx, in.atoms, in.signals, LAMBDA);
    }
    if (s == ODL) {
        gsl_matrix *atoms = dadl_copy(cx, in.atoms);
        dadl_odl(cx, dadl_rng(cx, 1), atoms, in.signals,
                 (dadl_odl_options){LAMBDA, BATCH, EPOCHS, 0});
        return atoms;
    }
    return dadl_kernel_matrix(cx, (dadl_kernel){DADL_KERNEL_INTERSECTION, 0}, in.signals,
                              in.signals);
}

/* The mean objective, or the mean kernel value. */
static double quality(dadl_context *cx, solver s, inputs in, const gsl_matrix *answer)
{
    if (s == INTERSECTION) {
        return dadl_mean_row(cx, dadl_transpose(cx, dadl_mean_row(cx, answer)))->data[0];
    }
    const gsl_matrix *atoms = s == ODL ? answer : in.atoms;
    const gsl_matrix *codes = s == ODL ? dadl_lasso(cx, atoms, in.signals, LAMBDA) : answer;
    return dadl_lasso_cost(cx, atoms, in.signals, codes, s == OMP ? 0 : LAMBDA);
}

/* The better of two runs, each of which must give the bytes of `answer`, if there is one. */
static timing measure(dadl_context *cx, const workload *w, inputs in, const gsl_matrix *answer,
                      int threads)
{
    omp_set_num_threads(threads);
    timing best = {INFINITY, INFINITY};
    for (int run = 0; run < 2; run++) {
        const dadl_mark mark = dadl_enter(cx);
        const timing start = now();
        const gsl_matrix *again = solve(cx, w->solver, in);
        const timing spent = since(start);
        best = (timing){fmin(best.cpu, spent.cpu), fmin(best.wall, spent.wall)};
        if (answer && memcmp(again->data, answer->data,
                             answer->size1 * answer->size2 * sizeof(double)) != 0) {
            dadl_fail(cx, "%s gave other bytes on %d threads", w->name, threads);
        }
        dadl_leave(cx, mark);
    }
    return best;
}

/* Two 64-bit sizes, then the rows. */
static void save(dadl_context *cx, const char *stem, const char *part, const gsl_matrix *a)
{
    const uint64_t shape[] = {a->size1, a->size2};
    const size_t size = a->size1 * a->size2 * sizeof(double);
    char *bytes = DADL_NEW(cx, char, sizeof shape + size);
    memcpy(mempcpy(bytes, shape, sizeof shape), a->data, size);
    dadl_write_file(cx, dadl_format(cx, "%s.%s", stem, part), bytes, sizeof shape + size);
}

static char *run_workload(dadl_context *cx, const char *folder, const workload *w,
                          const gsl_matrix *counts)
{
    const dadl_mark mark = dadl_enter(cx);
    const inputs in = prepare(cx, w, counts);
    omp_set_num_threads(1);
    const gsl_matrix *answer = solve(cx, w->solver, in);
    double times[TURNS];
    double gains[TURNS];
    for (size_t turn = 0; turn < TURNS; turn++) {
        const timing one = measure(cx, w, in, answer, 1);
        times[turn] = 1e3 * one.cpu;
        gains[turn] = one.wall / measure(cx, w, in, answer, 2).wall;
    }
    const char *stem = dadl_format(cx, "%s/%s", folder, w->name);
    save(cx, stem, "atoms", in.atoms);
    save(cx, stem, "signals", in.signals);
    save(cx, stem, "answer", answer);
    char *line =
        dadl_format(cx, "%s,%.2f,,,%.6f,,,,,%.2f,yes\n", w->name, gsl_stats_median(times, 1, TURNS),
                    quality(cx, w->solver, in, answer), gsl_stats_median(gains, 1, TURNS));
    return dadl_keep(cx, mark, line);
}

static void take_turns(dadl_context *cx, const gsl_matrix *counts)
{
    const char *names[DADL_COUNT(workloads)];
    inputs in[DADL_COUNT(workloads)];
    for (size_t i = 0; i < DADL_COUNT(workloads); i++) {
        names[i] = workloads[i].name;
        in[i] = prepare(cx, workloads + i, counts);
    }
    char name[32];
    while (scanf("%31s", name) == 1) {
        const size_t i = dadl_lookup(cx, "workload", name, names, DADL_COUNT(names));
        printf("%f\n", 1e3 * measure(cx, workloads + i, in[i], NULL, 1).cpu);
        fflush(stdout);
    }
}

static void run_all(dadl_context *cx, void *argument)
{
    char **arguments = argument;
    if (!arguments[0] || !arguments[1]) {
        dadl_fail(cx, "usage: solvers FOLDER|--turns FILE.mat...");
    }
    const gsl_matrix *counts = dadl_read_table(cx, arguments[1], NULL).x;
    for (char **path = arguments + 2; *path; path++) {
        counts = dadl_stack(cx, counts, dadl_read_table(cx, *path, NULL).x);
    }
    if (strcmp(arguments[0], "--turns") == 0) {
        take_turns(cx, counts);
        return;
    }
    const char *csv = "workload,dadl_ms,peer_ms,speedup,quality,peer_quality,spams_ms,"
                      "spams_speedup,spams_quality,two_threads,same_bytes\n";
    for (size_t i = 0; i < DADL_COUNT(workloads); i++) {
        csv = dadl_format(cx, "%s%s", csv, run_workload(cx, arguments[0], workloads + i, counts));
    }
    dadl_write_file(cx, dadl_format(cx, "%s/dadl.csv", arguments[0]), csv, strlen(csv));
}

int main(__attribute__((unused)) int count, char **arguments)
{
    return run_program(run_all, arguments);
}
