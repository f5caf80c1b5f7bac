/* cc adapt.c $(pkg-config --cflags --libs dadl) -o adapt && ./adapt */
#include <dadl.h>
#include <stdio.h>

int main(void)
{
    /* Two features a row.  The target's sensor reads higher, and its rows have no labels. */
    const double lab[] = {1.0, 3.1, 1.2, 2.9, 0.9, 3.0, 3.0, 1.1, 3.2, 0.9, 2.9, 1.0};
    const char *fruit[] = {"apple", "apple", "apple", "pear", "pear", "pear"};
    const double field[] = {6.1, 3.0, 4.0, 5.1, 5.9, 3.1, 4.2, 4.9};
    const dadl_data source = {lab, 6, 2, fruit};
    const dadl_data target = {field, 4, 2, NULL};

    const char *labels[4];
    double confidences[4];
    dadl_classifier *classifier = dadl_new();
    if (dadl_fit(classifier, "sa", "dim=2", &source, 1, &target, 1) != DADL_OK ||
        dadl_predict(classifier, &target, labels, confidences) != DADL_OK ||
        dadl_save(classifier, "fruit.mat") != DADL_OK) {
        fprintf(stderr, "%s\n", dadl_error(classifier));
        dadl_free(classifier);
        return 1;
    }
    for (size_t i = 0; i < target.rows; i++) {
        printf("%s %.2f\n", labels[i], confidences[i]);
    }
    dadl_free(classifier);
    return 0;
}
