/* From frames to the pipeline: inputs for fitting, and rows for a model. */
#include "api/frame.h"
#include "pipeline/correct.h"

dadl_inputs dadl_inputs_of(dadl_context *cx, const dadl_options *options, dadl_domain_frames frames)
{
    const size_t sources = frames.source_count;
    if (!frames.sources || sources == 0) {
        dadl_fail(cx, "there is no source; give at least one");
    }
    const size_t targets = frames.targets ? frames.target_count : 0;
    dadl_table *tables = DADL_NEW(cx, dadl_table, sources + targets);
    unsigned withheld = 0;
    for (size_t d = 0; d < sources + targets; d++) {
        const dadl_frame *frame = d < sources ? frames.sources[d] : frames.targets[d - sources];
        tables[d] = dadl_table_of_frame(cx, options, frame,
                                        (dadl_purpose){.is_target = d >= sources,
                                                       .first = d ? tables : NULL,
                                                       .correcting = frames.correcting});
        withheld |= tables[d].withheld;
    }
    dadl_inputs inputs = (frames.correcting ? dadl_prepare_correction : dadl_prepare_inputs)(
        cx, (dadl_given){tables, sources, targets, .chosen_columns = !frames.sources[0]->read},
        options);
    /* Later files are like the last, which is the target's. */
    const dadl_frame *last = targets ? frames.targets[targets - 1] : frames.sources[sources - 1];
    const dadl_options own = dadl_options_over(cx, &last->options, options);
    inputs.reading.delimiter = own.delimiter;
    inputs.reading.decimal = own.decimal;
    inputs.withheld = withheld;
    return inputs;
}

dadl_routed dadl_route_frame(dadl_context *cx, const dadl_classifier *classifier, dadl_frame *frame,
                             size_t domain)
{
    const dadl_fitted *fitted = dadl_model_with(cx, classifier, domain);
    dadl_log *said = dadl_log_new(cx);
    dadl_log *outer = dadl_listen(cx, said);
    const dadl_table table =
        dadl_table_of_frame(cx, &classifier->options, frame, (dadl_purpose){fitted, domain});
    dadl_routed routed = dadl_route(cx, fitted, &classifier->options, &table, domain);
    dadl_listen(cx, outer);
    for (size_t k = 0; k < said->count; k++) {
        const dadl_message *m = said->messages[k];
        if (!frame->reader || dadl_log_add(cx, &frame->told, m)) {
            dadl_warn(cx, m->code, m->place, "%s", m->text);
        }
    }
    routed.passed = frame->passed;
    return routed;
}

void dadl_mind_drift(dadl_context *cx, dadl_frame *frame, const dadl_routed *routed)
{
    const size_t targets = routed->fitted->targets;
    if (!frame->reader) {
        dadl_drift_sample *samples = dadl_drift_samples(cx, routed->fitted);
        dadl_watch_rows(cx, routed, samples);
        dadl_warn_of_drift(cx, routed->fitted, samples, frame->name);
    } else if (frame->watched <= frame->passed && frame->drift_count == targets) {
        dadl_watch_rows(cx, routed, frame->drift);
        frame->watched = frame->passed + frame->rows;
    }
}
